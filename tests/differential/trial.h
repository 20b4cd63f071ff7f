/* Runs scenarios through the library and through raw OpenCL, and compares every byte of their memory. */
#ifndef GRT_TESTS_DIFFERENTIAL_TRIAL_H
#define GRT_TESTS_DIFFERENTIAL_TRIAL_H

#include "reference.h"

/* A program, built on both sides. */
struct bench {
    const struct program *program;
    struct reference *reference;
    grtModule_t modules[MAX_MODULES];
    grtFunction_t functions[MAX_KERNELS];
    grtStream_t stream;
};

struct outcome {
    char difference[160]; /* empty if all agreed */
    unsigned round;       /* in which it was seen */
    size_t commands;      /* kernels, copies and fills in the graph */
    size_t dispatches;    /* that the library made of them, before any update */
};

void bench_open(struct bench *bench, const struct program *program);
void bench_close(struct bench *bench);
struct outcome run_trial(struct bench *bench, const struct scenario *scenario);
/* Empties every node and drops every round that the difference does not need. */
void shrink(struct bench *bench, struct scenario *scenario, struct outcome *outcome);

#endif
