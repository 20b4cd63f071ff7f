/* Plain OpenCL programs that the loader layer captures, and what the layer costs outside a capture. A child
 * process measures them, because the layer must start before OpenCL, and the other rows run without it. */
#include "openclJacobi/jacobi.h"
#include "results.h"
#include "sample.h"
#include "workloads.h"
#ifdef HAS_CLBLAST
#include "clblastNetwork/network.h"
#endif

#include <CL/cl_icd.h>
#include <graphrt/opencl.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTCOMES = 8, WARM_UP_RUNS = 12, MOST_RUNS = 4001 };
static const double patience_seconds = 1.5;

struct outcome {
    char name[64];
    char skipped[256];
    double seconds[2]; /* of the baseline and its rival */
    size_t nodes, dispatches;
    bool is_wrong;
};

/* Shared with the child. */
static struct outcomes {
    size_t count;
    struct outcome of[MOST_OUTCOMES];
} * outcomes;

/* One program, and two ways to enqueue its work. */
struct contest {
    void *program;
    cl_command_queue queue;
    void (*enqueue[2])(const struct contest *contest);
    int sweeps;
    grtStream_t stream;
    grtGraphExec_t exec;
};

static double run(const struct contest *contest, int way) {
    double start = sample_seconds();
    contest->enqueue[way](contest);
    CHECK_CL(clFinish(contest->queue));
    return sample_seconds() - start;
}

/* Chance picks the way that goes first. A few percent drown in the drift of a CPU driver's times, so the
 * rival's time is the baseline's times the median ratio of neighbouring runs. */
static void time_both(const struct contest *contest, const struct trial *trial, struct outcome *outcome) {
    static double baseline[MOST_RUNS], ratios[MOST_RUNS];
    size_t runs = 0;
    unsigned seed = 1;
    for (int i = 0; i < 2 * WARM_UP_RUNS && !trial->options->smoke; i++)
        run(contest, i % 2);
    double deadline = sample_seconds() + (trial->options->smoke ? 0 : patience_seconds);
    do {
        double times[2];
        int first = sample_random(&seed) < 0.5F;
        times[first] = run(contest, first);
        times[!first] = run(contest, !first);
        baseline[runs] = times[0];
        ratios[runs] = times[1] / times[0];
    } while (++runs < MOST_RUNS && sample_seconds() < deadline);
    outcome->seconds[0] = sample_median(baseline, runs);
    outcome->seconds[1] = outcome->seconds[0] * sample_median(ratios, runs);
}

static void launch_graph(const struct contest *contest) {
    CHECK(grtGraphLaunch(contest->exec, contest->stream));
}

/* `result` reads what the last run left into `bytes`, and puts the program back at its start. */
static void race_graph(struct contest *contest, void (*result)(void *program, void *bytes), size_t size,
                       const struct trial *trial, struct outcome *outcome) {
    grtGraph_t graph;
    grtGraphExecInfo info;
    contest->enqueue[1] = launch_graph;
    CHECK(grtCLImportQueue(&contest->stream, contest->queue));
    CHECK(grtStreamBeginCapture(contest->stream, grtStreamCaptureModeGlobal));
    contest->enqueue[0](contest);
    CHECK(grtStreamEndCapture(contest->stream, &graph));
    CHECK(grtGraphInstantiateWithFlags(&contest->exec, graph, 0));
    CHECK(grtGraphUpload(contest->exec, contest->stream));
    time_both(contest, trial, outcome);

    char *bytes = sample_allocate(2, size);
    result(contest->program, bytes);
    for (int way = 0; way < 2; way++) {
        run(contest, way);
        result(contest->program, bytes + way * size);
    }
    outcome->is_wrong = memcmp(bytes, bytes + size, size) != 0;
    free(bytes);
    CHECK(grtGraphExecGetInfo(contest->exec, &info));
    outcome->nodes = info.nodes;
    outcome->dispatches = info.dispatches;
    CHECK(grtGraphExecDestroy(contest->exec));
    CHECK(grtGraphDestroy(graph));
    CHECK(grtStreamDestroy(contest->stream));
}

static void enqueue_jacobi(const struct contest *contest) {
    jacobi_enqueue(contest->program, contest->sweeps);
}

static void jacobi_result(void *program, void *bytes) {
    const struct jacobi *jacobi = program;
    jacobi_read(jacobi, bytes);
    CHECK_CL(clEnqueueFillBuffer(jacobi->opencl.queue, jacobi->grids[0], &(float){0}, sizeof(float), 0,
                                 jacobi->points * sizeof(float), 0, NULL, NULL));
}

/* The same calls, straight to the driver's table, so the difference includes the loader's own cost. */
static void enqueue_jacobi_in_driver(const struct contest *contest) {
    const struct jacobi *jacobi = contest->program;
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)contest->queue;
    const size_t range[2] = {(size_t)jacobi->side, (size_t)jacobi->side};
    for (int i = 0; i < contest->sweeps; i++) {
        CHECK_CL(driver->clSetKernelArg(jacobi->sweep, 0, sizeof(cl_mem), &jacobi->grids[1 - i % 2]));
        CHECK_CL(driver->clSetKernelArg(jacobi->sweep, 1, sizeof(cl_mem), &jacobi->grids[i % 2]));
        CHECK_CL(driver->clEnqueueNDRangeKernel(contest->queue, jacobi->sweep, 2, NULL, range, NULL, 0, NULL,
                                                NULL));
    }
}

static void run_jacobi(const struct trial *trial, struct outcome *outcome) {
    struct jacobi jacobi = jacobi_open(trial->extent.size);
    struct contest contest = {.program = &jacobi,
                              .queue = jacobi.opencl.queue,
                              .enqueue = {enqueue_jacobi},
                              .sweeps = trial->extent.count};
    if (trial->workload->measure == measure_layer_cost) {
        contest.enqueue[0] = enqueue_jacobi_in_driver;
        contest.enqueue[1] = enqueue_jacobi;
        outcome->nodes = (size_t)contest.sweeps;
        time_both(&contest, trial, outcome);
    } else {
        race_graph(&contest, jacobi_result, jacobi.points * sizeof(float), trial, outcome);
    }
    jacobi_close(&jacobi);
}

#ifdef HAS_CLBLAST
static void enqueue_network(const struct contest *contest) {
    network_enqueue(contest->program);
}

static void network_result(void *program, void *bytes) {
    struct network *network = program;
    memcpy(bytes, network->output, sizeof network->output);
    memset(network->output, 0, sizeof network->output);
}

static void run_network(const struct trial *trial, struct outcome *outcome) {
    struct network network;
    network_open(&network, trial->extent.size, trial->extent.count);
    struct contest contest = {
        .program = &network, .queue = network.opencl.queue, .enqueue = {enqueue_network}};
    race_graph(&contest, network_result, sizeof network.output, trial, outcome);
    network_close(&network);
}
#else
static void run_network(const struct trial *trial, struct outcome *outcome) {
    (void)trial;
    snprintf(outcome->skipped, sizeof outcome->skipped, "the benchmark was built without CLBlast");
}
#endif

static void run_trial(const struct trial *trial) {
    void (*measure)(const struct trial *) = trial->workload->measure;
    if (measure != measure_captured_jacobi && measure != measure_captured_network &&
        measure != measure_layer_cost)
        return;
    if (outcomes->count == MOST_OUTCOMES) sample_fail("captured.c needs room for more workloads");
    struct outcome *outcome = &outcomes->of[outcomes->count++];
    snprintf(outcome->name, sizeof outcome->name, "%s", trial->name);
    if (grtCLEnableCapture() != grtSuccess)
        snprintf(outcome->skipped, sizeof outcome->skipped, "%s", grtGetLastErrorDetail());
    else
        (measure == measure_captured_network ? run_network : run_jacobi)(trial, outcome);
}

static void run_trials(const struct options *options) {
    for_each_trial(options, run_trial);
}

void captured_measure(const struct options *options) {
    outcomes = shared_with_children(sizeof *outcomes);
    run_in_child(run_trials, options, "captures plain OpenCL");
}

static void report(const struct trial *trial, const char *baseline, const char *rival) {
    const struct outcome *outcome = outcomes->of;
    while (strcmp(outcome->name, trial->name) != 0)
        outcome++;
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

void measure_captured_jacobi(const struct trial *trial) {
    report(trial, "plain", "library");
}

void measure_captured_network(const struct trial *trial) {
    report(trial, "plain", "library");
}

void measure_layer_cost(const struct trial *trial) {
    report(trial, "driver", "layer");
}
