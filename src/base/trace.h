/* GRAPHRT_TRACE: a Chrome trace of what the library does. Any thread may call. */
#ifndef GRT_BASE_TRACE_H
#define GRT_BASE_TRACE_H

#include "base/error.h"

#include <stdbool.h>

/* Opens the file that the variable names, if it names one. Called once, as the runtime starts. */
grtError_t trace_open(void);
bool trace_enabled(void);

/* The start of a span; 0, at no cost, when nothing is traced. */
uint64_t trace_begin(void);
/* Writes a span of the calling thread, from `begin` until now. `detail` may be NULL. */
void trace_end(uint64_t begin, const char *name, const char *detail);

/* The rest is for use while trace_enabled(). */

enum trace_group { TRACE_HOST = 1, TRACE_DEVICES };

/* A row of the picture. Two spans of one track must lie apart, or one inside the other. */
struct trace_track {
    enum trace_group group;
    unsigned number; /* never 0 */
};

struct trace_track trace_add_track(enum trace_group group, const char *name);
/* The times are clock_now()'s. The span has one argument, unless `value` is NULL. */
void trace_span(struct trace_track track, uint64_t begin, uint64_t end, const char *name, const char *key,
                const char *value);

#endif
