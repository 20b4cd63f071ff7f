/* Conditional nodes, and the values that their handles point to. */
#ifndef GRT_GRAPH_CONDITIONAL_H
#define GRT_GRAPH_CONDITIONAL_H

#include "graph/graph.h"

#include <graphrt/graph_types.h>

/* One word of device memory. The outermost graph and its leases share it. */
struct condition_value {
    refcount refs;
    struct allocation *word;
    struct op *reset; /* stores the default; NULL unless each launch must */
};

grtError_t condition_create(struct graph *graph, unsigned initial, bool reset,
                            grtGraphConditionalHandle *handle);
void condition_release(struct condition_value *value);
void graph_release_conditions(struct graph *graph);

/* Sets params->phGraph_out. */
grtError_t graph_add_conditional(struct placement place, grtConditionalNodeParams *params,
                                 struct node **node);

#endif
