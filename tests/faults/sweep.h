/* Runs a story once for every allocation and every OpenCL call in it, with that call failing. */
#ifndef GRT_TESTS_FAULTS_SWEEP_H
#define GRT_TESTS_FAULTS_SWEEP_H

#include "runtime/kernels.h"
#include "spy.h"

/* A story makes its objects, checks its results and destroys everything. Whatever fails, it must end with
 * the right results and hold no more memory or OpenCL objects than before. */
void sweep(void (*story)(void));
/* The teardown of a test that sweeps. It says which call was failing when the test did. */
int end_sweep(void **state);

/* Does a call of the story. It may fail because of the fault, and must then succeed when it is tried again
 * without one: a failure changes nothing, and leaves the objects usable. */
#define STEP(call)                                                                                           \
    do {                                                                                                     \
        if (step_failed((call), #call, __FILE__, __LINE__)) assert_grt(call);                                \
    } while (0)

/* Checks that a failure has a cause and words, and ends the fault. */
bool step_failed(grtError_t result, const char *call, const char *file, int line);

/* Launches and waits. A failed launch may have run in part, so the graph must start by setting all it reads.
 * `result` is host memory that the graph fills; it is spoiled beforehand. */
grtError_t launch_and_wait(grtGraphExec_t exec, grtStream_t stream, void *result, size_t bytes);

#endif
