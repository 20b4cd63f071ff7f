/* One fused dispatch: a generated kernel, and the table that tells it what to run. */
#ifndef GRT_FUSION_DISPATCH_H
#define GRT_FUSION_DISPATCH_H

#include "fusion/packing.h"
#include "fusion/table.h"

/* The steps of one job, among those of a dispatch. */
struct piece {
    uint32_t first, count;
    bool is_serial;
    bool is_stale; /* its slots must be found again */
};

struct dispatch {
    const struct survey *survey;
    const uint32_t *steps;
    uint32_t count;
    ARRAY(struct piece) pieces;
    uint32_t *piece_of;        /* by member */
    uint8_t *forms;            /* likewise */
    struct location condition; /* if the shape loops */

    struct program_shape shape;
    struct function *entry;
    struct table table;
    uint32_t task_count;
    struct buffer_set buffers;
    size_t arena_bytes, arena_budget;

    ARRAY(uint32_t) stale_pieces;
    bool buffers_are_stale;
    bool op_is_stale; /* the arguments of the entry have changed */
    bool is_listed;   /* for the fusion's use */
};

/* Works out the shape and the table. `steps` and the survey are borrowed. `loop` may be NULL; if the dispatch
 * cannot run it, the shape says so. */
grtError_t dispatch_create(const struct survey *survey, const struct arrangement *arrangement,
                           const uint32_t *steps, uint32_t count, const struct condition *loop,
                           struct dispatch **dispatch);
/* Accepts NULL. */
void dispatch_free(struct dispatch *dispatch);
/* The launch, with the arguments of now. The dispatch has its entry. */
grtError_t dispatch_op(struct dispatch *dispatch, struct op **op);
/* "Batch", "Serial", "Pointwise", or several of them. */
const char *dispatch_passes(const struct dispatch *dispatch);

/* records.c. These return false if the program cannot run the steps as they are now. */

/* Follows the survey's change to one member. */
bool dispatch_update(struct dispatch *dispatch, uint32_t member, enum change change);
/* Ends a round of such updates. */
bool dispatch_settle(struct dispatch *dispatch);
bool dispatch_write_records(struct dispatch *dispatch);
/* The pointer as the kernel's table and arguments hold it. */
bool dispatch_encode(struct dispatch *dispatch, struct location pointer, uint64_t *code);

/* slots.c */

/* Chooses the forms of a piece's members: with what it writes in registers if the shape allows, or can be
 * made to while `may_grow`. */
void slots_choose_forms(struct dispatch *dispatch, const struct piece *piece, bool may_grow);

#endif
