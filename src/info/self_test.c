/* Short graphs, through the public API, whose results are checked against the host. */
#include "info/info.h"

#include "backends/backend.h"

#include <graphrt/graphrt.h>

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 16, ITEMS = 4 * BLOCK, PIECES = 8, WORDS = PIECES * ITEMS + 8, LAUNCHES = 3 };

static const char source[] =
    "typedef struct { uchar shift; uint factor; } Mix;\n"
    "kernel void mix_in(global uint *p, Mix m, uint n) {\n"
    "    size_t i = get_global_id(0);\n"
    "    if (i < n) p[i] = p[i] * m.factor + m.shift + (uint)i;\n"
    "}\n"
    "kernel void mirror(global uint *p, local uint *tile) {\n"
    "    tile[get_local_id(0)] = p[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    p[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];\n"
    "}\n"
    "kernel void count_to(global uint *p, global uint *again, uint step) { *again = ++*p % step != 0; }\n";

struct mix {
    uint8_t shift;
    uint32_t factor;
};

struct bench {
    grtFunction_t mix_in, mirror, count_to;
    grtStream_t stream;
    grtGraph_t graph;
    uint32_t *device;
    uint32_t staged[WORDS];
    uint32_t expected[WORDS];
    uint32_t factor;
};

/* A failed public call has already put its words into the thread's detail. */
#define GRT(call)                                                                                            \
    do {                                                                                                     \
        grtError_t grt_error = (call);                                                                       \
        if (grt_error != grtSuccess) return FAIL(grt_error, "%s", grtGetLastErrorDetail());                  \
    } while (0)

static grtError_t launch_mix(struct bench *bench, size_t first, uint32_t count) {
    uint32_t *p = bench->device + first;
    struct mix mix = {(uint8_t)first, bench->factor};
    return grtLaunchKernel(bench->mix_in, (grtDim3){(count + BLOCK - 1) / BLOCK, 1, 1},
                           (grtDim3){BLOCK, 1, 1}, (void *[]){&p, &mix, &count}, 0, bench->stream);
}

static void model_mix(struct bench *bench, size_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        bench->expected[first + i] = bench->expected[first + i] * bench->factor + (uint8_t)first + i;
}

static grtError_t capture_pieces(struct bench *bench) {
    for (uint32_t i = 0; i < PIECES; i++)
        GRT(launch_mix(bench, i * ITEMS + i, ITEMS - 5 * i));
    return grtSuccess;
}

static void model_pieces(struct bench *bench) {
    for (uint32_t i = 0; i < PIECES; i++)
        model_mix(bench, i * ITEMS + i, ITEMS - 5 * i);
}

static grtError_t capture_chain(struct bench *bench) {
    for (int i = 0; i < PIECES; i++) {
        GRT(launch_mix(bench, 0, ITEMS));
        GRT(grtLaunchKernel(bench->mirror, (grtDim3){ITEMS / BLOCK, 1, 1}, (grtDim3){BLOCK, 1, 1},
                            (void *[]){&bench->device, NULL}, BLOCK * sizeof(uint32_t), bench->stream));
    }
    return grtSuccess;
}

static void model_chain(struct bench *bench) {
    for (int i = 0; i < PIECES; i++) {
        model_mix(bench, 0, ITEMS);
        memcpy(bench->staged, bench->expected, sizeof bench->staged);
        for (size_t j = 0; j < ITEMS; j++)
            bench->expected[j] = bench->staged[j ^ (BLOCK - 1)];
    }
}

static void complement(void *words) {
    for (size_t i = 0; i < ITEMS; i++)
        ((uint32_t *)words)[i] ^= UINT32_MAX;
}

static grtError_t capture_host_steps(struct bench *bench) {
    const size_t bytes = ITEMS * sizeof(uint32_t);
    uint32_t *second = bench->device + ITEMS;
    GRT(launch_mix(bench, 0, ITEMS));
    GRT(grtMemcpyAsync(bench->staged, bench->device, bytes, grtMemcpyDeviceToHost, bench->stream));
    GRT(grtLaunchHostFunc(bench->stream, complement, bench->staged));
    GRT(grtMemcpyAsync(second, bench->staged, bytes, grtMemcpyHostToDevice, bench->stream));
    GRT(grtMemsetD32Async(second + 3, (int)bench->factor, 5, bench->stream));
    GRT(grtMemcpyAsync(bench->device + 1, second, bytes - sizeof(uint32_t), grtMemcpyDeviceToDevice,
                       bench->stream));
    return grtSuccess;
}

static void model_host_steps(struct bench *bench) {
    uint32_t *second = bench->expected + ITEMS;
    model_mix(bench, 0, ITEMS);
    memcpy(second, bench->expected, ITEMS * sizeof(uint32_t));
    complement(second);
    for (size_t i = 3; i < 3 + 5; i++)
        second[i] = bench->factor;
    memcpy(bench->expected + 1, second, (ITEMS - 1) * sizeof(uint32_t));
}

static grtError_t build_loop(struct bench *bench) {
    grtGraphNode_t node;
    grtGraphNodeParams loop = {.type = grtGraphNodeTypeConditional,
                               .conditional = {.type = grtGraphCondTypeWhile, .size = 1}};
    GRT(grtGraphConditionalHandleCreate(&loop.conditional.handle, bench->graph, 1,
                                        grtGraphCondAssignDefault));
    GRT(grtGraphAddNode(&node, bench->graph, NULL, 0, &loop));
    grtKernelNodeParams count = {.func = bench->count_to,
                                 .gridDim = {1, 1, 1},
                                 .blockDim = {1, 1, 1},
                                 .kernelParams =
                                     (void *[]){&bench->device, &loop.conditional.handle, &bench->factor}};
    GRT(grtGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], NULL, 0, &count));
    return grtSuccess;
}

static void model_loop(struct bench *bench) {
    bench->expected[0] += bench->factor - bench->expected[0] % bench->factor;
}

static const struct check {
    const char *name;
    grtError_t (*build)(struct bench *);
    bool captured;
    void (*model)(struct bench *); /* of one launch */
} checks[] = {
    {"interior pointers and structs", capture_pieces, true, model_pieces},
    {"a chain with local memory", capture_chain, true, model_chain},
    {"copies, fills and a host node", capture_host_steps, true, model_host_steps},
    {"a while node", build_loop, false, model_loop},
};

static grtError_t build_graph(struct bench *bench, const struct check *check) {
    grtGraphDestroy(bench->graph);
    GRT(grtGraphCreate(&bench->graph, 0));
    if (!check->captured) return check->build(bench);
    GRT(grtStreamBeginCaptureToGraph(bench->stream, bench->graph, NULL, NULL, 0,
                                     grtStreamCaptureModeRelaxed));
    grtError_t error = check->build(bench);
    GRT(grtStreamEndCapture(bench->stream, &bench->graph));
    return error;
}

static uint32_t factor_of(uint32_t launch) {
    return 3 + 2 * launch;
}

/* Queues the launches, each after an update, and waits once. */
static grtError_t launch_and_compare(struct bench *bench, const struct check *check, grtGraphExec_t exec) {
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    uint32_t got[WORDS];
    GRT(grtGraphUpload(exec, bench->stream));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        bench->factor = factor_of(i);
        TRY(build_graph(bench, check));
        GRT(grtGraphExecUpdate(exec, bench->graph, &culprit, &result));
        GRT(grtGraphLaunch(exec, bench->stream));
    }
    GRT(grtMemcpy(got, bench->device, sizeof got, grtMemcpyDeviceToHost));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        bench->factor = factor_of(i);
        check->model(bench);
    }
    for (size_t i = 0; i < WORDS; i++)
        REQUIRE(got[i] == bench->expected[i], "word %zu is %u, not %u", i, got[i], bench->expected[i]);
    return grtSuccess;
}

static grtError_t run_check(struct bench *bench, const struct check *check) {
    grtGraphExec_t exec;
    bench->factor = factor_of(0);
    for (uint32_t i = 0; i < WORDS; i++)
        bench->expected[i] = i;
    GRT(grtMemcpy(bench->device, bench->expected, sizeof bench->expected, grtMemcpyHostToDevice));
    TRY(build_graph(bench, check));
    GRT(grtGraphInstantiateWithFlags(&exec, bench->graph, 0));
    grtError_t error = launch_and_compare(bench, check, exec);
    grtGraphExecDestroy(exec);
    return error;
}

static grtError_t set_up(struct bench *bench, const struct device *device) {
    grtModule_t module;
    GRT(grtSetDevice(device->number));
    GRT(grtModuleLoadData(&module, source));
    GRT(grtModuleGetFunction(&bench->mix_in, module, "mix_in"));
    GRT(grtModuleGetFunction(&bench->mirror, module, "mirror"));
    GRT(grtModuleGetFunction(&bench->count_to, module, "count_to"));
    GRT(grtStreamCreate(&bench->stream));
    GRT(grtMalloc((void **)&bench->device, sizeof bench->expected));
    return grtSuccess;
}

static int run_checks(struct bench *bench, const char *backend, const char *fusion) {
    int failures = 0;
    setenv("GRAPHRT_BACKEND", backend, 1);
    setenv("GRAPHRT_FUSION", fusion, 1);
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        printf("    %-6s fusion %-3s  %-30s ", backend, fusion, check->name);
        fflush(stdout);
        bool passed = run_check(bench, check) == grtSuccess;
        printf("%s%s\n", passed ? "ok" : "FAILED: ", passed ? "" : error_cause());
        failures += !passed;
    }
    return failures;
}

int self_test(const struct device *device) {
    static struct bench bench;
    if (set_up(&bench, device) != grtSuccess) {
        printf("    FAILED to start: %s\n", error_cause());
        return 1;
    }
    int failures = run_checks(&bench, "eager", "off") + run_checks(&bench, "eager", "on");
    if (command_buffers_available(device))
        failures += run_checks(&bench, "native", "off") + run_checks(&bench, "native", "on");
    return failures;
}
