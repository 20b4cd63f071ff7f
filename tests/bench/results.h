/* The figures measured so far. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <stdbool.h>
#include <stdio.h>

/* The names of a figure. A metric's name ends in its unit. */
struct figure {
    const char *workload, *variant, *metric;
};

/* Copies the workload's name, and borrows the other two for good. */
void results_add(struct figure figure, double value);
/* NaN if it was not measured. */
double results_find(struct figure figure);

/* Starts a workload's lines, under the device's name. */
void results_heading(const char *workload, size_t nodes);
/* Prints one line about a variant. */
__attribute__((format(printf, 2, 3))) void results_line(const char *variant, const char *format, ...);
/* Says why a variant was left out, the first time that it is for that reason. */
void results_skip(const char *variant, const char *reason);

/* Counts a variant whose bytes were wrong. */
void results_note_wrong(void);
size_t results_wrong(void);

/* Writes the device, the figures and the targets. */
void results_write_json(FILE *file);

#endif
