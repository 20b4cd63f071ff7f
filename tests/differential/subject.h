/* A scenario as the library runs it. */
#ifndef GRT_TESTS_DIFFERENTIAL_SUBJECT_H
#define GRT_TESTS_DIFFERENTIAL_SUBJECT_H

#include "scenario.h"

#include <graphrt/graphrt.h>

struct subject {
    /* The caller's. */
    const struct scenario *scenario;
    const grtFunction_t *functions; /* by kernel */
    unsigned char *const *memory;   /* by allocation */
    grtStream_t stream;

    grtGraphExec_t exec;
    grtGraph_t graph;
    grtGraphNode_t nodes[MAX_NODES];
    grtGraphConditionalHandle condition;
    /* Device memory, with a slot for each use, since queued launches read the earlier ones. */
    void **address_tables;
    unsigned address_count;
};

/* Instantiates the graph in the first round, and updates it in later ones. */
void subject_prepare(struct subject *subject, unsigned round);
void subject_free(struct subject *subject);

#endif
