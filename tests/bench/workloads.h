/* What the benchmark measures, row by row. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "variants.h"

/* The two numbers that a function of jobs.h takes. */
struct extent {
    int size, count;
};

struct outcome;
struct trial;

struct workload {
    const char *name;
    void (*measure)(const struct trial *trial);
    void (*describe)(struct job *job, int size, int count);
    enum topology topology;
    struct extent extent;
    struct extent smoke; /* zero: left out of a smoke run */
    /* A sweep multiplies the extent by these factors, up to `last`. The number that grows ends the name. */
    struct extent factors;
    int last;
    void (*by_hand)(struct job *fused, const struct job *original);
    /* For a plain OpenCL program, in place of `describe`. */
    void (*contest)(const struct trial *trial, struct outcome *outcome);
    const char *variants; /* as for name_matches; NULL is all that need no request */
    bool times_compilation;
};

/* Ends with a NULL name. */
extern const struct workload workloads[];

/* What the command line asks for. */
struct options {
    const char *workloads, *variants; /* as for name_matches */
    int passes;                       /* 0: as many as there is time for */
    bool smoke;
};

/* A workload at one extent. */
struct trial {
    char name[64];
    const struct workload *workload;
    struct extent extent;
    const struct options *options;
};

/* Whether a name, or its part before a slash, matches one of some wildcards parted by commas. */
bool name_matches(const char *patterns, const char *name);

/* Visits the trials that the options select, in order, and counts them. `visit` may be NULL. */
size_t for_each_trial(const struct options *options, void (*visit)(const struct trial *trial));
/* Makes the trial's job. End it with list_free. */
void trial_describe(const struct trial *trial, struct job *job);
bool trial_wants(const struct trial *trial, const struct variant *variant);

#endif
