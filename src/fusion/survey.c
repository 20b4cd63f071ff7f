#include "fusion/survey.h"

#include "fusion/generate/table_layout.h"

/* Nanoseconds. These only choose what to try: a plan that might lose is timed against the unfused one. */
static const float cpu_launch = 8000, cpu_node = 30, cpu_operation = 0.15F, cpu_vector_operation = 0.03F;
static const float gpu_launch = 5000, gpu_pass = 250, gpu_operation_latency = 2, gpu_operation = 0.006F;
enum { GPU_GROUP = 1024, DRIVERS_BLOCK = 64 };

static const char *range_obstacle(const struct survey *survey, const struct facts *facts,
                                  const struct ndrange *range) {
    uint64_t items = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!range->global[axis] || range->global[axis] >= MAX_ITEMS || range->offset[axis] >= MAX_ITEMS ||
            (items *= range->global[axis]) >= MAX_ITEMS)
            return "has too large a grid";
        if (facts->needs_block && (!range->local[axis] || range->global[axis] % range->local[axis]))
            return "depends on a block size that the driver chooses, or that does not divide its grid";
    }
    size_t block = range->local[0] * range->local[1] * range->local[2];
    return facts->is_collective && survey->one_thread && block > MAX_SPLIT_BLOCK ? "has too large a block"
                                                                                 : NULL;
}

static bool has_foreign_pointer(const struct facts *facts, const struct kernel_call *call) {
    for (size_t i = 0; i < facts->map.pointer_count; i++) {
        struct location pointer = call_pointer(call, facts->map.pointers[i]);
        if (pointer.allocation ? !pointer.allocation->buffer : pointer.address != NULL) return true;
    }
    return false;
}

static void estimate(const struct survey *survey, struct work *work, const struct ndrange *range) {
    const int32_t *live = work->footprint.live;
    size_t block = range->local[0] * range->local[1] * range->local[2];
    size_t items = range->global[0] * range->global[1] * range->global[2];
    if (!work->facts->is_collective)
        items = live[0]
                    ? ((size_t)(live[2] - 1) * range->global[1] + (size_t)live[1] - 1) * range->global[0] +
                          (size_t)live[0]
                    : 0;
    work->items = (uint32_t)items;
    work->block_items = block ? (uint32_t)block : DRIVERS_BLOCK;

    float operations = work->footprint.operations, total = operations * (float)items;
    uint32_t at_once = survey->one_thread ? work->block_items : GPU_GROUP;
    uint32_t ways = items > at_once ? (work->items - 1) / at_once + 1 : 1;
    if (survey->one_thread)
        work->time = cpu_node + total * (work->facts->is_vectorised ? cpu_vector_operation : cpu_operation);
    else
        work->time = (float)ways * (gpu_pass + operations * gpu_operation_latency) + total * gpu_operation;
    if (survey->one_thread && ways > survey->device->compute_units) ways = survey->device->compute_units;
    work->serial_loss = work->time - work->time / (float)(ways ? ways : 1);
}

static bool fills_vectors(const struct work *work, const struct ndrange *range) {
    const struct box *interior = &work->footprint.interior;
    uint32_t width = work->facts->sum_width;
    return range->local[0] && range->local[0] % width == 0 &&
           (work->facts->has_barrier ||
            (interior->high[0] && (uint32_t)(interior->low[0] | interior->high[0]) % width == 0));
}

static void look_at_call(const struct survey *survey, struct work *work, const struct kernel_call *call,
                         struct access *accesses) {
    const struct facts *facts = work->facts;
    work->obstacle = facts->is_opaque ? facts->reason : range_obstacle(survey, facts, &call->range);
    if (!work->obstacle && has_foreign_pointer(facts, call))
        work->obstacle = "is given memory that is not the device's";
    if (work->obstacle) return;
    footprint_evaluate(survey->memo, &facts->map, call, &work->footprint, accesses);
    estimate(survey, work, &call->range);
    if (!facts->map.is_wild) work->reach = REACH_ACCESSES;
    if (facts->sum_width && !fills_vectors(work, &call->range))
        work->obstacle = "adds up floats in a loop, which this driver reorders where the block or a bounds "
                         "check leaves part of a vector";
    if (facts->reason[0]) work->obstacle = facts->reason;
    if (facts->is_rejected) work->obstacle = "did not compile as part of another kernel";
    for (size_t i = 0; facts->is_collective && i < work->access_count; i++)
        accesses[i].pattern = (struct pattern){0};
}

static void look_at_transfer(struct work *work, const struct op *op, struct access *accesses) {
    work->reach = REACH_ACCESSES;
    work->obstacle =
        op_is_device_work(op) ? "is large, or overlaps itself" : "involves the host or another device";
    for (size_t i = 0; i < work->access_count; i++) {
        uint64_t begin = location_identity(op_location(op, i));
        accesses[i] = (struct access){
            .extent = {begin, begin + transfer_span(op, i == 0)}, .reads = i != 0, .writes = i == 0};
    }
}

/* The work has its facts and its number of accesses. */
static void look_at(const struct survey *survey, struct work *work, const struct op *op,
                    struct access *accesses) {
    struct transfer_call transfer;
    bool is_transfer = op->kind == OP_COPY || op->kind == OP_FILL;
    work->reach = op_does_nothing(op) ? REACH_NOTHING : REACH_EVERYTHING;
    work->obstacle =
        op->kind == OP_KERNEL ? "has no source, or arguments that were not seen" : "is no work for a kernel";
    if (work->access_count) memset(accesses, 0, work->access_count * sizeof *accesses);
    if (is_transfer && work->facts && transfer_describe(op, work->facts, &transfer))
        look_at_call(survey, work, &transfer.call, accesses);
    else if (is_transfer)
        look_at_transfer(work, op, accesses);
    else if (work->facts)
        look_at_call(survey, work, &op->kernel, accesses);
}

static const struct function *function_of(const struct op *op) {
    return op->kind == OP_KERNEL && op->kernel.arguments ? op->kernel.function : NULL;
}

static grtError_t find_facts(struct survey *survey, uint32_t index) {
    const struct op *op = survey->plan->steps[index].op;
    struct work *work = &survey->works[index];
    const struct function *function = function_of(op);
    if (op->kind == OP_COPY || op->kind == OP_FILL) {
        work->access_count = (uint32_t)op_location_count(op);
        return op->device == survey->device ? transfers_find(&survey->transfers, op, &work->facts)
                                            : grtSuccess;
    }
    if (!function || op->device != survey->device) return grtSuccess;
    if (index && work[-1].facts && work[-1].facts->function == function)
        work->facts = work[-1].facts;
    else
        TRY(facts_of(function, &work->facts));
    work->access_count = work->facts->is_opaque ? 0 : work->facts->map.pointer_count;
    return grtSuccess;
}

static grtError_t order_by_depth(struct survey *survey) {
    const struct plan *plan = survey->plan;
    uint32_t *next = NEW_ARRAY(uint32_t, (size_t)plan->count + 2);
    survey->order = NEW_ARRAY(uint32_t, plan->count);
    if (!next || !survey->order) {
        heap_free(next);
        return FAIL_NO_MEMORY();
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        struct work *work = &survey->works[i];
        size_t count;
        const uint32_t *preds = plan_preds(plan, i, &count);
        for (size_t p = 0; p < count; p++)
            if (survey->works[preds[p]].depth > work->depth) work->depth = survey->works[preds[p]].depth;
        if (work->reach != REACH_NOTHING) next[++work->depth + 1]++;
    }
    for (uint32_t depth = 1; depth <= plan->count + 1; depth++)
        next[depth] += next[depth - 1];
    survey->order_count = next[plan->count + 1];
    for (uint32_t i = 0; i < plan->count; i++)
        if (survey->works[i].reach != REACH_NOTHING) survey->order[next[survey->works[i].depth]++] = i;
    heap_free(next);
    return grtSuccess;
}

grtError_t survey_take(struct survey *survey) {
    const struct plan *plan = survey->plan;
    survey->one_thread = device_prefers_one_thread(survey->device);
    survey->launch_time = survey->one_thread ? cpu_launch : gpu_launch;
    survey->works = NEW_ARRAY(struct work, plan->count);
    survey->memo = NEW(struct footprint_memo);
    if (!survey->works || !survey->memo) return FAIL_NO_MEMORY();
    size_t total = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        TRY(find_facts(survey, i));
        survey->works[i].first_access = (uint32_t)total;
        total += survey->works[i].access_count;
    }
    survey->extents = NEW_ARRAY(struct extent, total);
    survey->owners = NEW_ARRAY(uint32_t, total);
    if (!survey->extents || !survey->owners || !ARRAY_RESERVE(survey->accesses, total + 1))
        return FAIL_NO_MEMORY();
    for (uint32_t i = 0; i < plan->count; i++) {
        struct work *work = &survey->works[i];
        look_at(survey, work, plan->steps[i].op, survey->accesses.at + work->first_access);
        work->planned_time = work->time;
        for (; survey->accesses.count < work->first_access + work->access_count; survey->accesses.count++) {
            survey->extents[survey->accesses.count] = survey->accesses.at[survey->accesses.count].extent;
            survey->owners[survey->accesses.count] = i;
        }
    }
    return order_by_depth(survey);
}

void survey_free(struct survey *survey) {
    heap_free(survey->works);
    heap_free(survey->memo);
    ARRAY_FREE(survey->accesses);
    heap_free(survey->extents);
    heap_free(survey->owners);
    heap_free(survey->order);
    transfers_free(&survey->transfers);
    *survey = (struct survey){.plan = survey->plan, .device = survey->device};
}

static bool same_access(const struct access *a, const struct access *b) {
    return a->extent.begin == b->extent.begin && a->extent.end == b->extent.end && a->reads == b->reads &&
           a->writes == b->writes &&
           (same_pattern(&a->pattern, &b->pattern) || (!a->pattern.step[0] && !b->pattern.step[0]));
}

enum change survey_replace(struct survey *survey, uint32_t index, struct step step) {
    struct work *work = &survey->works[index];
    const struct op *old = survey->plan->steps[index].op;
    if (function_of(step.op) != function_of(old) || step.op->device != old->device) return CHANGE_NATURE;
    bool was_switched = survey->plan->steps[index].disabled != step.disabled;
    plan_replace(survey->plan, index, step);
    if (step.op == old) return CHANGE_RANGE;

    struct access accesses[MAX_POINTERS];
    bool could_fuse = !work->obstacle;
    enum reach reach = work->reach;
    struct box interior = work->footprint.interior;
    uint32_t items = work->items;
    look_at(survey, work, step.op, accesses);
    if (work->reach != reach || (could_fuse && work->obstacle)) return CHANGE_NATURE;
    bool same_range = !was_switched && items == work->items &&
                      memcmp(&interior, &work->footprint.interior, sizeof interior) == 0;
    enum change change = same_range ? CHANGE_VALUES : CHANGE_RANGE;
    for (uint32_t i = 0, at = work->first_access; i < work->access_count; i++, at++) {
        if (same_access(&survey->accesses.at[at], &accesses[i])) continue;
        survey->accesses.at[at] = accesses[i];
        survey->extents[at] = accesses[i].extent;
        change = CHANGE_ACCESSES;
    }
    return change;
}

const struct kernel_call *survey_call(const struct survey *survey, uint32_t index,
                                      struct transfer_call *room) {
    const struct op *op = survey->plan->steps[index].op;
    if (op->kind == OP_KERNEL) return &op->kernel;
    transfer_describe(op, survey->works[index].facts, room);
    return &room->call;
}
