/* Graphs inside graphs: children and conditional bodies, and what each may hold. */
#ifndef GRT_GRAPH_NESTING_H
#define GRT_GRAPH_NESTING_H

#include "graph/graph.h"

/* Fails unless the nodes around `graph` allow this op inside them. */
grtError_t nesting_admits(const struct graph *graph, const struct op *op);
/* Fails if a graph of this height (1 without subgraphs) would lie too deep inside `graph`. */
grtError_t nesting_check_depth(const struct graph *graph, size_t height);

/* Adds a node that owns `child`. On failure the caller still does. */
grtError_t graph_adopt_child(struct placement place, struct graph *child, struct node **node);
/* Adds a node that owns a clone of `child`. */
grtError_t graph_add_child(struct placement place, struct graph *child, struct node **node);
/* Swaps a child node's graph for a clone of `child`. */
grtError_t node_replace_child(struct node *node, struct graph *child);

/* Makes the node own `graph`, in room already reserved in its subgraphs. Leaves the totals alone. */
void node_link_subgraph(struct node *node, struct graph *graph);
void node_drop_subgraphs(struct node *node);

/* Whether the user may destroy it: not what a node owns, nor what a capture is filling. */
grtError_t graph_check_destroy(const struct graph *graph);
grtError_t node_check_destroy(const struct node *node);

#endif
