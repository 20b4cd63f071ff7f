#include "fusion/generate/entry.h"

#include "fusion/generate/prelude.h"
#include "fusion/generate/printer.h"
#include "fusion/generate/table_layout.h"

static void add_section(struct text *text, const char *section, size_t number) {
    for (const char *mark; (mark = strchr(section, PREFIX[0])); section = mark + 1) {
        text_append(text, section, (size_t)(mark - section));
        text_printf(text, "grt_%zu", number);
    }
    text_printf(text, "%s\n", section);
}

static void add_head(struct text *text, const struct program_shape *shape) {
    text_add(text, "__kernel __attribute__((reqd_work_group_size(GRT_WIDTH, 1, 1))) void " ENTRY_NAME
                   "(__global const uint4 *table, uint start, ulong condition, __local ulong16 *arena");
    if (!shape->one_thread)
        text_add(
            text,
            ", uint patch_count, uint16 places, uint16 words0, uint16 words1, uint16 words2, uint16 words3");
    for (uint32_t i = 1; i <= shape->buffers; i++)
        text_printf(text, ", __global uchar *buffer%u", i);
    text_add(text, ") {\n");
    for (size_t i = 0; i < shape->kernel_count; i++)
        if (shape->kernels[i]->has_shared)
            text_printf(text, "__local struct grt_%zushared shared%zu[GRT_TEAMS];\n", i, i);
    if (!shape->one_thread)
        text_printf(text, "__local uint4 staged[%u] __attribute__((aligned(%d)));\n",
                    shape->staged * shape->record_bytes / QUAD_BYTES + 2, LOCAL_ALIGNMENT);
    text_add(text, shape->buffers ? "__global uchar *__local buffers[GRT_BUFFERS + 1];\n"
                                  : "__global uchar *__local *buffers = 0;\n");
    text_add(text, "table += start;\n"
                   "const uint lane = get_local_id(0);\n"
                   "const uint4 task = table[get_group_id(0)];\n"
                   "uint is_staged = 0;\n");
    if (!shape->buffers) return;
    text_add(text, "if (lane == 0) {\nbuffers[0] = 0;\n");
    for (uint32_t i = 1; i <= shape->buffers; i++)
        text_printf(text, "buffers[%u] = buffer%u;\n", i, i);
    text_add(text, "}\nGRT_SYNC;\n");
}

static void add_cached_case(struct text *text, const struct program_shape *shape, size_t index) {
    const struct cached_form *form = &shape->cached[index];
    const struct facts *facts = shape->kernels[form->kernel];
    text_printf(text, "case %zu: if (low + lane < end) {\n", shape->kernel_count + index);
    for (size_t i = 0; i < facts->map.pointer_count; i++) {
        const char *type = facts->slot_types[i];
        if (*type && form->slots[i] == NO_SLOT)
            text_printf(text, "%s no_value%zu; __global %s *no_home%zu = 0;\n", type, i, type, i);
    }
    text_printf(text, "grt_%urun_cached(record, buffers, low + lane", form->kernel);
    for (size_t i = 0; i < facts->map.pointer_count; i++) {
        if (form->slots[i] != NO_SLOT)
            text_printf(text, ", &value%u, &home%u", form->slots[i], form->slots[i]);
        else if (facts->slot_types[i][0])
            text_printf(text, ", &no_value%zu, &no_home%zu", i, i);
    }
    text_add(text, ");\n} break;\n");
}

/* Which body runs next comes from memory, so no compiler can contract a product of one node into a sum of
 * the next. */
static void add_switch(struct text *text, const struct program_shape *shape) {
    text_add(text, "const uint end = min(record->items, low + task.w);\n"
                   "most = max(most, record->items);\n"
                   "switch (record->form) {\n");
    for (size_t i = 0; i < shape->kernel_count; i++) {
        text_printf(text, "case %zu: grt_%zurun(record, buffers, low, end, lane, (__local uchar *)arena", i,
                    i);
        if (shape->kernels[i]->has_shared) text_printf(text, ", shared%zu", i);
        text_add(text, "); break;\n");
    }
    for (size_t i = 0; i < shape->cached_count; i++)
        add_cached_case(text, shape, i);
    text_add(text, "}\n");
}

static void add_records(struct text *text, const struct program_shape *shape) {
    text_add(text, "for (uint index = 0; index < task.y; index++) {\n"
                   "__global const grt_launch *record = "
                   "(__global const grt_launch *)(table + task.x + index * GRT_QUADS);\n");
    add_switch(text, shape);
    text_add(text, "}\n");
}

/* The group fetches its records together, so that no node waits for global memory to learn its arguments. */
static void add_staged_records(struct text *text, const struct program_shape *shape) {
    text_add(text, "for (uint done = 0; done < task.y; done += GRT_STAGED) {\n"
                   "const uint count = min(task.y - done, (uint)GRT_STAGED);\n"
                   "if (!is_staged) {\n"
                   "if (task.y > GRT_STAGED) GRT_SYNC;\n"
                   "for (uint i = lane; i < count * GRT_QUADS; i += GRT_WIDTH) {\n"
                   "const uint place = task.x + done * GRT_QUADS + i;\n"
                   "uint4 quad = table[place];\n"
                   "if (patch_count) {\n");
    for (unsigned i = 0; i < PATCH_COUNT; i++)
        text_printf(
            text,
            "if (place == places.s%x) quad = (uint4)(words0.s%x, words1.s%x, words2.s%x, words3.s%x);\n", i,
            i, i, i, i);
    text_add(
        text,
        "}\nstaged[i] = quad;\n}\nGRT_SYNC;\nis_staged = task.y <= GRT_STAGED;\n}\n"
        "#pragma unroll 1\n"
        "for (uint index = 0; index < count; index++) {\n"
        "__local const grt_launch *record = (__local const grt_launch *)(staged + index * GRT_QUADS);\n");
    add_switch(text, shape);
    text_printf(text, "if (task.w == %d) GRT_SYNC;\n}\n}\n", MAX_ITEMS);
}

static void add_slices(struct text *text, const struct program_shape *shape) {
    text_add(text, "for (uint low = (task.z & 0xffff) * task.w, most = 0;;) {\n");
    for (size_t i = 0; i < shape->slot_count; i++)
        text_printf(text, "%s value%zu = 0; __global %s *home%zu = 0;\n", shape->slot_types[i], i,
                    shape->slot_types[i], i);
    (shape->one_thread ? add_records : add_staged_records)(text, shape);
    for (size_t i = 0; i < shape->slot_count; i++)
        text_printf(text, "if (home%zu) *home%zu = value%zu;\n", i, i, i);
    text_add(text, "low += (task.z >> 16) * task.w;\nif (low >= most) break;\n}\n");
}

grtError_t shape_source(const struct program_shape *shape, char **source) {
    struct text text = {0};
    text_printf(&text,
                "#define GRT_WIDTH %u\n#define GRT_BLOCK %d\n#define GRT_TEAMS %u\n#define GRT_BUFFERS %u\n"
                "#define GRT_QUADS %u\n#define GRT_STAGED %u\n#define GRT_SYNC %s\n",
                shape->width, MAX_SPLIT_BLOCK, shape->teams, shape->buffers, shape->record_bytes / QUAD_BYTES,
                shape->staged,
                shape->one_thread ? "" : "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)");
    print_prelude(&text, shape->one_thread);
    for (size_t i = 0; i < shape->kernel_count; i++)
        add_section(&text, shape->kernels[i]->section, i);
    add_head(&text, shape);
    /* Everyone reads the condition before anyone may change it. */
    if (shape->loops)
        text_add(&text, "for (;;) {\n"
                        "const uint goes_on = *(__global volatile uint *)grt_pointer(condition, buffers);\n"
                        "GRT_SYNC;\nif (!goes_on) break;\n");
    add_slices(&text, shape);
    text_add(&text, shape->loops ? "}\n}\n" : "}\n");
    return text_finish(&text, source);
}

const char *shape_flags(const struct program_shape *shape) {
    size_t first = 0;
    while (first + 1 < shape->kernel_count && !shape->kernels[first]->family)
        first++;
    return shape->kernels[first]->flags;
}
