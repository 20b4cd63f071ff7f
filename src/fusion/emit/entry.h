/* A whole generated program: fixed text, a section for each kernel, and the entry that runs a table. */
#ifndef GRT_FUSION_EMIT_ENTRY_H
#define GRT_FUSION_EMIT_ENTRY_H

#include "fusion/plan/packing.h"
#include "fusion/plan/table_format.h"

#define ENTRY_NAME "grt_fused"

enum { MAX_CACHED_FORMS = 32, MAX_SEQUENCES = 8, MAX_SEQUENCE_LENGTH = 8, NO_SLOT = 255 };

/* The entry's parameters. The buffers, if any, follow the last that the shape has. */
enum {
    ENTRY_TABLE,
    ENTRY_TABLE_START,  /* in quads */
    ENTRY_LAUNCH_INDEX, /* among those of its dispatch */
    ENTRY_MOST_PASSES,  /* of a loop; 0 for no limit */
    ENTRY_CONDITION,
    ENTRY_ARENA,
    ENTRY_PATCH_COUNT, /* from here on, not for one thread */
    ENTRY_PATCH_PLACES,
    ENTRY_PATCH_WORDS, /* four: each has one word of every patch */
    ENTRY_PARAMETER_COUNT = ENTRY_PATCH_WORDS + 4,
};

/* A kernel with some of its elements in registers. */
struct cached_form {
    uint8_t kernel;
    uint8_t slots[MAX_POINTERS]; /* for each pointer */
};

/* Cached forms that follow one another, and run as one piece of code. */
struct form_sequence {
    uint8_t length, forms[MAX_SEQUENCE_LENGTH];
};

/* All that the source depends on. Grids, pointers and values are no part of it. */
struct program_shape {
    enum pack_kind kind;
    bool one_thread;
    bool has_ptx;                /* the driver takes inline PTX */
    bool waits;                  /* its work-groups do, for one another */
    bool loops;                  /* while the condition is not zero */
    bool has_serial, has_spread; /* tasks that are, and that are not, a whole serial job */
    bool has_offsets;
    bool rewinds;          /* a task uses one slice of a temporary for all of its slices */
    uint32_t flat_kernels; /* a bit for each that has only one-dimensional grids */
    bool spends_registers; /* the compiler is told how many a lane may have, instead of the group's size */
    uint32_t depth;        /* work-items that a lane has in registers at once */
    uint32_t width;        /* of a real work-group */
    uint32_t split_block;  /* the most work-items of a group that one thread plays */
    uint32_t teams; /* above 1, this many groups may run side by side in it, with barriers of their own */
    uint32_t record_bytes; /* of every record */
    uint32_t staged;       /* records that a group holds at once */
    uint32_t buffers;      /* 0 where the table holds addresses */
    uint8_t kernel_count, cached_count, slot_count, sequence_count;
    struct kernel_summary *kernels[MAX_KERNELS];
    struct cached_form *cached;
    const char *slot_types[MAX_SLOTS];
    /* A CPU's special forms are these. A GPU's are the cached forms, and then at most one of these. */
    struct form_sequence sequences[MAX_SEQUENCES];
    const struct tiled_region *region; /* for overlapped tiles: their size and forms */
};

/* The caller frees *source. */
grtError_t shape_source(const struct program_shape *shape, char **source);
/* The build options, likewise. */
grtError_t shape_flags(const struct program_shape *shape, char **flags);

/* Of the table_job or table_chain before some records. It keeps them aligned. */
static inline size_t shape_job_quads(const struct program_shape *shape) {
    size_t bytes = offsetof(struct table_job, slots) + shape->slot_count * sizeof(struct table_slot);
    if (shape->region)
        bytes = offsetof(struct table_chain, fields) + shape->slot_count * sizeof(struct table_field);
    return (shape->cached_count && !shape->one_thread) || shape->region ? local_aligned(bytes) / QUAD_BYTES
                                                                        : 0;
}

static inline size_t shape_first_buffer(const struct program_shape *shape) {
    return shape->one_thread ? ENTRY_PATCH_COUNT : ENTRY_PARAMETER_COUNT;
}

/* The number of one of its kernels. */
static inline uint8_t shape_form(const struct program_shape *shape, const struct kernel_summary *summary) {
    uint8_t form = 0;
    while (shape->kernels[form] != summary)
        form++;
    return form;
}

#endif
