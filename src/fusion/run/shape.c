/* The parts of a program's shape that the kinds of dispatch share: its kernels, records and work-group. */
#include "fusion/plan/cost.h"
#include "fusion/run/dispatch.h"

#include <stdlib.h>

enum {
    NARROW_GROUP = 256,
    MAX_TEAMS = 8,
    FEW_STAGED_BYTES = 2048,
    UNSTAGED = 1 << 20, /* records: one thread reads them where they are */
    SPARE_BUFFERS = 8,  /* the count is rounded up to this, so that updates and similar graphs fit */
};

static int compare_kernels(const void *a, const void *b) {
    uint64_t first = (*(struct kernel_summary *const *)a)->digest,
             second = (*(struct kernel_summary *const *)b)->digest;
    return (first > second) - (first < second);
}

static uint32_t flat_kernels(const struct dispatch *dispatch) {
    uint32_t flat = 0;
    for (size_t i = 0; i < dispatch->shape.kernel_count; i++)
        flat |= (uint32_t)!dispatch->shape.kernels[i]->map.asks_beyond_x << i;
    for (uint32_t member = 0; member < dispatch->count; member++) {
        struct transfer_call room;
        const struct ndrange *range = &step_call(dispatch->info, dispatch->steps[member], &room)->range;
        if (range->global[1] * range->global[2] > 1)
            flat &= ~(1U << shape_form(&dispatch->shape, member_info(dispatch, member)->summary));
    }
    return flat;
}

void shape_begin(struct dispatch *dispatch, const struct resources *resources) {
    struct program_shape *shape = &dispatch->shape;
    const struct device *device = dispatch->info->device;
    uint32_t limit = device_buffer_limit(device),
             buffers = (uint32_t)round_up(resources->buffers.count + 1, SPARE_BUFFERS);
    shape->one_thread = dispatch->info->one_thread;
    shape->has_ptx = device->quirks[QUIRK_NAMED_BARRIERS];
    shape->has_offsets = resources->has_offsets;
    shape->width = shape->depth = shape->teams = 1;
    shape->staged = UNSTAGED;
    shape->split_block = resources->most_block > USUAL_SPLIT_BLOCK ? MAX_SPLIT_BLOCK : USUAL_SPLIT_BLOCK;
    shape->buffers = !resources->needs_buffers ? 0 : buffers < limit ? buffers : limit;
    shape->kernel_count = resources->kernel_count;
    memcpy(shape->kernels, resources->kernels, sizeof shape->kernels);
    qsort(shape->kernels, shape->kernel_count, sizeof *shape->kernels, compare_kernels);
    uint32_t bytes = 0, alignment = QUAD_BYTES;
    for (size_t i = 0; i < shape->kernel_count; i++) {
        if (shape->kernels[i]->record_bytes > bytes) bytes = shape->kernels[i]->record_bytes;
        if (shape->kernels[i]->record_alignment > alignment) alignment = shape->kernels[i]->record_alignment;
    }
    shape->record_bytes = (uint32_t)round_up(bytes + dispatch->kind->trailer_bytes, alignment);
    shape->flat_kernels = shape->one_thread ? 0 : flat_kernels(dispatch);
}

static void choose_teams(struct dispatch *dispatch, const struct resources *resources, uint32_t items) {
    struct program_shape *shape = &dispatch->shape;
    bool is_mixed = resources->least_block != resources->most_block;
    if (shape->has_ptx && !resources->has_ragged_block && (items || is_mixed)) {
        uint32_t teams = shape->width / resources->least_block;
        shape->teams = teams > MAX_TEAMS ? MAX_TEAMS : teams < 2 ? 2 : teams;
        while (shape->teams > 1 && shape->teams * resources->static_bytes + resources->arena_bytes >
                                       device_local_budget(dispatch->info->device))
            shape->teams--;
    }
    if (shape->teams == 1) shape->width = resources->most_block;
}

void shape_choose_group(struct dispatch *dispatch, const struct resources *resources, uint32_t items,
                        uint32_t longest) {
    struct program_shape *shape = &dispatch->shape;
    const struct device *device = dispatch->info->device;
    if (!shape->one_thread) {
        bool is_long = longest * (size_t)shape->record_bytes > FEW_STAGED_BYTES ||
                       shape->record_bytes > FEW_STAGED_BYTES;
        shape->staged = (is_long ? MAX_STAGED_BYTES : FEW_STAGED_BYTES) / shape->record_bytes;
        shape->width =
            items > NARROW_GROUP || resources->most_block > NARROW_GROUP ? GPU_GROUP : NARROW_GROUP;
        if (shape->width > device->max_group_dims[0]) shape->width = (uint32_t)device->max_group_dims[0];
        if (shape->width > device->max_group_size) shape->width = (uint32_t)device->max_group_size;
        if (resources->most_block) choose_teams(dispatch, resources, items);
    }
    dispatch->arena_budget = device_local_budget(device) - shape->teams * resources->static_bytes;
}

void shape_spend_registers(struct dispatch *dispatch) {
    dispatch->shape.spends_registers = dispatch->info->device->quirks[QUIRK_SPARING_REGISTERS] &&
                                       !strstr(dispatch->shape.kernels[0]->flags, "maxrregcount");
}
