/* Plain OpenCL programs, each timed in two ways. They need the loader layer to be on. */
#ifndef BENCH_CONTESTS_H
#define BENCH_CONTESTS_H

#include "workloads.h"

struct outcome {
    char skipped[256];
    double seconds[2]; /* of the baseline and its rival */
    size_t nodes, dispatches;
    bool is_wrong;
};

/* A program's own calls against the graph that the layer captures from them. `outcome` starts zeroed. */
void contest_jacobi(const struct trial *trial, struct outcome *outcome);
void contest_network(const struct trial *trial, struct outcome *outcome);
/* Calls straight to the driver against calls through the layer, outside a capture. */
void contest_layer_cost(const struct trial *trial, struct outcome *outcome);

#endif
