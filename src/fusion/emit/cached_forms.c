#include "fusion/emit/cached_forms.h"

#include <string.h>

/* A double in two halves would not be vectorised. */
static const char *word_for(size_t bytes) {
    return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 8 ? "ulong" : "uint";
}

/* A block that runs one form for work-item `k`. */
static void add_call(struct text *text, const struct program_shape *shape, size_t index, bool hides) {
    const struct cached_form *form = &shape->cached[index];
    const struct kernel_summary *summary = shape->kernels[form->kernel];
    unsigned long long slotted = 0;
    text_add(text, "{ grt_dirt no_dirt = {0}; ");
    for (size_t i = 0; i < summary->map.pointer_count; i++) {
        /* Once for each slot, since a second time would undo the first. */
        if (form->slots[i] != NO_SLOT && hides && !memchr(form->slots, form->slots[i], i))
            text_printf(text, "GRT_HIDE(%u, %s, %s) ", form->slots[i], shape->slot_types[form->slots[i]],
                        word_for(summary->registers.bytes[i]));
        if (form->slots[i] != NO_SLOT)
            slotted |= 1ULL << i;
        else if (summary->registers.types[i][0])
            text_printf(text, "%s no_value%zu; ", summary->registers.types[i], i);
    }
    text_printf(text, "grt_%urun_cached(record, buffers, xs[k], ys[k], zs[k], %lluUL, 1u << k", form->kernel,
                slotted);
    for (size_t i = 0; i < summary->map.pointer_count; i++) {
        if (form->slots[i] != NO_SLOT)
            text_printf(text, ", &value%u[k], &dirty%u", form->slots[i], form->slots[i]);
        else if (summary->registers.types[i][0])
            text_printf(text, ", &no_value%zu, &no_dirt", i);
    }
    text_add(text, "); }");
}

/* CPU drivers contract only within an expression, unless an option loosens their arithmetic. */
static bool must_hide(const struct program_shape *shape, const struct form_sequence *sequence) {
    if (!shape->one_thread) return true;
    for (size_t i = 0; i < sequence->length; i++) {
        const struct kernel_summary *summary = shape->kernels[shape->cached[sequence->forms[i]].kernel];
        if (!summary->registers.has_nothing_to_fold || strstr(summary->flags, "-cl-finite-math-only") ||
            strstr(summary->flags, "-cl-no-signed-zeros") || strstr(summary->flags, " -f"))
            return true;
    }
    return false;
}

static void add_sequence(struct text *text, const struct program_shape *shape, size_t index) {
    const struct form_sequence *sequence = &shape->sequences[index];
    bool hides = must_hide(shape, sequence);
    for (size_t i = 0; i < sequence->length; i++) {
        text_printf(text, " \\\n%sGRT_EACH_HELD ", i ? "GRT_NEXT_RECORD " : "");
        add_call(text, shape, sequence->forms[i], hides);
    }
}

static void add_gpu_cases(struct text *text, const struct program_shape *shape) {
    text_add(text, "#define GRT_SPECIAL_CASES");
    for (size_t i = 0; i < shape->cached_count; i++) {
        text_printf(text, " \\\ncase %zu: GRT_EACH_HELD ", i);
        add_call(text, shape, i, false);
        text_add(text, " break;");
    }
    if (!shape->sequence_count) return;
    text_printf(text, " \\\ncase %u:", shape->cached_count);
    add_sequence(text, shape, 0);
}

static void add_cpu_cases(struct text *text, const struct program_shape *shape) {
    for (size_t i = 0; i < shape->sequence_count; i++) {
        text_printf(text, "GRT_BEGIN_SEQUENCE(%zu)", i);
        add_sequence(text, shape, i);
        text_add(text, "\nGRT_END_SEQUENCE\n");
    }
    text_add(text, "#define GRT_SPECIAL_CASES");
    for (size_t i = 0; i < shape->sequence_count; i++)
        text_printf(text, " GRT_SEQUENCE_CASE(%zu, %u)", i, shape->sequences[i].length);
}

void add_cached_forms(struct text *text, const struct program_shape *shape) {
    (shape->one_thread ? add_cpu_cases : add_gpu_cases)(text, shape);
    text_add(text, "\n");
}
