/* The table that a fused kernel reads. The host includes this file and every generated program starts with
 * it, so it is both C and OpenCL C, and includes nothing. table_format.h brings it to the host.
 *
 * The unit is the quad of 16 bytes. A table has tasks, then a record for each node: a table_launch, the
 * kernel's arguments, and in its last quads a trailer that depends on the kind of dispatch.
 * An inverse is 2^32 - 1 over its number, and saves a division. */
#ifndef GRT_FUSION_PLAN_TABLE_LAYOUT_H
#define GRT_FUSION_PLAN_TABLE_LAYOUT_H

enum {
    MAX_ITEMS = 1 << 30, /* of a node; also the slice of a serial task */
    MAX_SLOTS = 16,
    MAX_TILE_SLOTS = 8,
    BUFFER_INDEX_SHIFT = 56, /* where buffers are arguments, a pointer is an index from 1 and an offset */
    IN_SEQUENCE = 254,       /* on a CPU: an earlier record's special form runs this one's interior */
    NO_FORM = 255,
};

struct __attribute__((aligned(16))) table_launch {
    uint16_t form;         /* counts the program's kernels */
    uint16_t special_form; /* counts its forms with values in registers or in a tile; or NO_FORM */
    uint32_t items;        /* counted through the rows, up to the last that has an effect */
    uint32_t width, width_inverse, height, depth;
    uint32_t block_x, block_x_inverse, block_y, block_z, block_items, block_items_inverse;
    uint32_t groups_x, groups_y;
    uint32_t teams, arena_bytes; /* groups that run side by side, and the __local arguments of each */
    uint32_t offset_x, offset_y, offset_z, dims;
    /* Only where one thread plays a group. */
    int32_t low_x, low_y, low_z, high_x, high_y, high_z; /* the interior */
    int32_t live_width;
};

/* ---- A batch has a task for each work-group ---- */

/* Runs `count` records in turn over slice `part` of their work-items, then over every `parts`th after it. */
struct __attribute__((aligned(16))) table_task {
    uint32_t first, count;
    uint16_t part, parts;
    uint32_t slice;
};

/* Precedes the records of each job, in a program that keeps values in registers. */
struct __attribute__((aligned(16))) table_job {
    uint32_t low[3], items;
    uint32_t size[3];  /* of the box from `low` on that runs in registers; 0 if none does */
    uint32_t preloads; /* a bit for each slot whose value is needed */
    uint32_t width, width_inverse, height;
    uint32_t discards; /* likewise, for those that are temporaries, and are not stored */
    struct table_slot {
        uint64_t pointer;        /* to the element of the work-item at `low` */
        uint32_t step_y, step_z; /* in elements */
    } slots[MAX_SLOTS];
};

/* ---- Work-groups that wait for one another share one task, in quad 0, and three counters ---- */

/* In quads. The counters are zero between launches, and the polled one has a cache line to itself. */
enum { CENSUS_PLACE = 8, DEPARTURES_PLACE = 9, ARRIVALS_PLACE = 16, COUNTERS_END = 24 };

enum { TURN_OPENS_WAVE = 1, TURN_CLOSES_WAVE = 2, TURN_ENDS_WITH_BARRIER = 4 };

/* The trailer in a persistent dispatch. The node's `parts` slices are dealt to the first `groups`
 * work-groups, starting at `first_group`. */
struct __attribute__((aligned(16))) table_turn {
    uint32_t slice, parts;
    uint16_t first_group, groups;
    uint32_t flags;
};

/* ---- Overlapped tiles. The task gives the tiles, and as its slice the number of rounds ---- */

struct __attribute__((aligned(16))) table_tile {
    uint32_t first;   /* of its chain's records */
    uint32_t lengths; /* ten bits for the records of a round; above them, how many rounds have one more */
    uint32_t x;
    uint16_t y, z;
};

/* Precedes the records of each chain. Boxes are in cells. */
struct __attribute__((aligned(16))) table_chain {
    int32_t origin[3]; /* of the first tile */
    uint32_t halo[3], core[3], unused[3];
    struct table_field {
        uint64_t user, scratch; /* to the first written cell; the copy has the array's own pitches */
        int32_t touched_low[3], touched_high[3], written_low[3], written_high[3];
        uint32_t size, step_y, step_z, unused; /* in bytes */
    } fields[MAX_TILE_SLOTS];
};

/* The trailer. The step works within its box, and its margins from the tile's ends. */
struct __attribute__((aligned(16))) table_sweep {
    int32_t low[3], high[3];
    uint16_t low_margin[3], high_margin[3];
    uint16_t dead_before, dead_after; /* a bit for each slot whose written cells nothing needs */
    uint32_t flat_steps[2];           /* for a launch that counts the cells row by row */
};

/* ---- Skewed tiles have a band for each work-group ---- */

/* Runs `count` records between two positions, which at the grid's ends lie far outside it. It stops at every
 * `chunk`th position between `from` and `to`, until all records have caught up. */
struct __attribute__((aligned(16))) table_band {
    uint32_t first, count;
    int32_t begin, end, from, to, chunk;
    uint32_t is_gap;
};

/* The trailer. A tile leaves out `lead` positions at its low end and `lag` at its high one. */
struct __attribute__((aligned(16))) table_skew {
    int32_t lead, lag;
    int32_t position; /* of the first work-item */
    uint32_t items_each;
};

#endif
