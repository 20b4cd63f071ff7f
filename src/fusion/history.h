/* Who last read and wrote each cell of memory, as steps are visited in order of depth. */
#ifndef GRT_FUSION_HISTORY_H
#define GRT_FUSION_HISTORY_H

#include "fusion/arrangement.h"
#include "fusion/cells.h"

enum { MAX_JOINED_JOBS = 16 };

/* What a step must follow. Only the latest wave matters: the others are over by then. */
struct dependence {
    uint32_t wave, level; /* 0 if it conflicts with nothing */
    uint32_t step;        /* one in that wave */
    uint32_t jobs[MAX_JOINED_JOBS], job_count;
    bool has_more_jobs;
    bool is_pointwise; /* in that wave, each work-item meets only itself */
    uint8_t crossing;  /* otherwise: 1 + an access that is to blame, or 0 */
};

struct history {
    const struct survey *survey;
    struct placement *placements; /* `job` may lead to another step with a `job`, and so on */
    struct cell_range *ranges;
    struct cell *cells;
};

grtError_t history_open(struct history *history, const struct survey *survey, struct placement *placements);
void history_close(struct history *history);
/* Ask for all the steps of one depth before noting any of them. */
void history_ask(const struct history *history, uint32_t step, struct dependence *dependence);
void history_note(struct history *history, uint32_t step, uint32_t level);

/* Follows merged jobs to the one that stands for them. */
uint32_t job_of(struct placement *placements, uint32_t step);
/* The end, in the survey's order, of the steps that are as deep as the one at `begin`. */
uint32_t end_of_depth(const struct survey *survey, uint32_t begin);

#endif
