/* For what must be measured in a process that has not used OpenCL yet. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include "workloads.h"

/* Zeroed, and never freed. */
void *shared_with_children(size_t bytes);
/* Waits for it. `purpose` completes "the process that ..." if it fails. */
void run_in_child(void (*work)(const struct options *), const struct options *options, const char *purpose);

#endif
