/* A Graphviz picture of a graph, with children and conditional bodies as clusters. */
#ifndef GRT_GRAPH_PICTURE_H
#define GRT_GRAPH_PICTURE_H

#include "graph/graph.h"

/* `flags` are grtGraphDebugDotFlags. */
grtError_t graph_draw(struct graph *graph, const char *path, unsigned flags);

#endif
