/* Batch: packs the jobs of each wave into as few dispatches as programs and devices allow. */
#ifndef GRT_FUSION_PACKING_H
#define GRT_FUSION_PACKING_H

#include "fusion/arrangement.h"
#include "fusion/demands.h"

/* Steps that become one step of the fused plan. They lie together in `members`, job by job. */
struct group {
    uint32_t first, count;
    struct dispatch *dispatch; /* NULL while the steps stay as they are */
    uint32_t fused_step;       /* the first that stands for them */
};

struct packing {
    ARRAY(struct group) groups; /* in the order in which they run */
    uint32_t *members;
    uint32_t *group_of, *position_of; /* by step */
};

/* A job that no one kernel can hold is cut into consecutive dispatches. O(steps). */
grtError_t packing_make(struct packing *packing, const struct survey *survey,
                        const struct arrangement *arrangement);
/* Leaves the dispatches to the caller. */
void packing_free(struct packing *packing);

#endif
