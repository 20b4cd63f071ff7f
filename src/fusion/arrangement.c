#include "fusion/history.h"

enum {
    MAX_CREDIT = 3,       /* launches that a serial job may have saved up for a larger node */
    LOOP_CREDIT = 8,      /* launches that the host's test of a loop's condition is worth */
    MAX_SIDE_BY_SIDE = 64 /* steps of one level in a pointwise job: beyond that, Batch does better */
};

/* Kept at the step that stands for the job. */
struct job {
    uint64_t family;
    float time;
    float credit; /* what running as one work-group has gained; negative if it would lose */
    uint32_t level, steps_at_level;
    bool can_fuse, is_serial;
};

struct arranger {
    const struct survey *survey;
    struct placement *placements;
    struct job *jobs;
    uint32_t *levels;
};

static struct job job_for(const struct survey *survey, const struct work *work, uint32_t level) {
    if (work->obstacle) return (struct job){.level = level};
    return (struct job){.family = work->facts->family,
                        .time = work->time,
                        .credit = MAX_CREDIT * survey->launch_time - work->serial_loss,
                        .level = level,
                        .steps_at_level = 1,
                        .can_fuse = true};
}

/* What running something after its neighbours costs, where it could have run beside them. */
static float queueing_loss(const struct survey *survey, float time) {
    cl_uint units = survey->device->compute_units;
    return survey->one_thread && units ? time - time / (float)units : time;
}

static void absorb(const struct survey *survey, struct job *job, const struct job *other) {
    float shorter = other->time < job->time ? other->time : job->time;
    job->credit =
        (other->credit < job->credit ? other->credit : job->credit) - queueing_loss(survey, shorter);
    job->time += other->time;
    job->is_serial |= other->is_serial;
    job->can_fuse &= other->can_fuse;
    if (other->family) job->family = other->family;
    if (other->level > job->level) job->level = other->level;
}

static void append(const struct survey *survey, struct job *job, const struct work *work, uint32_t level) {
    float most = MAX_CREDIT * survey->launch_time;
    if (level <= job->level) {
        job->credit -= queueing_loss(survey, work->time);
        job->steps_at_level++;
    } else {
        /* A job that has once been too large stays so: a later launch could part it more cheaply. */
        if (job->credit >= 0) job->credit += survey->launch_time - work->serial_loss;
        job->steps_at_level = 1;
        job->level = level;
    }
    if (job->credit > most) job->credit = most;
    job->time += work->time;
    if (work->facts->family) job->family = work->facts->family;
}

/* Works out the job that the step would make with those it depends on. */
static enum parting try_joining(const struct arranger *arranger, uint32_t step,
                                const struct dependence *dependence, struct job *joined) {
    const struct work *work = &arranger->survey->works[step];
    if (work->obstacle) return PARTING_UNFUSABLE;
    if (dependence->has_more_jobs) return PARTING_TOO_MANY;
    *joined = arranger->jobs[dependence->jobs[0]];
    for (uint32_t i = 1; i < dependence->job_count; i++) {
        const struct job *other = &arranger->jobs[dependence->jobs[i]];
        if (!families_mix(joined->family, other->family)) return PARTING_FAMILY;
        absorb(arranger->survey, joined, other);
    }
    if (!joined->can_fuse) return PARTING_UNFUSABLE;
    if (!families_mix(joined->family, work->facts->family)) return PARTING_FAMILY;
    append(arranger->survey, joined, work, dependence->level + 1);
    joined->is_serial |= !dependence->is_pointwise;
    if (joined->is_serial) return joined->credit < 0 ? PARTING_TOO_LARGE : PARTING_NONE;
    return joined->steps_at_level > MAX_SIDE_BY_SIDE ? PARTING_TOO_MANY : PARTING_NONE;
}

static void place(struct arranger *arranger, uint32_t step, const struct dependence *dependence) {
    struct placement *placement = &arranger->placements[step];
    struct job joined;
    enum parting parting = dependence->wave ? try_joining(arranger, step, dependence, &joined) : PARTING_NONE;
    arranger->levels[step] = dependence->level + 1;
    if (!dependence->wave || parting != PARTING_NONE) {
        *placement = (struct placement){
            dependence->wave + 1, step, false, (uint8_t)parting, dependence->crossing, dependence->step};
        arranger->jobs[step] =
            job_for(arranger->survey, &arranger->survey->works[step], dependence->level + 1);
        return;
    }
    uint32_t job = dependence->jobs[0];
    for (uint32_t i = 1; i < dependence->job_count; i++)
        arranger->placements[dependence->jobs[i]].job = job;
    *placement = (struct placement){.wave = dependence->wave, .job = job};
    arranger->jobs[job] = joined;
}

static void place_all(struct arranger *arranger, struct history *history, struct arrangement *arrangement) {
    const struct survey *survey = arranger->survey;
    for (uint32_t begin = 0, end; begin < survey->order_count; begin = end) {
        end = end_of_depth(survey, begin);
        for (uint32_t i = begin; i < end; i++) {
            struct dependence dependence;
            history_ask(history, survey->order[i], &dependence);
            place(arranger, survey->order[i], &dependence);
        }
        for (uint32_t i = begin; i < end; i++)
            history_note(history, survey->order[i], arranger->levels[survey->order[i]]);
    }
    for (uint32_t i = 0; i < survey->order_count; i++) {
        uint32_t step = survey->order[i];
        struct placement *placement = &arrangement->of[step];
        placement->job = job_of(arrangement->of, step);
        placement->is_serial = arranger->jobs[placement->job].is_serial;
        if (placement->wave > arrangement->wave_count) arrangement->wave_count = placement->wave;
        if (arranger->levels[step] > arrangement->level_count)
            arrangement->level_count = arranger->levels[step];
    }
}

static bool place_as_one(struct arrangement *arrangement, const struct survey *survey) {
    uint64_t family = 0;
    uint32_t depth = 0;
    float credit = LOOP_CREDIT * survey->launch_time;
    for (uint32_t i = 0; i < survey->order_count; i++) {
        const struct work *work = &survey->works[survey->order[i]];
        if (work->obstacle || !families_mix(family, work->facts->family)) return false;
        if (work->facts->family) family = work->facts->family;
        credit += work->depth > depth ? survey->launch_time - work->serial_loss
                                      : -queueing_loss(survey, work->time);
        depth = work->depth;
    }
    if (credit < 0) return false;
    for (uint32_t i = 0; i < survey->order_count; i++)
        arrangement->of[survey->order[i]] =
            (struct placement){.wave = 1, .job = survey->order[0], .is_serial = true};
    arrangement->wave_count = 1;
    arrangement->level_count = depth;
    return true;
}

/* The latest wave among a step and its ancestors, and the job there if it is a single serial one. */
struct frontier {
    uint32_t wave, serial_job;
};

/* An arrangement that keeps every edge holds whatever the steps touch, and updates need no check. */
static bool keeps_every_edge(const struct arrangement *arrangement, const struct plan *plan,
                             struct frontier *frontiers) {
    for (uint32_t step = 0; step < plan->count; step++) {
        const struct placement *placement = &arrangement->of[step];
        struct frontier before = {0};
        size_t count;
        const uint32_t *preds = plan_preds(plan, step, &count);
        for (size_t i = 0; i < count; i++) {
            struct frontier other = frontiers[preds[i]];
            if (other.wave > before.wave) before = other;
            if (other.wave == before.wave && other.serial_job != before.serial_job)
                before.serial_job = NO_NODE;
        }
        struct frontier own = {placement->wave, placement->is_serial ? placement->job : NO_NODE};
        frontiers[step] = own.wave ? own : before;
        if (own.wave && own.wave <= before.wave &&
            (own.wave < before.wave || own.serial_job == NO_NODE || own.serial_job != before.serial_job))
            return false;
    }
    return true;
}

grtError_t arrangement_make(struct arrangement *arrangement, const struct survey *survey, bool as_one) {
    uint32_t count = survey->plan->count;
    *arrangement = (struct arrangement){.of = NEW_ARRAY(struct placement, count)};
    if (!arrangement->of) return FAIL_NO_MEMORY();
    if (as_one && place_as_one(arrangement, survey)) return grtSuccess;

    struct arranger arranger = {survey, arrangement->of, NEW_ARRAY(struct job, count),
                                NEW_ARRAY(uint32_t, count)};
    struct frontier *frontiers = NEW_ARRAY(struct frontier, count);
    struct history history;
    grtError_t error = history_open(&history, survey, arrangement->of);
    if (!arranger.jobs || !arranger.levels || !frontiers) error = FAIL_NO_MEMORY();
    if (error == grtSuccess) {
        place_all(&arranger, &history, arrangement);
        arrangement->needs_proof = !keeps_every_edge(arrangement, survey->plan, frontiers);
    }
    history_close(&history);
    heap_free(frontiers);
    heap_free(arranger.jobs);
    heap_free(arranger.levels);
    return error;
}

void arrangement_free(struct arrangement *arrangement) {
    heap_free(arrangement->of);
    *arrangement = (struct arrangement){0};
}
