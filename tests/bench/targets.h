/* The speed and memory that the library is meant to reach. */
#ifndef BENCH_TARGETS_H
#define BENCH_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

struct verdict {
    char what[128];
    const char *relation; /* ">=" or "<=" */
    double limit, value;
    bool met;
};

/* Judges the next target that this driver has and this run measured. *next starts at 0. */
bool targets_next(size_t *next, struct verdict *verdict);
void targets_print(void);

#endif
