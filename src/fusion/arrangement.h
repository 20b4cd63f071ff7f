/* The passes. They give each step a job, and each job a wave.
 *
 * Waves run one after another. The jobs of a wave are independent, and Batch puts them in one dispatch. The
 * steps of a job run in order of depth: all in one work-group (Serial), or each work-item through all of them
 * (Pointwise). Relax is in what is asked of this: only that two steps which conflict, and differ in depth,
 * run in that order. Two steps that a path joins differ in depth. */
#ifndef GRT_FUSION_ARRANGEMENT_H
#define GRT_FUSION_ARRANGEMENT_H

#include "fusion/survey.h"

/* Why a step is not in the job of one that it must follow. */
enum parting {
    PARTING_NONE,
    PARTING_UNFUSABLE, /* one of the two */
    PARTING_FAMILY,
    PARTING_TOO_MANY,
    PARTING_TOO_LARGE,
};

struct placement {
    uint32_t wave; /* from 1; 0 for a step that reaches nothing */
    uint32_t job;  /* one of its steps */
    bool is_serial;

    /* For explanations. */
    uint8_t parting;
    uint8_t crossing; /* 1 + the access that keeps it from being pointwise after `after`, or 0 */
    uint32_t after;
};

struct arrangement {
    struct placement *of; /* by step */
    uint32_t wave_count;
    uint32_t level_count; /* the longest chain of conflicts */
    bool needs_proof;     /* it holds only because of what the steps touch */
};

/* `as_one` asks for a single serial job, if all steps can fuse and are small enough for a loop on the device.
 * Near linear in steps, edges and accesses. */
grtError_t arrangement_make(struct arrangement *arrangement, const struct survey *survey, bool as_one);
void arrangement_free(struct arrangement *arrangement);

/* Whether the arrangement still holds after the accesses of these steps changed; NULL stands for any. False
 * too when memory runs out. */
bool arrangement_holds(const struct arrangement *arrangement, const struct survey *survey,
                       const uint32_t *steps, size_t count);

#endif
