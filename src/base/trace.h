/* GRAPHRT_TRACE: a Chrome trace of what the library does. Any thread may call. */
#ifndef GRT_BASE_TRACE_H
#define GRT_BASE_TRACE_H

#include "base/error.h"

#include <stdbool.h>

/* Opens the file that the variable names, if it names one. Called once, as the runtime starts. */
grtError_t trace_open(void);
bool trace_enabled(void);

/* Nanoseconds on the host's monotonic clock. */
uint64_t clock_now(void);

/* The start of a span; 0, at no cost, when nothing is traced. */
uint64_t trace_begin(void);
/* Writes a span of the calling thread, from `begin` until now. `detail` may be NULL. */
void trace_end(uint64_t begin, const char *name, const char *detail);
/* Writes a span on a device's track. `nodes` names what ran in it. */
void trace_device_span(int device, const char *device_name, uint64_t begin, uint64_t end, const char *name,
                       const char *nodes);

#endif
