/* The mutable graph. Calls on one graph must not overlap. */
#ifndef GRT_GRAPH_GRAPH_H
#define GRT_GRAPH_GRAPH_H

#include "runtime/op.h"

struct graph;

struct node {
    grtGraphNode_t handle;
    struct graph *graph;
    struct node *prev, *next;          /* in creation order; the last node's next is NULL */
    size_t position;                   /* in that order; valid after graph_number_nodes */
    struct op *op;                     /* NULL for a child graph node */
    ARRAY(struct graph *) subgraphs;   /* the child graph, or a conditional node's bodies */
    ARRAY(struct node *) dependencies; /* in the order the edges were added */
    ARRAY(struct node *) dependents;
};

struct graph {
    grtGraph_t handle;
    struct node *first;
    size_t node_count;
    struct node *parent; /* the node that owns this graph, if any */
};

/* A bad handle is grtErrorInvalidValue. */
grtError_t graph_from_handle(grtGraph_t handle, struct graph **graph);
grtError_t node_from_handle(grtGraphNode_t handle, struct node **node);

grtError_t graph_create(struct graph **graph);
/* Accepts NULL. */
void graph_free(struct graph *graph);
/* Retains `op`. `dependencies` are distinct nodes of this graph. */
grtError_t graph_add_op(struct graph *graph, struct op *op, struct node *const *dependencies, size_t count,
                        struct node **node);
/* Sets each node's position, in this graph alone. */
void graph_number_nodes(struct graph *graph);

#endif
