/* The table that a fused kernel reads: a task for each work-group, then a record for each node.
 * prelude.c declares the same layout in OpenCL C. */
#ifndef GRT_FUSION_GENERATE_TABLE_LAYOUT_H
#define GRT_FUSION_GENERATE_TABLE_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_ITEMS = 1 << 30, /* of a node; also the slice of a serial task */
    QUAD_BYTES = 16,     /* the unit of offsets and patches */
    MAX_RECORD_BYTES = 2048,
    PATCH_COUNT = 16,
    BUFFER_INDEX_SHIFT = 56, /* where buffers are arguments, a pointer is an index from 1 and an offset */
    MAX_SPLIT_BLOCK = 1024,  /* work-items in a group that one thread plays */
    LOCAL_ALIGNMENT = 128,
};

/* Runs `count` records in turn over slice `part` of their work-items, then over every `parts`th after it. */
struct table_task {
    uint32_t first, count;
    uint32_t part_and_parts; /* the low and the high half */
    uint32_t slice;
};

/* Starts a record. The kernel's arguments follow. */
struct table_launch {
    uint32_t form;
    uint32_t items; /* counted through the rows, up to the last that has an effect */
    uint32_t width, offset_x, height, offset_y, depth, offset_z;
    uint32_t block[3], block_items;
    uint32_t dims, live_width;
    uint32_t teams, arena_bytes; /* groups that run side by side, and the __local arguments of each */
    /* The interior, only where one thread plays a group. */
    int32_t low[3], high[3];
};

static inline size_t launch_bytes(bool one_thread) {
    return one_thread ? sizeof(struct table_launch) : offsetof(struct table_launch, low);
}

/* The room that a __local argument takes. */
static inline size_t local_aligned(size_t bytes) {
    return ((bytes < INT32_MAX ? bytes : INT32_MAX) + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT *
           LOCAL_ALIGNMENT;
}

#endif
