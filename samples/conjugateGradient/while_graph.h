#ifndef WHILE_GRAPH_H
#define WHILE_GRAPH_H

#include "loaded_list.h"

/* Makes a graph of a list that loops: its first launches, then a while node around the rest. */
grtGraph_t while_graph_create(struct loaded_list *loaded);

#endif
