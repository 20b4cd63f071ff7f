/* Short graphs, through the public API, whose results are checked against the host. */
#include "info/info.h"

#include "backends/backend.h"

#include <graphrt/graphrt.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCK = 16,
    ITEMS = 4 * BLOCK,
    PIECES = 8,
    WORDS = PIECES * ITEMS + 8,
    LAUNCHES = 3,
    WAITED_LAUNCHES = 20
};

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
    "kernel void count_to(global uint *p, global uint *again, uint step) { *again = ++*p % step != 0; }\n"
    "kernel void churn(global uint *p, uint steps) {\n"
    "    uint x = *p;\n"
    "    for (uint i = 0; i < steps; i++) x = (x ^ x >> 7) * 1664525u + i;\n"
    "    *p = x;\n"
    "}\n";

struct mix {
    uint8_t shift;
    uint32_t factor;
};

struct self_test {
    grtFunction_t mix_in, mirror, count_to, churn;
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

static grtError_t launch_mix(struct self_test *fixture, size_t first, uint32_t count) {
    uint32_t *p = fixture->device + first;
    struct mix mix = {(uint8_t)first, fixture->factor};
    return grtLaunchKernel(fixture->mix_in, (grtDim3){(count + BLOCK - 1) / BLOCK, 1, 1},
                           (grtDim3){BLOCK, 1, 1}, (void *[]){&p, &mix, &count}, 0, fixture->stream);
}

static void model_mix(struct self_test *fixture, size_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        fixture->expected[first + i] = fixture->expected[first + i] * fixture->factor + (uint8_t)first + i;
}

static grtError_t capture_pieces(struct self_test *fixture) {
    for (uint32_t i = 0; i < PIECES; i++)
        GRT(launch_mix(fixture, i * ITEMS + i, ITEMS - 5 * i));
    return grtSuccess;
}

static void model_pieces(struct self_test *fixture) {
    for (uint32_t i = 0; i < PIECES; i++)
        model_mix(fixture, i * ITEMS + i, ITEMS - 5 * i);
}

static grtError_t capture_chain(struct self_test *fixture) {
    for (int i = 0; i < PIECES; i++) {
        GRT(launch_mix(fixture, 0, ITEMS));
        GRT(grtLaunchKernel(fixture->mirror, (grtDim3){ITEMS / BLOCK, 1, 1}, (grtDim3){BLOCK, 1, 1},
                            (void *[]){&fixture->device, NULL}, BLOCK * sizeof(uint32_t), fixture->stream));
    }
    return grtSuccess;
}

static void model_chain(struct self_test *fixture) {
    for (int i = 0; i < PIECES; i++) {
        model_mix(fixture, 0, ITEMS);
        memcpy(fixture->staged, fixture->expected, sizeof fixture->staged);
        for (size_t j = 0; j < ITEMS; j++)
            fixture->expected[j] = fixture->staged[j ^ (BLOCK - 1)];
    }
}

static void complement(void *words) {
    for (size_t i = 0; i < ITEMS; i++)
        ((uint32_t *)words)[i] ^= UINT32_MAX;
}

static grtError_t capture_host_steps(struct self_test *fixture) {
    const size_t bytes = ITEMS * sizeof(uint32_t);
    uint32_t *second = fixture->device + ITEMS;
    GRT(launch_mix(fixture, 0, ITEMS));
    GRT(grtMemcpyAsync(fixture->staged, fixture->device, bytes, grtMemcpyDeviceToHost, fixture->stream));
    GRT(grtLaunchHostFunc(fixture->stream, complement, fixture->staged));
    GRT(grtMemcpyAsync(second, fixture->staged, bytes, grtMemcpyHostToDevice, fixture->stream));
    GRT(grtMemsetD32Async(second + 3, (int)fixture->factor, 5, fixture->stream));
    GRT(grtMemcpyAsync(fixture->device + 1, second, bytes - sizeof(uint32_t), grtMemcpyDeviceToDevice,
                       fixture->stream));
    return grtSuccess;
}

static void model_host_steps(struct self_test *fixture) {
    uint32_t *second = fixture->expected + ITEMS;
    model_mix(fixture, 0, ITEMS);
    memcpy(second, fixture->expected, ITEMS * sizeof(uint32_t));
    complement(second);
    for (size_t i = 3; i < 3 + 5; i++)
        second[i] = fixture->factor;
    memcpy(fixture->expected + 1, second, (ITEMS - 1) * sizeof(uint32_t));
}

static grtError_t build_loop(struct self_test *fixture) {
    grtGraphNode_t node;
    grtGraphNodeParams loop = {.type = grtGraphNodeTypeConditional,
                               .conditional = {.type = grtGraphCondTypeWhile, .size = 1}};
    GRT(grtGraphConditionalHandleCreate(&loop.conditional.handle, fixture->graph, 1,
                                        grtGraphCondAssignDefault));
    GRT(grtGraphAddNode(&node, fixture->graph, NULL, 0, &loop));
    grtKernelNodeParams count = {
        .func = fixture->count_to,
        .gridDim = {1, 1, 1},
        .blockDim = {1, 1, 1},
        .kernelParams = (void *[]){&fixture->device, &loop.conditional.handle, &fixture->factor}};
    GRT(grtGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], NULL, 0, &count));
    return grtSuccess;
}

static void model_loop(struct self_test *fixture) {
    fixture->expected[0] += fixture->factor - fixture->expected[0] % fixture->factor;
}

static const struct graph_test {
    const char *name;
    grtError_t (*build)(struct self_test *);
    bool captured;
    void (*model)(struct self_test *); /* of one launch */
} checks[] = {
    {"interior pointers and structs", capture_pieces, true, model_pieces},
    {"a chain with local memory", capture_chain, true, model_chain},
    {"copies, fills and a host node", capture_host_steps, true, model_host_steps},
    {"a while node", build_loop, false, model_loop},
};

static grtError_t build_graph(struct self_test *fixture, const struct graph_test *check) {
    grtGraphDestroy(fixture->graph);
    GRT(grtGraphCreate(&fixture->graph, 0));
    if (!check->captured) return check->build(fixture);
    GRT(grtStreamBeginCaptureToGraph(fixture->stream, fixture->graph, NULL, NULL, 0,
                                     grtStreamCaptureModeRelaxed));
    grtError_t error = check->build(fixture);
    GRT(grtStreamEndCapture(fixture->stream, &fixture->graph));
    return error;
}

static uint32_t factor_of(uint32_t launch) {
    return 3 + 2 * launch;
}

/* Queues the launches, each after an update, and waits once. */
static grtError_t launch_and_compare(struct self_test *fixture, const struct graph_test *check,
                                     grtGraphExec_t exec) {
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    uint32_t got[WORDS];
    GRT(grtGraphUpload(exec, fixture->stream));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        fixture->factor = factor_of(i);
        TRY(build_graph(fixture, check));
        GRT(grtGraphExecUpdate(exec, fixture->graph, &culprit, &result));
        GRT(grtGraphLaunch(exec, fixture->stream));
    }
    GRT(grtMemcpy(got, fixture->device, sizeof got, grtMemcpyDeviceToHost));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        fixture->factor = factor_of(i);
        check->model(fixture);
    }
    for (size_t i = 0; i < WORDS; i++)
        REQUIRE(got[i] == fixture->expected[i], "word %zu is %u, not %u", i, got[i], fixture->expected[i]);
    return grtSuccess;
}

static grtError_t run_check(struct self_test *fixture, const struct graph_test *check) {
    grtGraphExec_t exec;
    fixture->factor = factor_of(0);
    for (uint32_t i = 0; i < WORDS; i++)
        fixture->expected[i] = i;
    GRT(grtMemcpy(fixture->device, fixture->expected, sizeof fixture->expected, grtMemcpyHostToDevice));
    TRY(build_graph(fixture, check));
    GRT(grtGraphInstantiateWithFlags(&exec, fixture->graph, 0));
    grtError_t error = launch_and_compare(fixture, check, exec);
    grtGraphExecDestroy(exec);
    return error;
}

/* Long enough that the device is still busy when the wait begins. */
static uint32_t churn_steps(const struct device *device) {
    return device->quirks[QUIRK_SIMULATED_TIME] ? 100 : 60000;
}

/* The result is read by the graph itself, so that nothing but the wait stands between the launch and the
 * host. */
static grtError_t launch_and_wait(struct self_test *fixture, uint32_t steps, grtGraphExec_t exec) {
    uint32_t expected = 0;
    GRT(grtMemsetAsync(fixture->device, 0, sizeof(uint32_t), fixture->stream));
    for (int launch = 0; launch < WAITED_LAUNCHES; launch++) {
        for (uint32_t i = 0; i < PIECES * steps; i++)
            expected = (expected ^ expected >> 7) * 1664525U + i % steps;
        GRT(grtGraphLaunch(exec, fixture->stream));
        GRT(grtStreamSynchronize(fixture->stream));
        REQUIRE(fixture->staged[0] == expected,
                "a wait returned before the work was done; try GRAPHRT_QUIRKS=+early-finish");
    }
    return grtSuccess;
}

static grtError_t check_waits(struct self_test *fixture, uint32_t steps) {
    grtGraph_t graph;
    grtGraphExec_t exec;
    const grtDim3 one = {1, 1, 1};
    GRT(grtStreamBeginCapture(fixture->stream, grtStreamCaptureModeRelaxed));
    for (int i = 0; i < PIECES; i++)
        grtLaunchKernel(fixture->churn, one, one, (void *[]){&fixture->device, &steps}, 0, fixture->stream);
    grtMemcpyAsync(fixture->staged, fixture->device, sizeof(uint32_t), grtMemcpyDeviceToHost,
                   fixture->stream);
    GRT(grtStreamEndCapture(fixture->stream, &graph));
    grtError_t error = grtGraphInstantiateWithFlags(&exec, graph, 0);
    grtGraphDestroy(graph);
    GRT(error);
    error = launch_and_wait(fixture, steps, exec);
    grtGraphExecDestroy(exec);
    return error;
}

static void announce(const char *backend, const char *fusion, const char *name) {
    setenv("GRAPHRT_BACKEND", backend, 1);
    setenv("GRAPHRT_FUSION", fusion, 1);
    /* The check would hide a wrong fused kernel, and the cache a compiler's fault. */
    setenv("GRAPHRT_VERIFY", "off", 1);
    setenv("GRAPHRT_CACHE", "off", 1);
    printf("    %-6s fusion %-3s  %-30s ", backend, fusion, name);
    fflush(stdout);
}

/* Returns the number of failures. */
static int conclude(grtError_t error) {
    printf("%s%s\n", error == grtSuccess ? "ok" : "FAILED: ", error == grtSuccess ? "" : error_cause());
    return error != grtSuccess;
}

static grtError_t set_up(struct self_test *fixture, const struct device *device) {
    grtModule_t module;
    GRT(grtSetDevice(device->number));
    GRT(grtModuleLoadData(&module, source));
    GRT(grtModuleGetFunction(&fixture->mix_in, module, "mix_in"));
    GRT(grtModuleGetFunction(&fixture->mirror, module, "mirror"));
    GRT(grtModuleGetFunction(&fixture->count_to, module, "count_to"));
    GRT(grtModuleGetFunction(&fixture->churn, module, "churn"));
    GRT(grtStreamCreate(&fixture->stream));
    GRT(grtMalloc((void **)&fixture->device, sizeof fixture->expected));
    return grtSuccess;
}

static int run_checks(struct self_test *fixture, const char *backend, const char *fusion) {
    int failures = 0;
    for (const struct graph_test *check = checks; check < checks + COUNT_OF(checks); check++) {
        announce(backend, fusion, check->name);
        failures += conclude(run_check(fixture, check));
    }
    return failures;
}

int self_test(const struct device *device) {
    static struct self_test fixture;
    if (set_up(&fixture, device) != grtSuccess) {
        printf("    FAILED to start: %s\n", error_cause());
        return 1;
    }
    announce("eager", "off", "waiting for a launch");
    int failures = conclude(check_waits(&fixture, churn_steps(device)));
    failures += run_checks(&fixture, "eager", "off") + run_checks(&fixture, "eager", "on");
    if (command_buffers_available(device))
        failures += run_checks(&fixture, "native", "off") + run_checks(&fixture, "native", "on");
    return failures;
}
