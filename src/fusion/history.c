#include "fusion/history.h"

/* Every step reads this cell, and one that conflicts with everything writes it. */
enum { CELL_OF_EVERYTHING = 0, REMEMBERED_JOBS = 4 };

#define MIXED UINT32_MAX

/* The readers, or the writers, of a cell in the latest wave that has any. */
struct users {
    uint32_t wave, level;
    uint32_t access; /* has the pattern of them all, unless MIXED */
    uint32_t count;  /* of jobs; beyond REMEMBERED_JOBS they are not listed */
    uint32_t steps[REMEMBERED_JOBS];
};

struct cell {
    struct users readers, writers;
};

uint32_t job_of(struct placement *placements, uint32_t step) {
    while (placements[step].job != step) {
        uint32_t next = placements[step].job;
        if (placements[next].job != next) placements[step].job = placements[next].job;
        step = next;
    }
    return step;
}

uint32_t end_of_depth(const struct survey *survey, uint32_t begin) {
    uint32_t end = begin + 1, depth = survey->works[survey->order[begin]].depth;
    while (end < survey->order_count && survey->works[survey->order[end]].depth == depth)
        end++;
    return end;
}

grtError_t history_open(struct history *history, const struct survey *survey, struct placement *placements) {
    *history =
        (struct history){survey, placements, NEW_ARRAY(struct cell_range, survey->accesses.count), NULL};
    size_t cell_count;
    if (!history->ranges) return FAIL_NO_MEMORY();
    TRY(cells_assign(survey->extents, survey->accesses.count, history->ranges, &cell_count));
    history->cells = NEW_ARRAY(struct cell, cell_count);
    return history->cells ? grtSuccess : FAIL_NO_MEMORY();
}

void history_close(struct history *history) {
    heap_free(history->ranges);
    heap_free(history->cells);
}

static bool share_pattern(const struct history *history, uint32_t a, uint32_t b) {
    const struct access *accesses = history->survey->accesses.at;
    return a != MIXED && b != MIXED && same_pattern(&accesses[a].pattern, &accesses[b].pattern);
}

static void depend_on(const struct history *history, const struct users *users, uint32_t access,
                      uint8_t blame, struct dependence *dependence) {
    if (users->level > dependence->level) dependence->level = users->level;
    if (!users->wave || users->wave < dependence->wave) return;
    if (users->wave > dependence->wave) {
        dependence->wave = users->wave;
        dependence->step = users->steps[0];
        dependence->job_count = dependence->crossing = 0;
        dependence->has_more_jobs = false;
        dependence->is_pointwise = true;
    }
    if (dependence->is_pointwise && !share_pattern(history, users->access, access)) {
        dependence->is_pointwise = false;
        dependence->crossing = blame;
        dependence->step = users->steps[0];
    }
    dependence->has_more_jobs |= users->count > REMEMBERED_JOBS;
    for (uint32_t i = 0; i < users->count && !dependence->has_more_jobs; i++) {
        uint32_t job = job_of(history->placements, users->steps[i]), at = 0;
        while (at < dependence->job_count && dependence->jobs[at] != job)
            at++;
        if (at == MAX_JOINED_JOBS)
            dependence->has_more_jobs = true;
        else if (at == dependence->job_count)
            dependence->jobs[dependence->job_count++] = job;
    }
}

void history_ask(const struct history *history, uint32_t step, struct dependence *dependence) {
    const struct work *work = &history->survey->works[step];
    const struct cell *everything = &history->cells[CELL_OF_EVERYTHING];
    *dependence = (struct dependence){0};
    depend_on(history, &everything->writers, MIXED, 0, dependence);
    if (work->reach == REACH_EVERYTHING) {
        depend_on(history, &everything->readers, MIXED, 0, dependence);
        return;
    }
    for (uint32_t i = 0, access = work->first_access; i < work->access_count; i++, access++) {
        for (uint32_t at = history->ranges[access].begin; at < history->ranges[access].end; at++) {
            depend_on(history, &history->cells[at].writers, access, (uint8_t)(i + 1), dependence);
            if (history->survey->accesses.at[access].writes)
                depend_on(history, &history->cells[at].readers, access, (uint8_t)(i + 1), dependence);
        }
    }
}

static void add_user(const struct history *history, struct users *users, uint32_t step, uint32_t access,
                     uint32_t level) {
    uint32_t wave = history->placements[step].wave;
    if (level > users->level) users->level = level;
    if (wave < users->wave) return;
    if (wave > users->wave) {
        *users = (struct users){wave, users->level, access, 1, {step}};
        return;
    }
    if (!share_pattern(history, users->access, access)) users->access = MIXED;
    if (users->count > REMEMBERED_JOBS) return;
    uint32_t job = job_of(history->placements, step), kept = 0;
    for (uint32_t i = 0; i < users->count; i++)
        if (job_of(history->placements, users->steps[i]) != job) users->steps[kept++] = users->steps[i];
    if (kept < REMEMBERED_JOBS) users->steps[kept] = step;
    users->count = kept + 1;
}

void history_note(struct history *history, uint32_t step, uint32_t level) {
    const struct work *work = &history->survey->works[step];
    struct cell *everything = &history->cells[CELL_OF_EVERYTHING];
    add_user(history, work->reach == REACH_EVERYTHING ? &everything->writers : &everything->readers, step,
             MIXED, level);
    for (uint32_t i = 0, access = work->first_access; i < work->access_count; i++, access++) {
        bool writes = history->survey->accesses.at[access].writes;
        for (uint32_t at = history->ranges[access].begin; at < history->ranges[access].end; at++)
            add_user(history, writes ? &history->cells[at].writers : &history->cells[at].readers, step,
                     access, level);
    }
}
