#include "fusion/emit/entry.h"

#include "fusion/emit/cached_forms.h"
#include "fusion/emit/emitter.h"
#include "fusion/emit/tile_forms.h"

#include "batch.cl.h"
#include "cpu.cl.h"
#include "entry.cl.h"
#include "gpu.cl.h"
#include "grid.cl.h"
#include "overlapped.cl.h"
#include "persistent.cl.h"
#include "prelude.cl.h"
#include "skewed.cl.h"
#include "table_layout.h.h"

/* Polls of the census before it closes: some tens of microseconds, which is how long groups take to start. */
enum { GPU_PATIENCE = 200, CPU_PATIENCE = 1 << 17 };

static const char *const entries[PACK_KIND_COUNT] = {
    [PACK_BATCH] = batch_cl,
    [PACK_PERSISTENT] = persistent_cl,
    [PACK_OVERLAPPED] = overlapped_cl,
    [PACK_SKEWED] = skewed_cl,
};

static void add_constants(struct text *text, const struct program_shape *shape) {
    const struct {
        const char *name;
        size_t value;
    } macros[] = {{"ONE_THREAD", shape->one_thread},
                  {"PTX", shape->has_ptx},
                  {"WAITS", shape->waits},
                  {"LOOPS", shape->loops},
                  {"HAS_SERIAL", shape->has_serial},
                  {"SPREADS", shape->has_spread},
                  {"OFFSETS", shape->has_offsets},
                  {"REWINDS", shape->rewinds},
                  {"SPENDS_REGISTERS", shape->spends_registers},
                  {"WIDTH", shape->width},
                  {"DEPTH", shape->depth},
                  {"BLOCK", shape->split_block},
                  {"TEAMS", shape->teams},
                  {"BUFFERS", shape->buffers},
                  {"STAGED", shape->staged},
                  {"QUADS", shape->record_bytes / QUAD_BYTES},
                  {"SEQUENCES", shape->sequence_count},
                  {"JOB_QUADS", shape_job_quads(shape)},
                  {"PATIENCE", shape->one_thread ? CPU_PATIENCE : GPU_PATIENCE}};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        text_printf(text, "#define GRT_%s %zu\n", macros[i].name, macros[i].value);
    text_printf(text, "#define GRT_TABLE %s\n", shape->one_thread ? "__global" : "__local");
}

/* Macros, since some drivers have types of these names already. */
static void add_layout(struct text *text) {
    text_add(text, "#define uint16_t ushort\n#define uint32_t uint\n#define int32_t int\n"
                   "#define uint64_t ulong\n");
    text_add(text, table_layout_h);
    text_add(text, "#undef uint16_t\n#undef uint32_t\n#undef int32_t\n#undef uint64_t\n");
}

void add_section(struct text *text, const char *section, size_t number) {
    for (const char *mark; (mark = strchr(section, PREFIX[0])); section = mark + 1) {
        text_append(text, section, (size_t)(mark - section));
        text_printf(text, "grt_%zu", number);
    }
    text_printf(text, "%s\n", section);
}

static void add_lists(struct text *text, const struct program_shape *shape) {
    text_add(text, "#define GRT_EACH_BUFFER(X)");
    for (uint32_t i = 1; i <= shape->buffers; i++)
        text_printf(text, " X(%u)", i);
    text_add(text, "\n#define GRT_EACH_SLOT(X)");
    for (size_t i = 0; i < shape->slot_count; i++)
        text_printf(text, " X(%zu, %s)", i, shape->slot_types[i]);
    text_add(text, "\n#define GRT_SHARED_VARIABLES");
    for (size_t i = 0; i < shape->kernel_count; i++)
        if (shape->kernels[i]->has_shared)
            text_printf(text, " __local struct grt_%zushared shared%zu[GRT_TEAMS];", i, i);
    text_add(text, "\n#define GRT_CASES");
    for (size_t i = 0; i < shape->kernel_count; i++) {
        text_printf(text, " \\\ncase %zu: %s", i, i + 1 < shape->kernel_count ? "" : "default: ");
        text_printf(text, "grt_%zurun(record, buffers, low, end, lane, skip, (__local uchar *)arena", i);
        if (shape->kernels[i]->has_shared) text_printf(text, ", shared%zu", i);
        text_add(text, "); break;");
    }
    text_add(text, "\n");
}

grtError_t shape_source(const struct program_shape *shape, char **source) {
    struct text text = {0};
    add_constants(&text, shape);
    add_layout(&text);
    text_add(&text, prelude_cl);
    text_add(&text, shape->one_thread ? cpu_cl : gpu_cl);
    for (size_t i = 0; i < shape->kernel_count; i++) {
        text_printf(&text, "#define grt_%zuflat %u\n", i, shape->flat_kernels >> i & 1);
        add_section(&text, shape->kernels[i]->section, i);
    }
    add_lists(&text, shape);
    (shape->region ? add_tile_forms : add_cached_forms)(&text, shape);
    text_add(&text, entry_cl);
    if (shape->waits) text_add(&text, grid_cl);
    text_add(&text, entries[shape->kind]);
    return text_finish(&text, source);
}

grtError_t shape_flags(const struct program_shape *shape, char **flags) {
    enum { GROUP_REGISTERS = 64 << 10 };
    size_t first = 0;
    while (first + 1 < shape->kernel_count && !shape->kernels[first]->family)
        first++;
    struct text text = {0};
    /* Groups that wait for one another are launched in the number that this leaves room for. */
    uint32_t registers = GROUP_REGISTERS / (shape->width < 512 && !shape->waits ? 512U : 1024U);
    text_add(&text, shape->kernels[first]->flags);
    if (shape->spends_registers) text_printf(&text, " -cl-nv-maxrregcount=%u", registers);
    return text_finish(&text, flags);
}
