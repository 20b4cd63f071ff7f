/* What may be promised to a CPU's compiler about a loop over work-items. */
#ifndef GRT_ANALYSIS_VECTORISING_H
#define GRT_ANALYSIS_VECTORISING_H

#include "analysis/access_map.h"

/* Of the statements that such a loop runs. All zeroes at first.
 *
 * Work-items are free of races, so none depends on another. But a compiler that is told so also stops looking
 * at dependences within one work-item. That is harmless unless the lanes share private memory, or it gathers
 * strided accesses into one and so moves them past a store. */
struct vector_check {
    bool is_unsafe;
    /* It calls a built-in function after paths have met. Intel's compiler crashes as it vectorises that. */
    bool calls_after_merge;
    bool stores_after_merge;
    bool has_library_call; /* that is more than an instruction */
    uint32_t irregular_loads;

    /* Private. */
    uint32_t stores;
    bool is_after_store, has_merged;
};

/* Adds the next statement. */
void vector_check_add(struct vector_check *check, struct analysis *analysis, const struct ir_node *node);
/* Whether one thread does better to run the loop once, with the loop over the work-items inside. A sum over a
 * matrix's columns then vectorises across its rows, and each row still adds in its own order. */
bool gains_outside(struct analysis *analysis, const struct ir_node *loop);

#endif
