/* Holds the contests of contests.h, and reports them. A child process holds them, because the loader layer
 * must start before OpenCL, and the other rows run without it. */
#include "child.h"
#include "contests.h"
#include "measures.h"
#include "results.h"
#include "sample.h"

#include <graphrt/opencl.h>
#include <string.h>

enum { MOST_OUTCOMES = 8 };

/* Shared with the child. */
static struct outcomes {
    size_t count;
    struct {
        char name[64];
        struct outcome outcome;
    } of[MOST_OUTCOMES];
} * outcomes;

static void run_trial(const struct trial *trial) {
    if (!trial->workload->contest) return;
    if (outcomes->count == MOST_OUTCOMES) sample_fail("captured.c needs room for more workloads");
    size_t slot = outcomes->count++;
    struct outcome *outcome = &outcomes->of[slot].outcome;
    snprintf(outcomes->of[slot].name, sizeof outcomes->of[slot].name, "%s", trial->name);
    if (grtCLEnableCapture() != grtSuccess)
        snprintf(outcome->skipped, sizeof outcome->skipped, "%s", grtGetLastErrorDetail());
    else
        trial->workload->contest(trial, outcome);
}

static void run_trials(const struct options *options) {
    for_each_trial(options, run_trial);
}

void captured_measure(const struct options *options) {
    outcomes = shared_with_children(sizeof *outcomes);
    run_in_child(run_trials, options, "captures plain OpenCL");
}

static void report(const struct trial *trial, const char *baseline, const char *rival) {
    size_t slot = 0;
    while (strcmp(outcomes->of[slot].name, trial->name) != 0)
        slot++;
    const struct outcome *outcome = &outcomes->of[slot].outcome;
    results_heading(trial->name, outcome->nodes);
    if (outcome->skipped[0]) {
        results_skip(rival, outcome->skipped);
        return;
    }
    double before = outcome->seconds[0] * 1e6, after = outcome->seconds[1] * 1e6;
    char plan[64] = "";
    results_add((struct figure){trial->name, baseline, "time_us"}, before);
    results_add((struct figure){trial->name, rival, "time_us"}, after);
    if (outcome->is_wrong) results_note_wrong();
    if (outcome->dispatches) {
        results_add((struct figure){trial->name, rival, "dispatches"}, (double)outcome->dispatches);
        snprintf(plan, sizeof plan, "%s, dispatches: %zu", outcome->is_wrong ? "WRONG BYTES" : "same bytes",
                 outcome->dispatches);
    }
    results_line(baseline, "%10.1f us", before);
    results_line(rival, "%10.1f us  %7.3fx  %s", after, before / after, plan);
}

void measure_captured(const struct trial *trial) {
    report(trial, "plain", "library");
}

void measure_layer_cost(const struct trial *trial) {
    report(trial, "driver", "layer");
}
