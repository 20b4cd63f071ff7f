#include "fusion/explain.h"
#include "fusion/programs.h"
#include "fusion/state.h"

enum {
    MAX_BUILDS = 24, /* for one plan */
    MAX_ATTEMPTS = 3,
    CAUTION = 4, /* a launch may be this many times cheaper than estimated */
};

struct composer {
    struct fusion *fusion;
    unsigned builds_left;
    bool has_rejected; /* a kernel, so the passes should run again without it */
};

/* Finds which of the kernels the compiler refuses, by building each alone. */
static void reject_culprits(struct composer *composer, const struct program_shape *shape) {
    for (size_t i = 0; i < shape->kernel_count && !task_should_stop(&composer->fusion->task); i++) {
        struct program_shape alone = *shape;
        alone.kernel_count = 1;
        alone.cached_count = alone.slot_count = 0;
        alone.kernels[0] = shape->kernels[i];
        struct function *entry;
        grtError_t error = shape->kernel_count == 1 ? grtErrorInvalidImage
                                                    : program_for(composer->fusion->survey.device, &alone, 1,
                                                                  &composer->builds_left, &entry);
        if (error == grtSuccess) module_release(entry->module);
        if (error == grtErrorInvalidImage) shape->kernels[i]->is_rejected = composer->has_rejected = true;
    }
}

/* A group that fails stays as it was. */
static void fuse_group(struct composer *composer, struct group *group) {
    struct fusion *fusion = composer->fusion;
    const uint32_t *steps = fusion->packing.members + group->first;
    bool may_loop = fusion->loop.value.allocation && fusion->packing.groups.count == 1 &&
                    fusion->arrangement.of[*steps].is_serial;
    if (group->count == 1 && !may_loop) return;
    struct dispatch *dispatch = NULL;
    grtError_t error = dispatch_create(&fusion->survey, &fusion->arrangement, steps, group->count,
                                       may_loop ? &fusion->loop : NULL, &dispatch);
    if (error == grtSuccess)
        error = program_for(fusion->survey.device, &dispatch->shape, dispatch->task_count,
                            &composer->builds_left, &dispatch->entry);
    if (error == grtSuccess) {
        group->dispatch = dispatch;
        fusion->loops_on_device = dispatch->shape.loops;
        return;
    }
    if (fusion->log >= LOG_DEBUG)
        log_line("fusion: no program for node %u and those with it: %s",
                 fusion->survey.plan->steps[*steps].node, error_cause());
    if (dispatch && error == grtErrorInvalidImage) reject_culprits(composer, &dispatch->shape);
    dispatch_free(dispatch);
}

static void append(struct fusion *fusion, struct step step, uint32_t position) {
    uint32_t before = fusion->fused->count - 1;
    fusion->sources[fusion->fused->count] = position;
    plan_append(fusion->fused, step, &before, fusion->fused->count ? 1 : 0);
}

static void append_original(struct fusion *fusion, uint32_t position) {
    uint32_t step = fusion->packing.members[position];
    fusion->fused_step_of[step] = fusion->fused->count;
    append(fusion, fusion->survey.plan->steps[step], position);
}

/* Allocations come first and frees last. Their positions follow those of the groups. */
static void append_memory_steps(struct fusion *fusion, enum op_kind kind, uint32_t *position) {
    for (uint32_t step = 0; step < fusion->survey.plan->count; step++) {
        if (fusion->survey.plan->steps[step].op->kind != kind) continue;
        fusion->packing.members[*position] = step;
        append_original(fusion, (*position)++);
    }
}

static grtError_t append_group(struct fusion *fusion, struct group *group) {
    group->fused_step = fusion->fused->count;
    if (!group->dispatch) {
        for (uint32_t i = 0; i < group->count; i++)
            append_original(fusion, group->first + i);
        return grtSuccess;
    }
    struct op *op;
    TRY(dispatch_op(group->dispatch, &op));
    append(fusion, (struct step){.op = op, .node = NO_NODE}, group->first);
    op_release(op);
    group->dispatch->is_listed = true;
    fusion->pending.at[fusion->pending.count++] = group;
    return grtSuccess;
}

static grtError_t write_plan(struct fusion *fusion) {
    uint32_t count = fusion->survey.plan->count, position = fusion->survey.order_count;
    fusion->sources = NEW_ARRAY(uint32_t, count);
    fusion->fused_step_of = NEW_ARRAY(uint32_t, count);
    if (!fusion->sources || !fusion->fused_step_of ||
        !ARRAY_RESERVE(fusion->pending, fusion->packing.groups.count))
        return FAIL_NO_MEMORY();
    TRY(plan_create(count, count, &fusion->fused));
    append_memory_steps(fusion, OP_ALLOC, &position);
    for (size_t i = 0; i < fusion->packing.groups.count; i++)
        TRY(append_group(fusion, &fusion->packing.groups.at[i]));
    append_memory_steps(fusion, OP_FREE, &position);
    return grtSuccess;
}

/* True if the launches saved outweigh all the fused work, however much slower it has become. */
static bool surely_pays(const struct fusion *fusion) {
    const struct survey *survey = &fusion->survey;
    float gain = fusion->loops_on_device ? survey->launch_time : 0;
    for (const struct group *group = fusion->packing.groups.at;
         group < fusion->packing.groups.at + fusion->packing.groups.count; group++) {
        if (!group->dispatch) continue;
        gain += (float)(group->count - 1) * survey->launch_time / CAUTION;
        for (uint32_t i = 0; i < group->count; i++) {
            const struct work *work = &survey->works[group->dispatch->steps[i]];
            if (work->footprint.is_guess) return false;
            gain -= work->time;
        }
    }
    return gain > 0;
}

static grtError_t attempt(struct composer *composer) {
    struct fusion *fusion = composer->fusion;
    TRY(survey_take(&fusion->survey));
    TRY(arrangement_make(&fusion->arrangement, &fusion->survey, fusion->loop.value.allocation != NULL));
    TRY(packing_make(&fusion->packing, &fusion->survey, &fusion->arrangement));
    bool has_fused = false;
    for (size_t i = 0; i < fusion->packing.groups.count; i++) {
        if (task_should_stop(&fusion->task)) return FAIL(grtErrorNotReady, "the result is no longer wanted");
        fuse_group(composer, &fusion->packing.groups.at[i]);
        has_fused |= fusion->packing.groups.at[i].dispatch != NULL;
    }
    fusion->surely_pays = surely_pays(fusion);
    return has_fused ? write_plan(fusion) : grtSuccess;
}

void fusion_discard_results(struct fusion *fusion) {
    plan_free(fusion->fused);
    for (size_t i = 0; i < fusion->packing.groups.count; i++)
        dispatch_free(fusion->packing.groups.at[i].dispatch);
    packing_free(&fusion->packing);
    arrangement_free(&fusion->arrangement);
    survey_free(&fusion->survey);
    heap_free(fusion->sources);
    heap_free(fusion->fused_step_of);
    ARRAY_FREE(fusion->pending);
    fusion->fused = NULL;
    fusion->sources = fusion->fused_step_of = NULL;
    fusion->loops_on_device = false;
}

void fusion_compose(struct fusion *fusion) {
    struct composer composer = {.fusion = fusion, .builds_left = MAX_BUILDS};
    grtError_t error = attempt(&composer);
    for (int attempts = 1; error == grtSuccess && composer.has_rejected && attempts < MAX_ATTEMPTS;
         attempts++) {
        composer.has_rejected = false;
        fusion_discard_results(fusion);
        error = attempt(&composer);
    }
    if (fusion->log >= LOG_DEBUG && error == grtSuccess)
        explain(&fusion->survey, &fusion->arrangement, &fusion->packing, fusion->fused);
    else if (fusion->log >= LOG_DEBUG)
        log_line("fusion: gave up: %s", error_cause());
    if (error != grtSuccess || !fusion->fused) fusion_discard_results(fusion);
}
