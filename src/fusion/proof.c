/* Checks an arrangement again after an update. */
#include "fusion/history.h"

/* Up to this many steps, comparing each with all is quicker than going through the whole plan. */
enum { FEW_STEPS = 16 };

static bool follows(const struct placement *later, uint32_t wave, uint32_t job, bool is_pointwise) {
    return wave < later->wave ||
           (wave == later->wave && job == later->job && (later->is_serial || is_pointwise));
}

static bool pair_holds(const struct arrangement *arrangement, const struct survey *survey, size_t a,
                       size_t b) {
    const struct access *one = &survey->accesses.at[a], *other = &survey->accesses.at[b];
    uint32_t first = survey->owners[a], second = survey->owners[b];
    uint32_t first_depth = survey->works[first].depth, second_depth = survey->works[second].depth;
    if (first_depth == second_depth || (!one->writes && !other->writes) ||
        other->extent.begin == other->extent.end)
        return true;
    const struct placement *earlier = &arrangement->of[first_depth < second_depth ? first : second];
    return follows(&arrangement->of[first_depth < second_depth ? second : first], earlier->wave, earlier->job,
                   same_pattern(&one->pattern, &other->pattern));
}

static bool step_holds(const struct arrangement *arrangement, const struct survey *survey,
                       const struct work *work) {
    for (size_t own = work->first_access; own < work->first_access + work->access_count; own++) {
        struct extent extent = survey->extents[own];
        for (size_t other = 0; other < survey->accesses.count && extent.begin < extent.end; other++)
            if (extents_overlap(extent, survey->extents[other]) &&
                !pair_holds(arrangement, survey, own, other))
                return false;
    }
    return true;
}

static bool all_hold(const struct arrangement *arrangement, const struct survey *survey,
                     struct history *history) {
    for (uint32_t begin = 0, end; begin < survey->order_count; begin = end) {
        end = end_of_depth(survey, begin);
        for (uint32_t i = begin; i < end; i++) {
            struct dependence dependence;
            history_ask(history, survey->order[i], &dependence);
            uint32_t job =
                dependence.job_count == 1 && !dependence.has_more_jobs ? dependence.jobs[0] : NO_NODE;
            if (!follows(&arrangement->of[survey->order[i]], dependence.wave, job, dependence.is_pointwise))
                return false;
        }
        for (uint32_t i = begin; i < end; i++)
            history_note(history, survey->order[i], 0);
    }
    return true;
}

bool arrangement_holds(const struct arrangement *arrangement, const struct survey *survey,
                       const uint32_t *steps, size_t count) {
    if (!arrangement->needs_proof) return true;
    if (steps && count <= FEW_STEPS) {
        for (size_t i = 0; i < count; i++)
            if (!step_holds(arrangement, survey, &survey->works[steps[i]])) return false;
        return true;
    }
    struct history history;
    bool holds = history_open(&history, survey, arrangement->of) == grtSuccess &&
                 all_hold(arrangement, survey, &history);
    history_close(&history);
    return holds;
}
