/* The order in which a plan runs, cut into stages: stretches of one device's work, and the host steps
 * between them. */
#ifndef GRT_PLAN_SCHEDULE_H
#define GRT_PLAN_SCHEDULE_H

#include "plan/plan.h"

struct stage {
    bool is_segment;       /* holds only device work and steps that do nothing */
    struct device *device; /* NULL for host steps that belong to none */
    uint32_t first, count; /* in the order */
    uint32_t first_wait, wait_count;
};

struct schedule {
    uint32_t *order; /* of the plan's steps */
    ARRAY(struct stage) stages;
    ARRAY(uint32_t) waits; /* for each stage, the stages of other devices that it must follow */
    struct device *device; /* the first that has work; NULL if none has */
    bool spans_devices;
};

/* Makes as few segments as the edges allow, and otherwise keeps the plan's order. O(steps + edges). */
grtError_t schedule_build(const struct plan *plan, struct schedule *schedule);
/* Accepts one that is zeroed. */
void schedule_free(struct schedule *schedule);

/* Whether the step puts a command on a queue. */
static inline bool step_dispatches(const struct step *step) {
    enum op_kind kind = step->op->kind;
    return !step->disabled && step->op->device && (kind == OP_KERNEL || kind == OP_COPY || kind == OP_FILL);
}

#endif
