/* What each kind of op looks like in a picture. */
#include "graph/dot.h"

#include <graphrt/graph_types.h>

#include <inttypes.h>

enum { LONGEST_NAME = 200, ARGUMENTS_SHOWN = 24 };

void dot_describe_bytes(struct text *label, size_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0, scale = 1;
    for (; unit + 1 < COUNT_OF(units) && bytes / scale >= 1024; unit++)
        scale *= 1024;
    text_printf(label, "%zu", bytes / scale);
    if (bytes % scale) text_printf(label, ".%zu", bytes % scale * 10 / scale);
    text_printf(label, " %s", units[unit]);
}

static void describe_size(struct text *label, const char *what, size_t x, size_t y, size_t z) {
    text_printf(label, "%s%zu", what, x);
    if (y != 1 || z != 1) text_printf(label, "\u00d7%zu", y);
    if (z != 1) text_printf(label, "\u00d7%zu", z);
}

/* Only sizes are known of values, not types, so they are shown in hexadecimal. */
static void describe_argument(struct text *label, const struct kernel_call *call, size_t index) {
    const struct parameter *parameter = &call->function->parameters[index];
    uint64_t bits = 0;
    text_printf(label, "\narg %zu: ", index);
    if (parameter_is_pointer(parameter)) {
        text_printf(label, "%p", (void *)call_pointer(call, index).address);
    } else if (parameter->kind == PARAMETER_LOCAL) {
        dot_describe_bytes(label, call_local_bytes(call, index));
        text_add(label, " local");
    } else if (parameter->kind == PARAMETER_VALUE && parameter->size <= sizeof bits) {
        memcpy(&bits, call_value(call, index), parameter->size);
        text_printf(label, "0x%0*" PRIx64, (int)parameter->size * 2, bits);
    } else {
        text_printf(label, "%zu bytes", parameter->size);
    }
}

static void describe_kernel(struct text *label, const struct op *op, bool detailed) {
    const struct kernel_call *call = &op->kernel;
    const size_t *global = call->range.global, *local = call->range.local;
    text_printf(label, "%.*s", LONGEST_NAME, op_name(op));
    if (local[0] && local[1] && local[2]) {
        describe_size(label, "\ngrid ", global[0] / local[0], global[1] / local[1], global[2] / local[2]);
        describe_size(label, ", block ", local[0], local[1], local[2]);
    } else {
        describe_size(label, "\nitems ", global[0], global[1], global[2]);
    }
    if (!detailed || !call->function || !call->arguments) return;
    size_t count = call->function->parameter_count;
    for (size_t i = 0; i < count && i < ARGUMENTS_SHOWN; i++)
        describe_argument(label, call, i);
    if (count > ARGUMENTS_SHOWN) text_printf(label, "\nand %zu more", count - ARGUMENTS_SHOWN);
}

static void describe_rows(struct text *label, size_t width, size_t rows, size_t slices) {
    if (rows > 1 || slices > 1) {
        describe_size(label, "", rows, slices, 1);
        text_add(label, " rows of ");
    }
    dot_describe_bytes(label, width);
}

static void describe_copy(struct text *label, const struct op *op, bool detailed) {
    static const char *const directions[] = {"host \u2192 host", "host \u2192 device", "device \u2192 host",
                                             "device \u2192 device"};
    const struct copy *copy = &op->copy;
    text_printf(label, "memcpy %s\n", directions[copy->direction]);
    describe_rows(label, copy->extent.width, copy->extent.height, copy->extent.depth);
    if (detailed)
        text_printf(label, "\nfrom %p\nto %p", (void *)copy->from.first.address,
                    (void *)copy->to.first.address);
}

static void describe_fill(struct text *label, const struct op *op, bool detailed) {
    const struct fill *fill = &op->fill;
    text_printf(label, "memset 0x%0*" PRIx32 "\n", (int)fill->pattern_bytes * 2, fill->pattern);
    describe_rows(label, fill->row_bytes, fill->rows, 1);
    if (detailed) text_printf(label, "\nat %p", (void *)fill->to.first.address);
}

static void describe_host(struct text *label, const struct op *op, bool detailed) {
    text_add(label, "host function");
    if (detailed)
        text_printf(label, "\nfn 0x%" PRIxPTR "\ndata %p", (uintptr_t)op->host.fn, op->host.userData);
}

static void describe_event(struct text *label, const struct op *op, bool detailed) {
    text_add(label, op->kind == OP_EVENT_RECORD ? "record event" : "wait for event");
    if (detailed) text_printf(label, "\n%p", (void *)op->event);
}

static void describe_memory(struct text *label, const struct op *op, bool detailed) {
    text_add(label, op->kind == OP_ALLOC ? "allocate" : "free");
    if (detailed) text_printf(label, "\nat %p", (void *)op->memory.address);
}

static void describe_condition(struct text *label, const struct op *op, bool detailed) {
    static const char *const words[] = {
        [CONDITION_IF] = "if", [CONDITION_WHILE] = "while", [CONDITION_SWITCH] = "switch"};
    text_add(label, words[op->condition.kind]);
    if (detailed) text_printf(label, "\n%p", (void *)op->condition.value.address);
}

static void describe_empty(struct text *label, const struct op *op, bool detailed) {
    (void)op, (void)detailed;
    text_add(label, "empty");
}

static const struct {
    void (*describe)(struct text *label, const struct op *op, bool detailed);
    unsigned detail_flag;
    const char *style;
} looks[OP_KIND_COUNT] = {
    [OP_EMPTY] = {describe_empty, 0, "fillcolor=white style=\"rounded,filled,dashed\" height=0.3"},
    [OP_KERNEL] = {describe_kernel, grtGraphDebugDotFlagsKernelNodeParams, "fillcolor=\"#cfe3fb\""},
    [OP_COPY] = {describe_copy, grtGraphDebugDotFlagsMemcpyNodeParams, "fillcolor=\"#d4f0d4\""},
    [OP_FILL] = {describe_fill, grtGraphDebugDotFlagsMemsetNodeParams, "fillcolor=\"#eef6c8\""},
    [OP_HOST] = {describe_host, grtGraphDebugDotFlagsHostNodeParams, "fillcolor=\"#ffdfbf\" style=filled"},
    [OP_EVENT_RECORD] = {describe_event, grtGraphDebugDotFlagsEventNodeParams,
                         "fillcolor=\"#e8dcf7\" shape=ellipse"},
    [OP_EVENT_WAIT] = {describe_event, grtGraphDebugDotFlagsEventNodeParams,
                       "fillcolor=\"#e8dcf7\" shape=ellipse"},
    [OP_ALLOC] = {describe_memory, 0, "fillcolor=\"#e4e7eb\" shape=cylinder"},
    [OP_FREE] = {describe_memory, 0, "fillcolor=white shape=cylinder"},
    [OP_CONDITIONAL] = {describe_condition, grtGraphDebugDotFlagsConditionalNodeParams,
                        "fillcolor=\"#ffe9a8\" shape=diamond style=filled margin=0.03"},
};

void dot_describe_op(struct text *label, const struct op *op, unsigned flags) {
    looks[op->kind].describe(label, op, flags & (grtGraphDebugDotFlagsVerbose | looks[op->kind].detail_flag));
}

const char *dot_op_style(enum op_kind kind) {
    return looks[kind].style;
}
