/* Batch: packs the jobs of each wave into as few dispatches as programs and devices allow. */
#ifndef GRT_FUSION_PACKING_H
#define GRT_FUSION_PACKING_H

#include "fusion/arrangement.h"
#include "fusion/generate/entry.h"

enum { MAX_BUFFERS = 112 };

/* Distinct buffers, each named by an allocation in it. */
struct buffer_set {
    uint32_t count;
    struct allocation *of[MAX_BUFFERS];
};

/* What some steps ask of the one kernel that runs them. */
struct demands {
    uint64_t family;
    uint8_t kernel_count;
    struct facts *kernels[MAX_KERNELS];
    size_t source_bytes;
    size_t static_bytes, arena_bytes; /* of local memory, for one group */
    uint32_t least_block, most_block; /* of the collective kernels; 0 without any */
    bool has_ragged_block;            /* one is no multiple of a warp */
    bool needs_buffers;               /* some memory has no address */
    bool has_too_many_buffers;
    bool has_offsets; /* a global one */
    struct buffer_set buffers;
};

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

/* Adds a step that can fuse. Returns false, leaving the demands of no use, if one kernel cannot meet them. */
bool demands_add(struct demands *demands, const struct survey *survey, uint32_t step);
void demands_add_pointer(struct demands *demands, struct location pointer);
/* The place of the allocation's buffer, from 1, after adding it if there are fewer than `limit`. Else 0. */
uint32_t buffer_set_add(struct buffer_set *set, struct allocation *allocation, uint32_t limit);

uint32_t device_buffer_limit(const struct device *device);
/* Local memory for the kernels' own use. */
size_t device_local_budget(const struct device *device);
/* Of the call's __local arguments, each aligned. */
size_t call_arena_bytes(const struct kernel_call *call);

enum { WARP = 32, MAX_STAGED_BYTES = 16 << 10 };

#endif
