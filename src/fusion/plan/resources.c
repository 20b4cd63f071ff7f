#include "fusion/plan/resources.h"

#include "runtime/module/binder.h"

enum { MAX_SOURCE_BYTES = 512 << 10 };

uint32_t device_buffer_limit(const struct device *device) {
    /* The entry's other parameters, with their padding. */
    size_t taken = device_prefers_one_thread(device) ? 64 : 448;
    size_t limit = device->parameter_bytes > taken ? (device->parameter_bytes - taken) / sizeof(uint64_t) : 0;
    return limit < MAX_BUFFERS ? (uint32_t)limit : MAX_BUFFERS;
}

size_t device_local_budget(const struct device *device) {
    size_t taken = (device_prefers_one_thread(device) ? 0 : MAX_STAGED_BYTES) + 2048;
    return device->local_memory_bytes > taken ? device->local_memory_bytes - taken : 0;
}

size_t call_arena_bytes(const struct kernel_call *call) {
    size_t bytes = 0;
    for (size_t i = 0; i < call->function->parameter_count; i++)
        if (call->function->parameters[i].kind == PARAMETER_LOCAL)
            bytes += local_aligned(call_local_bytes(call, i));
    return bytes;
}

uint32_t buffer_set_add(struct buffer_set *set, struct allocation *allocation, uint32_t limit) {
    for (uint32_t place = set->count; place > 0; place--)
        if (set->of[place - 1]->buffer == allocation->buffer) return place;
    if (set->count >= limit) return 0;
    set->of[set->count] = allocation;
    return ++set->count;
}

static void add_pointer(struct resources *resources, struct location pointer) {
    if (!pointer.allocation) return;
    resources->needs_buffers |= !pointer.allocation->addressable;
    if (!resources->has_too_many_buffers)
        resources->has_too_many_buffers =
            !buffer_set_add(&resources->buffers, pointer.allocation, MAX_BUFFERS);
}

void resources_begin(struct resources *resources, const struct plan_info *info) {
    *resources = (struct resources){0};
    add_pointer(resources, info->loop.value);
}

static bool add_kernel(struct resources *resources, struct kernel_summary *summary) {
    for (size_t i = 0; i < resources->kernel_count; i++)
        if (resources->kernels[i] == summary) return true;
    if (resources->kernel_count == MAX_KERNELS || !families_mix(resources->family, summary->family))
        return false;
    resources->kernels[resources->kernel_count++] = summary;
    if (summary->family) resources->family = summary->family;
    resources->source_bytes += summary->section_bytes;
    if (summary->has_shared)
        resources->static_bytes += summary->function->static_local_bytes + LOCAL_ALIGNMENT;
    return resources->source_bytes <= MAX_SOURCE_BYTES;
}

/* Real barriers hold a whole work-group, unless the device has barriers for parts of one. */
static bool add_block(struct resources *resources, const struct plan_info *info, uint32_t block) {
    if (!resources->least_block || block < resources->least_block) resources->least_block = block;
    if (block > resources->most_block) resources->most_block = block;
    resources->has_ragged_block |= block % WARP != 0;
    if (info->one_thread || resources->least_block == resources->most_block) return true;
    return info->device->quirks[QUIRK_NAMED_BARRIERS] && !resources->has_ragged_block &&
           2 * resources->static_bytes + resources->arena_bytes <= device_local_budget(info->device);
}

bool resources_add(struct resources *resources, const struct plan_info *info, uint32_t step) {
    const struct node_info *node = &info->nodes[step];
    struct transfer_call room;
    const struct kernel_call *call = step_call(info, step, &room);
    if (!add_kernel(resources, node->summary)) return false;
    resources->has_offsets |= range_offset(&call->range) != NULL;
    for (size_t i = 0; i < node->summary->map.pointer_count; i++)
        add_pointer(resources, call_pointer(call, node->summary->map.pointers[i]));
    if (resources->needs_buffers &&
        (resources->has_too_many_buffers || resources->buffers.count > device_buffer_limit(info->device)))
        return false;
    if (!node->summary->is_collective) return true;
    size_t arena_bytes = call_arena_bytes(call);
    if (arena_bytes > resources->arena_bytes) resources->arena_bytes = arena_bytes;
    return resources->static_bytes + resources->arena_bytes <= device_local_budget(info->device) &&
           add_block(resources, info, node->block_items);
}
