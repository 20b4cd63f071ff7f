#include "fusion/packing.h"

enum {
    MAX_OPEN = 8,               /* dispatches of a wave that still take jobs */
    LAUNCHES_IN_LONG_NODE = 512 /* one this long gains nothing from sharing a dispatch */
};

struct open_dispatch {
    uint32_t group;
    struct demands demands;
};

struct packer {
    const struct survey *survey;
    const struct arrangement *arrangement;
    struct packing *packing;
    uint32_t *next; /* by step: the next of its job, or NO_NODE */
    struct open_dispatch open[MAX_OPEN];
    size_t opened; /* in this wave */
    struct demands trial;
};

static void assign(struct packer *packer, uint32_t step, uint32_t group) {
    packer->packing->group_of[step] = group;
    packer->packing->position_of[step] = packer->packing->groups.at[group].count++;
}

static uint32_t add_group(struct packer *packer) {
    packer->packing->groups.at[packer->packing->groups.count] = (struct group){0};
    return (uint32_t)packer->packing->groups.count++;
}

/* Adds as much of a job to the demands as fits, and returns the first step that does not. */
static uint32_t fit(struct packer *packer, struct demands *demands, uint32_t step, uint32_t end) {
    while (step != end && demands_add(demands, packer->survey, step))
        step = packer->next[step];
    return step;
}

static bool join_open_dispatch(struct packer *packer, uint32_t first) {
    for (size_t i = 0; i < packer->opened && i < MAX_OPEN; i++) {
        struct open_dispatch *open = &packer->open[i];
        packer->trial = open->demands;
        if (fit(packer, &packer->trial, first, NO_NODE) != NO_NODE) continue;
        open->demands = packer->trial;
        for (uint32_t step = first; step != NO_NODE; step = packer->next[step])
            assign(packer, step, open->group);
        return true;
    }
    return false;
}

static void pack_job(struct packer *packer, uint32_t step) {
    const struct work *work = &packer->survey->works[step];
    bool is_long = work->time - work->serial_loss > LAUNCHES_IN_LONG_NODE * packer->survey->launch_time ||
                   (float)work->items * work->footprint.operations > 1e8F;
    if (work->obstacle || (is_long && packer->next[step] == NO_NODE)) {
        assign(packer, step, add_group(packer));
        return;
    }
    if (join_open_dispatch(packer, step)) return;
    while (step != NO_NODE) {
        uint32_t group = add_group(packer);
        packer->trial = (struct demands){0};
        uint32_t end = fit(packer, &packer->trial, step, NO_NODE);
        if (end == NO_NODE)
            packer->open[packer->opened++ % MAX_OPEN] = (struct open_dispatch){group, packer->trial};
        if (end == step) end = packer->next[step];
        for (; step != end; step = packer->next[step])
            assign(packer, step, group);
    }
}

/* Lists the first steps of the jobs by wave, and chains each job's steps by depth. Returns the number of
 * jobs. */
static size_t list_jobs(struct packer *packer, uint32_t *firsts, uint32_t *lasts, uint32_t *wave_starts) {
    const struct survey *survey = packer->survey;
    const struct placement *placements = packer->arrangement->of;
    for (uint32_t i = 0; i < survey->order_count; i++) {
        uint32_t step = survey->order[i];
        lasts[step] = packer->next[step] = NO_NODE;
        wave_starts[placements[step].wave + 1] += placements[step].job == step;
    }
    for (uint32_t wave = 1; wave <= packer->arrangement->wave_count + 1; wave++)
        wave_starts[wave] += wave_starts[wave - 1];
    for (uint32_t i = 0; i < survey->order_count; i++) {
        uint32_t step = survey->order[i], *last = &lasts[placements[step].job];
        *(*last == NO_NODE ? &firsts[wave_starts[placements[step].wave]++] : &packer->next[*last]) = step;
        *last = step;
    }
    return wave_starts[packer->arrangement->wave_count + 1];
}

static void pack_all(struct packer *packer, const uint32_t *firsts, size_t job_count) {
    struct packing *packing = packer->packing;
    for (size_t i = 0; i < job_count; i++) {
        if (i && packer->arrangement->of[firsts[i]].wave != packer->arrangement->of[firsts[i - 1]].wave)
            packer->opened = 0;
        pack_job(packer, firsts[i]);
    }
    for (size_t i = 1; i < packing->groups.count; i++)
        packing->groups.at[i].first = packing->groups.at[i - 1].first + packing->groups.at[i - 1].count;
    for (uint32_t i = 0; i < packer->survey->order_count; i++) {
        uint32_t step = packer->survey->order[i];
        packing->position_of[step] += packing->groups.at[packing->group_of[step]].first;
        packing->members[packing->position_of[step]] = step;
    }
}

grtError_t packing_make(struct packing *packing, const struct survey *survey,
                        const struct arrangement *arrangement) {
    size_t count = survey->plan->count;
    *packing = (struct packing){.members = NEW_ARRAY(uint32_t, count),
                                .group_of = NEW_ARRAY(uint32_t, count),
                                .position_of = NEW_ARRAY(uint32_t, count)};
    struct packer *packer = NEW(struct packer);
    uint32_t *scratch = NEW_ARRAY(uint32_t, 4 * count + 2);
    bool has_memory = packing->members && packing->group_of && packing->position_of && packer && scratch &&
                      ARRAY_RESERVE(packing->groups, count);
    if (has_memory) {
        *packer = (struct packer){
            .survey = survey, .arrangement = arrangement, .packing = packing, .next = scratch};
        uint32_t *firsts = scratch + count;
        pack_all(packer, firsts, list_jobs(packer, firsts, scratch + 2 * count, scratch + 3 * count));
    }
    heap_free(packer);
    heap_free(scratch);
    return has_memory ? grtSuccess : FAIL_NO_MEMORY();
}

void packing_free(struct packing *packing) {
    ARRAY_FREE(packing->groups);
    heap_free(packing->members);
    heap_free(packing->group_of);
    heap_free(packing->position_of);
    *packing = (struct packing){0};
}
