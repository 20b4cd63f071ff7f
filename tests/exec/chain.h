/* A graph that counts its own launches: a chain of kernels that each add to every word of an array. */
#ifndef GRT_TESTS_EXEC_CHAIN_H
#define GRT_TESTS_EXEC_CHAIN_H

#include "support/support.h"

#include <graphrt/graphrt.h>

enum { CHAIN_NODES = 12, CHAIN_WORDS = 64 };

struct chain {
    int *words;
    grtGraph_t graph;
    grtGraphNode_t last;
    grtGraphExec_t exec;
};

/* Builds it. The caller may add nodes, and then instantiates. */
struct chain chain_build(void);
void chain_instantiate(struct chain *chain);
/* Makes the executable's last kernel add `amount` instead of 1. */
void chain_update(struct chain *chain, int amount);
grtGraphExecInfo chain_info(const struct chain *chain);
/* Checks every word, and frees all. */
void chain_finish(struct chain *chain, int sum);

#endif
