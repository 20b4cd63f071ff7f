#include "imagined.h"

#include <stdlib.h>

enum { ARRAYS = 26, ARRAY_BYTES = 1 << 28, KERNELS = 8, POINTER_BYTES = sizeof(struct location) };

static struct parameter parameters[] = {
    {PARAMETER_GLOBAL, sizeof(void *), sizeof(void *), 0},
    {PARAMETER_GLOBAL, sizeof(void *), sizeof(void *), POINTER_BYTES},
    {PARAMETER_VALUE, sizeof(float), sizeof(float), 2 * POINTER_BYTES},
    {PARAMETER_VALUE, sizeof(int), sizeof(int), 2 * POINTER_BYTES + sizeof(float)}};

/* Each holds a reference to itself, so the library never frees it. */
static struct imagined_world {
    struct device device;
    struct module module;
    struct function functions[KERNELS];
    struct allocation arrays[ARRAYS];
    struct planning planning;
    struct text dump;
} world;

static struct function *function_named(const char *name) {
    struct function *function = world.functions;
    while (function->name && strcmp(function->name, name) != 0)
        assert_true(++function < world.functions + KERNELS);
    if (!function->name)
        *function = (struct function){.module = &world.module,
                                      .name = (char *)name,
                                      .parameter_count = LENGTH(parameters),
                                      .parameters = parameters,
                                      .slot_bytes = 2 * POINTER_BYTES + sizeof(float) + sizeof(int)};
    return function;
}

static struct location array_named(char letter, int offset) {
    struct allocation *array = &world.arrays[letter - 'a'];
    if (!array->size) {
        ref_init(&array->refs);
        array->identity = (uint64_t)letter * 2 * ARRAY_BYTES;
        array->base = (char *)(uintptr_t)array->identity;
        array->size = ARRAY_BYTES;
        array->buffer = (cl_mem)(void *)array;
        array->addressable = true;
        array->device = &world.device;
    }
    return (struct location){array->base + offset * sizeof(float), allocation_retain(array)};
}

static struct step step_of(struct imagined_call call, uint32_t node) {
    struct ndrange range = {.dims = 3, .global = {1, 1, 1}, .local = {1, 1, 1}};
    for (int axis = 0; axis == 0 || axis < call.dimensions; axis++) {
        range.local[axis] = call.dimensions > 1 ? 8 : 64;
        range.global[axis] = round_up((uint64_t)call.n, range.local[axis]);
    }
    struct op *op = op_create_call(function_named(call.kernel), &range);
    assert_non_null(op);
    struct location pointers[] = {array_named(call.y, 0), array_named(call.x, call.x_offset)};
    memcpy(op->kernel.arguments, pointers, sizeof pointers);
    memcpy(op->kernel.arguments + parameters[3].slot, &call.n, sizeof call.n);
    return (struct step){.op = op, .node = node};
}

struct planning *imagine(enum imagined_device device, const struct imagined_call *calls, size_t count,
                         size_t times) {
    imagined_teardown(NULL);
    world.device = (struct device){
        .is_cpu = device == TWO_CORES,
        .is_gpu = device != TWO_CORES,
        .quirks = {[QUIRK_FAIR_GROUPS] = device == FAIR_GPU, [QUIRK_NAMED_BARRIERS] = device == FAIR_GPU},
        .version = 120,
        .compute_units = device == TWO_CORES ? 2 : 100,
        .max_group_size = 1024,
        .max_group_dims = {1024, 1024, 64},
        .local_memory_bytes = 48 << 10,
        .parameter_bytes = 4096};
    world.module = (struct module){.device = &world.device,
                                   .source = read_file(path_beside_program("fusion_kernels.cl")),
                                   .options = ""};
    ref_init(&world.module.refs);
    lock_init(&world.module.lock, LOCK_MODULE);
    struct plan_info *info = &world.planning.info;
    *info = (struct plan_info){.device = &world.device, .passes = passes_for(&world.device, PLAN_AUTO)};
    assert_grt(plan_create(count * times, count * times, &info->plan));
    for (uint32_t i = 0; i < count * times; i++) {
        struct step step = step_of(calls[i % count], i);
        plan_append(info->plan, step, &(uint32_t){i - 1}, i ? 1 : 0);
        op_release(step.op);
    }
    assert_grt(planning_run(&world.planning, &world.dump));
    return &world.planning;
}

bool holds_after_update(uint32_t index, struct imagined_call call) {
    struct plan_info *info = &world.planning.info;
    struct step step = step_of(call, index);
    bool is_same_kernel = plan_info_replace(info, index, step) != CHANGE_NATURE;
    bool holds = is_same_kernel && clustering_holds(&world.planning.clustering, info, &index, 1);
    op_release(step.op);
    if (!is_same_kernel) return false;
    /* The two ways to check must agree. */
    assert_int_equal(clustering_holds(&world.planning.clustering, info, NULL, 0), holds);
    return holds && (!info->nodes[index].region || region_holds(info->nodes[index].region, info));
}

const char *imagined_dump(void) {
    return text_view(&world.dump);
}

int imagined_teardown(void **state) {
    (void)state;
    planning_clear(&world.planning);
    plan_free(world.planning.info.plan);
    text_free(&world.dump);
    for (size_t i = MODULE_NOTE_COUNT; i-- > 0;)
        if (world.module.notes[i].data) world.module.notes[i].destroy(world.module.notes[i].data);
    free(world.module.source);
    memset(&world, 0, sizeof world);
    return 0;
}
