/* Plans, builds a program for each pack, and writes the fused plan. */
#include "base/background.h"
#include "fusion/run/programs.h"
#include "fusion/run/state.h"

enum {
    MAX_BUILDS = 24, /* for one plan */
    MAX_ATTEMPTS = 5,
    CAUTION = 4,           /* a launch may be this many times cheaper than estimated */
    MAX_DUMPED_STEPS = 100 /* the log of a larger plan leaves out the stages */
};

struct fusion_builder {
    struct fusion *fusion;
    enum log_level log;
    unsigned builds_left;
    bool should_retry; /* without a kernel that the compiler refused, or a pass that failed */
};

static void log_lines(struct text *text) {
    for (const char *line = text_view(text); *line;) {
        size_t length = strcspn(line, "\n");
        log_line("fusion: %.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    text_free(text);
}

/* Finds which of the kernels the compiler refuses, by building each alone. */
static void reject_culprits(struct fusion_builder *builder, const struct program_shape *shape) {
    for (size_t i = 0; i < shape->kernel_count && !task_should_stop(NULL); i++) {
        struct program_shape alone = *shape;
        alone.kernel_count = 1;
        alone.cached_count = alone.slot_count = alone.sequence_count = 0;
        alone.kernels[0] = shape->kernels[i];
        struct function *entry;
        grtError_t error = shape->kernel_count == 1 ? grtErrorInvalidImage
                                                    : program_for(builder->fusion->planning.info.device,
                                                                  &alone, 1, &builder->builds_left, &entry);
        if (error == grtSuccess) module_release(entry->module);
        if (error == grtErrorInvalidImage) shape->kernels[i]->is_rejected = builder->should_retry = true;
    }
}

/* Returns NULL for a pack that fails, whose steps then stay as they are. `*failed_passes` gains the pass that
 * made it, if the plan can do without. */
static struct dispatch *build_pack(struct fusion_builder *builder, const struct pack *pack,
                                   unsigned *failed_passes) {
    struct planning *planning = &builder->fusion->planning;
    struct dispatch *dispatch = NULL;
    grtError_t error = dispatch_create(planning, pack, &dispatch);
    if (error == grtSuccess)
        error = program_for(planning->info.device, &dispatch->shape, dispatch->launches.at[0].groups,
                            &builder->builds_left, &dispatch->entry);
    if (error == grtSuccess) return dispatch;
    if (builder->log >= LOG_DEBUG && !task_should_stop(NULL))
        log_line("fusion: no program for node %u and those with it: %s",
                 planning->info.plan->steps[planning->packing.members[pack->first]].node, error_cause());
    if (pack->kind != PACK_BATCH)
        *failed_passes |= pack->kind == PACK_PERSISTENT ? PASS_PERSISTENT : PASS_TILED;
    else if (dispatch && error == grtErrorInvalidImage)
        reject_culprits(builder, &dispatch->shape);
    dispatch_free(dispatch);
    return NULL;
}

static void append(struct fusion *fusion, struct step step, uint32_t position) {
    uint32_t before = fusion->fused->count - 1;
    fusion->sources[fusion->fused->count] = position;
    plan_append(fusion->fused, step, &before, fusion->fused->count ? 1 : 0);
}

static void append_original(struct fusion *fusion, uint32_t position) {
    uint32_t step = fusion->planning.packing.members[position];
    fusion->fused_step_of[step] = fusion->fused->count;
    append(fusion, fusion->planning.info.plan->steps[step], position);
}

/* Allocations come first and frees last. Their positions follow those of the packs. */
static void append_memory_steps(struct fusion *fusion, enum op_kind kind, uint32_t *position) {
    const struct plan *plan = fusion->planning.info.plan;
    for (uint32_t step = 0; step < plan->count; step++) {
        if (plan->steps[step].op->kind != kind) continue;
        fusion->planning.packing.members[*position] = step;
        append_original(fusion, (*position)++);
    }
}

static grtError_t append_pack(struct fusion *fusion, const struct pack *pack, struct dispatch *dispatch) {
    if (!dispatch) {
        for (uint32_t i = 0; i < pack->count; i++)
            append_original(fusion, pack->first + i);
        return grtSuccess;
    }
    dispatch->fused_step = fusion->fused->count;
    for (size_t i = 0; i < dispatch->launches.count; i++) {
        struct op *op;
        TRY(dispatch_op(dispatch, i, &op));
        append(fusion, (struct step){.op = op, .node = NO_NODE}, pack->first);
        op_release(op);
    }
    dispatch->op_is_stale = false;
    dispatch->is_listed = true;
    fusion->pending.at[fusion->pending.count++] = dispatch;
    return grtSuccess;
}

static grtError_t write_plan(struct fusion *fusion, size_t launches) {
    const struct packing *packing = &fusion->planning.packing;
    uint32_t count = fusion->planning.info.plan->count, position = fusion->planning.info.order_count;
    fusion->sources = NEW_ARRAY(uint32_t, count + launches);
    fusion->fused_step_of = NEW_ARRAY(uint32_t, count);
    if (!fusion->sources || !fusion->fused_step_of || !ARRAY_RESERVE(fusion->pending, packing->packs.count))
        return FAIL_NO_MEMORY();
    TRY(plan_create(count + launches, count + launches, &fusion->fused));
    append_memory_steps(fusion, OP_ALLOC, &position);
    for (size_t i = 0; i < packing->packs.count; i++)
        TRY(append_pack(fusion, &packing->packs.at[i], fusion->dispatches[i]));
    append_memory_steps(fusion, OP_FREE, &position);
    return grtSuccess;
}

/* True if the launches saved outweigh all the fused work, however much slower it has become. */
static bool surely_pays(const struct fusion *fusion) {
    const struct plan_info *info = &fusion->planning.info;
    float gain = 0;
    for (size_t pack = 0; pack < fusion->planning.packing.packs.count; pack++) {
        const struct dispatch *dispatch = fusion->dispatches[pack];
        if (!dispatch) continue;
        gain += ((float)dispatch->count - (float)dispatch->launches.count) * info->launch_time / CAUTION;
        if (dispatch->shape.loops) gain += info->launch_time;
        for (uint32_t i = 0; i < dispatch->count; i++) {
            if (member_info(dispatch, i)->footprint.is_guess) return false;
            gain -= member_info(dispatch, i)->time;
        }
    }
    return gain > 0;
}

static grtError_t attempt(struct fusion_builder *builder) {
    struct fusion *fusion = builder->fusion;
    struct planning *planning = &fusion->planning;
    struct text dump = {0};
    bool dumps = builder->log >= LOG_DEBUG && planning->info.plan->count <= MAX_DUMPED_STEPS;
    grtError_t error = planning_run(planning, dumps ? &dump : NULL);
    log_lines(&dump);
    TRY(error);
    fusion->dispatches = NEW_ARRAY(struct dispatch *, planning->packing.packs.count);
    if (!fusion->dispatches) return FAIL_NO_MEMORY();
    size_t launches = 0;
    unsigned failed_passes = 0;
    for (size_t i = 0; i < planning->packing.packs.count && !failed_passes; i++) {
        if (task_should_stop(NULL)) return FAIL(grtErrorNotReady, "the result is no longer wanted");
        if (planning->packing.packs.at[i].kind == PACK_PLAIN) continue;
        fusion->dispatches[i] = build_pack(builder, &planning->packing.packs.at[i], &failed_passes);
        if (fusion->dispatches[i]) launches += fusion->dispatches[i]->launches.count;
    }
    planning->info.passes &= ~failed_passes;
    builder->should_retry |= failed_passes != 0;
    fusion->surely_pays = planning->info.is_forced || surely_pays(fusion);
    fusion->has_rival = !planning->info.is_forced && planning_doubt(planning);
    return launches ? write_plan(fusion, launches) : grtSuccess;
}

void fusion_discard_results(struct fusion *fusion) {
    plan_free(fusion->fused);
    for (size_t i = 0; fusion->dispatches && i < fusion->planning.packing.packs.count; i++)
        dispatch_free(fusion->dispatches[i]);
    planning_clear(&fusion->planning);
    heap_free(fusion->dispatches);
    heap_free(fusion->sources);
    heap_free(fusion->fused_step_of);
    ARRAY_FREE(fusion->pending);
    *fusion = (struct fusion){.planning = fusion->planning};
}

/* Each variant does without the pass that the one before has in doubt. */
static grtError_t drop_doubted_passes(struct planning *planning, unsigned variant) {
    for (; variant > 0; variant--) {
        TRY(planning_run(planning, NULL));
        planning->info.passes &= ~planning_doubt(planning);
        planning_clear(planning);
    }
    return grtSuccess;
}

static void log_result(const struct fusion *fusion) {
    const struct planning *planning = &fusion->planning;
    struct text text = {0};
    text_printf(&text, "%u nodes, whose longest chain of dependences has %u, in %u waves and %zu packs\n",
                planning->info.order_count, planning->clustering.level_count, planning->clustering.wave_count,
                planning->packing.packs.count);
    explain_nodes(fusion, &text);
    log_lines(&text);
}

grtError_t fusion_build(struct fusion *fusion, unsigned variant, enum log_level log) {
    struct fusion_builder builder = {.fusion = fusion, .log = log, .builds_left = MAX_BUILDS};
    grtError_t error = drop_doubted_passes(&fusion->planning, variant);
    if (error == grtSuccess) error = attempt(&builder);
    for (int attempts = 1; error == grtSuccess && builder.should_retry && attempts < MAX_ATTEMPTS;
         attempts++) {
        builder.should_retry = false;
        fusion_discard_results(fusion);
        error = attempt(&builder);
    }
    if (task_should_stop(NULL)) return FAIL(grtErrorNotReady, "the result is no longer wanted");
    if (log >= LOG_DEBUG && error == grtSuccess)
        log_result(fusion);
    else if (log >= LOG_DEBUG)
        log_line("fusion: gave up: %s", error_cause());
    return error;
}
