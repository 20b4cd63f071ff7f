#include "contests.h"

#include "openclJacobi/jacobi.h"
#include "sample.h"
#ifdef HAS_CLBLAST
#include "clblastNetwork/network.h"
#endif

#include <CL/cl_icd.h>
#include <graphrt/opencl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_RUNS = 12, MOST_RUNS = 4001 };
static const double patience_seconds = 1.5;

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

void contest_jacobi(const struct trial *trial, struct outcome *outcome) {
    struct jacobi jacobi = jacobi_open(trial->extent.size);
    struct contest contest = {.program = &jacobi,
                              .queue = jacobi.opencl.queue,
                              .enqueue = {enqueue_jacobi},
                              .sweeps = trial->extent.count};
    race_graph(&contest, jacobi_result, jacobi.points * sizeof(float), trial, outcome);
    jacobi_close(&jacobi);
}

void contest_layer_cost(const struct trial *trial, struct outcome *outcome) {
    struct jacobi jacobi = jacobi_open(trial->extent.size);
    struct contest contest = {.program = &jacobi,
                              .queue = jacobi.opencl.queue,
                              .enqueue = {enqueue_jacobi_in_driver, enqueue_jacobi},
                              .sweeps = trial->extent.count};
    outcome->nodes = (size_t)contest.sweeps;
    time_both(&contest, trial, outcome);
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

void contest_network(const struct trial *trial, struct outcome *outcome) {
    struct network network;
    network_open(&network, trial->extent.size, trial->extent.count);
    struct contest contest = {
        .program = &network, .queue = network.opencl.queue, .enqueue = {enqueue_network}};
    race_graph(&contest, network_result, sizeof network.output, trial, outcome);
    network_close(&network);
}
#else
void contest_network(const struct trial *trial, struct outcome *outcome) {
    (void)trial;
    snprintf(outcome->skipped, sizeof outcome->skipped, "the benchmark was built without CLBlast");
}
#endif
