/* What fusion's compilation costs, and how many launches repay it. A child process measures it, because a
 * driver reads its cache settings once, and the library keeps the programs that it has built. */
#include "child.h"
#include "measures.h"
#include "results.h"
#include "sample.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TIMINGS = 32 };

/* Shared with the child. */
static struct timings {
    size_t count;
    struct {
        struct trial trial;
        double seconds;
    } of[MOST_TIMINGS];
} * timings;

/* From building the graph to the end of the first fused launch, where PoCL compiles once more. */
static void time_cold(const struct trial *trial) {
    const struct variant *library = variant_named("library");
    if (!trial->workload->times_compilation || !trial_wants(trial, library)) return;
    if (timings->count == MOST_TIMINGS) sample_fail("compilation.c needs room for more workloads");
    struct job job;
    struct entrant entrant;
    const char *reason = NULL;
    trial_describe(trial, &job);

    /* The user's own kernels must be compiled with or without a graph, so that does not count. */
    if (!entrant_open(&entrant, variant_named("library-stream"), &job, &reason)) sample_fail("%s", reason);
    entrant_run(&entrant);
    entrant_close(&entrant);

    if (!entrant_open(&entrant, library, &job, &reason)) sample_fail("%s", reason);
    double start = sample_seconds();
    if (!entrant_prepare(&entrant, &reason)) sample_fail("%s", reason);
    entrant_run(&entrant);
    timings->of[timings->count].seconds = sample_seconds() - start;
    timings->of[timings->count++].trial = *trial;
    entrant_close(&entrant);
    list_free(&job.list);
}

static void time_all_cold(const struct options *options) {
    setenv("POCL_KERNEL_CACHE", "0", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    for_each_trial(options, time_cold);
}

void compilation_measure(const struct options *options) {
    timings = shared_with_children(sizeof *timings);
    run_in_child(time_all_cold, options, "times compilation");
}

void compilation_report(void) {
    for (size_t i = 0; timings && i < timings->count; i++) {
        if (i == 0) results_heading("compilation from a cold cache", 0);
        const char *name = timings->of[i].trial.name;
        double milliseconds = timings->of[i].seconds * 1e3;
        double saved_us = results_find((struct figure){name, "plain", "time_us"}) -
                          results_find((struct figure){name, "library", "time_us"});
        results_add((struct figure){name, "library", "compile_ms"}, milliseconds);
        if (saved_us > 0) {
            double runs = ceil(milliseconds * 1e3 / saved_us);
            results_add((struct figure){name, "library", "repay_runs"}, runs);
            results_line(name, "%10.0f ms, repaid after %.0f runs", milliseconds, runs);
        } else {
            results_line(name, "%10.0f ms, never repaid", milliseconds);
        }
    }
}
