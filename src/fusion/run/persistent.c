/* A persistent dispatch: one work-group for each compute unit, among which each wave's jobs are divided. */
#include "fusion/plan/cost.h"
#include "fusion/run/dispatch.h"

enum {
    MAX_GROUPS_PER_UNIT = 4, /* each may have all of a work-group's local memory */
    MAX_GROUPS = 4096,
    FEW_ITEMS = 128,       /* are not worth another work-group's arrival */
    FEW_OPERATIONS = 8192, /* likewise */
};

static size_t end_of_wave(const struct dispatch *dispatch, size_t begin) {
    size_t end = begin + 1;
    while (end < dispatch->jobs.count && dispatch->jobs.at[end].wave == dispatch->jobs.at[begin].wave)
        end++;
    return end;
}

/* The most work-items that one compute unit gets in any wave. */
static uint32_t items_at_once(const struct dispatch *dispatch) {
    uint64_t most = 1;
    for (size_t begin = 0, end; begin < dispatch->jobs.count; begin = end) {
        uint64_t spread = 0;
        end = end_of_wave(dispatch, begin);
        for (const struct job *job = dispatch->jobs.at + begin; job < dispatch->jobs.at + end; job++) {
            uint32_t items = job_most_items(dispatch, job);
            if (job->kind != JOB_SERIAL)
                spread += items;
            else if (items > most)
                most = items;
        }
        if (spread / compute_units(dispatch->info) > most) most = spread / compute_units(dispatch->info);
    }
    return most < MAX_ITEMS ? (uint32_t)most : MAX_ITEMS;
}

/* A forced plan has more groups than the device holds, so that some come too late for the census. */
static uint32_t groups_to_launch(const struct dispatch *dispatch, uint32_t items) {
    uint32_t width = dispatch->shape.width, units = compute_units(dispatch->info);
    uint32_t each = dispatch->shape.one_thread ? 1 : (items < GPU_GROUP ? items : GPU_GROUP) / width;
    if (each > MAX_GROUPS_PER_UNIT) each = MAX_GROUPS_PER_UNIT;
    uint32_t groups = dispatch->info->is_forced ? 2 * units + 1 : units * (each ? each : 1);
    return groups < MAX_GROUPS ? groups : MAX_GROUPS;
}

/* Never 0, so that a wave can be divided in proportion to it. */
static float job_weight(const struct dispatch *dispatch, const struct job *job) {
    return 1 + job_time(dispatch, job);
}

static uint32_t least_slice(const struct dispatch *dispatch, const struct job *job) {
    const struct node_info *first = member_info(dispatch, job->first);
    uint32_t slice = FEW_ITEMS;
    if (dispatch->info->is_forced || first->summary->is_collective) return 1;
    while (!first->footprint.is_guess && 2 * slice <= dispatch->shape.width &&
           (float)slice * first->footprint.operations < FEW_OPERATIONS)
        slice *= 2;
    return slice;
}

/* Each job gets groups in proportion to its time. Returns how many the wave uses. */
static uint32_t divide_wave(struct dispatch *dispatch, struct job *begin, struct job *end, uint32_t groups) {
    float time = 0;
    uint32_t next = 0, spare = groups;
    for (struct job *job = begin; job < end; job++) {
        if (job->kind != JOB_SERIAL)
            time += job_weight(dispatch, job);
        else if (spare > 1)
            spare--;
    }
    for (struct job *job = begin; job < end; job++) {
        job->slice = MAX_ITEMS;
        if (job->kind != JOB_SERIAL) {
            uint32_t share = (uint32_t)((float)spare * (job_weight(dispatch, job) / time) + 0.01F);
            job->slice = job_slice(dispatch, job, share ? share : 1);
            if (job->slice < least_slice(dispatch, job)) job->slice = least_slice(dispatch, job);
        }
        job->first_group = (uint16_t)(next % groups);
        next += (job_most_items(dispatch, job) - 1) / job->slice + 1;
    }
    for (struct job *job = begin; job < end; job++)
        job->wave_groups = (uint16_t)(next < groups ? next : groups);
    return begin->wave_groups;
}

static grtError_t prepare(struct dispatch *dispatch, const struct resources *resources) {
    uint32_t items = items_at_once(dispatch), used = 1;
    shape_choose_group(dispatch, resources, items, dispatch->count);
    shape_spend_registers(dispatch);
    dispatch->shape.waits = true;
    uint32_t groups = groups_to_launch(dispatch, items);
    for (size_t begin = 0, end; begin < dispatch->jobs.count; begin = end) {
        end = end_of_wave(dispatch, begin);
        uint32_t busy = divide_wave(dispatch, dispatch->jobs.at + begin, dispatch->jobs.at + end, groups);
        if (busy > used) used = busy;
    }
    TRY(dispatch_create_table(dispatch, COUNTERS_END));
    struct table_task task = {.first = dispatch->places[0], .count = dispatch->count};
    dispatch_write(dispatch, 0, &task, sizeof task);
    return dispatch_add_launch(dispatch, 0, used);
}

static void write_trailer(const struct dispatch *dispatch, uint32_t member, void *trailer) {
    const struct job *job = &dispatch->jobs.at[dispatch->job_of[member]];
    const struct node_info *node = member_info(dispatch, member);
    bool is_last = member + 1 == dispatch->count;
    struct table_turn turn = {
        .slice = job->slice,
        .parts = member_is_disabled(dispatch, member) ? 0 : (node->items + job->slice - 1) / job->slice,
        .first_group = job->first_group,
        .groups = job->wave_groups};
    if (member == job->first && (member ? job[-1].wave != job->wave : dispatch->shape.loops))
        turn.flags |= TURN_OPENS_WAVE;
    if (member + 1 == job->first + job->count && (is_last ? dispatch->shape.loops : job[1].wave != job->wave))
        turn.flags |= TURN_CLOSES_WAVE;
    /* The next kernel with barriers may divide the lanes and the local memory differently. */
    if (job->kind == JOB_SERIAL || node->summary->is_collective) turn.flags |= TURN_ENDS_WITH_BARRIER;
    memcpy(trailer, &turn, sizeof turn);
}

const struct dispatch_kind persistent_dispatch = {.name = "Persistent",
                                                  .trailer_bytes = sizeof(struct table_turn),
                                                  .prepare = prepare,
                                                  .write_trailer = write_trailer};
