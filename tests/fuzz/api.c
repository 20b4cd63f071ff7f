/* Sequences of graph and capture calls, with live, dead and misplaced handles, on a real device. Besides what
 * the sanitizers see: a failed edit changes nothing, and clean-up always gets everything back. */
#include "fuzzer.h"

#include <graphrt/graphrt.h>

#include <stdbool.h>
#include <string.h>

enum { POOL = 48, WORDS = 64, MAX_CALLS = 200, MAX_CHILDREN = 8 };
enum kind { GRAPH, NODE, EXEC, STREAM, EVENT, OBJECT, CONDITION, MEMORY, KIND_COUNT };

static grtFunction_t add;
static int *words, host_words[WORDS];

static struct run {
    const uint8_t *input;
    size_t left;
    void *pools[KIND_COUNT][POOL];
    size_t counts[KIND_COUNT];
    unsigned children;
    grtGraphNode_t nodes[3];
    void *target, *arguments[2];
    int value;
} run;

static void expect(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "%s (last failure: %s)\n", what, grtGetLastErrorDetail());
    abort();
}

static unsigned below(size_t limit) {
    if (!run.left) return 0;
    run.left--;
    return (unsigned)(*run.input++ % limit);
}

/* Mostly one of the newest. */
static void *pick(enum kind kind) {
    unsigned choice = below(256);
    if (choice == 255) kind = (enum kind)((kind + 1) % CONDITION);
    size_t count = run.counts[kind];
    return count && choice != 254 ? run.pools[kind][count - 1 - (choice < 128 ? choice % 3 : choice) % count]
                                  : NULL;
}

/* A call makes a few things at most, and the sequence ends before a pool is full. */
static grtError_t keep(grtError_t result, enum kind kind, const void *handle) {
    if (result == grtSuccess) memcpy(&run.pools[kind][run.counts[kind]++], handle, sizeof(void *));
    return result;
}

static size_t pick_nodes(void) {
    size_t count = below(4);
    for (size_t i = 0; i < count; i++)
        run.nodes[i] = pick(NODE);
    return count;
}

static void nothing(void *unused) {
    (void)unused;
}

static grtMemcpy3DParms pick_copy(void) {
    void *ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = (below(2) ? words : host_words) + below(WORDS / 2);
    size_t width = below(17);
    return (grtMemcpy3DParms){.srcPtr = {ends[0], 16, 16, 2},
                              .dstPtr = {ends[1], 16, 16, 2},
                              .extent = {width, below(3), 1},
                              .kind = grtMemcpyDefault};
}

static grtKernelNodeParams pick_launch(void) {
    run.target = words + below(WORDS - 4);
    run.arguments[0] = &run.target;
    run.arguments[1] = &run.value;
    return (grtKernelNodeParams){{1, 1, 1}, NULL, add, {below(5), 1, 1}, run.arguments, 0};
}

/* Work touches only `words` and `host_words`, and every condition stays 0: anything else would be the
 * program's own fault. */
static grtGraphNodeParams pick_params(void) {
    unsigned type = below(14);
    grtGraphNodeParams params = {.type = type >= 12 ? grtGraphNodeTypeConditional : (grtGraphNodeType)type};
    switch (params.type) {
    case grtGraphNodeTypeKernel:
        params.kernel = pick_launch();
        break;
    case grtGraphNodeTypeMemcpy:
        params.memcpy = (grtMemcpyNodeParams){.copyParams = pick_copy()};
        break;
    case grtGraphNodeTypeMemset:
        params.memset = (grtMemsetParams){.dst = words + below(WORDS), .pitch = 32, .value = 1};
        params.memset.elementSize = 1U << below(4);
        params.memset.height = below(3);
        params.memset.width = below(9);
        break;
    case grtGraphNodeTypeHost:
        params.host.fn = nothing;
        break;
    case grtGraphNodeTypeGraph:
        params.graph.graph = run.children++ < MAX_CHILDREN ? pick(GRAPH) : NULL;
        break;
    case grtGraphNodeTypeMemAlloc:
        params.alloc.poolProps = (grtMemPoolProps){.allocType = grtMemAllocationTypePinned,
                                                   .location = {grtMemLocationTypeDevice, 0}};
        params.alloc.bytesize = (size_t)below(32) * 100;
        break;
    case grtGraphNodeTypeMemFree:
        params.free.dptr = pick(MEMORY);
        break;
    case grtGraphNodeTypeConditional:
        params.conditional.handle = (uintptr_t)pick(CONDITION);
        params.conditional.type = (grtGraphConditionalNodeType)below(3);
        params.conditional.size = 1 + below(2);
        break;
    default:
        params.eventWait.event = pick(EVENT);
    }
    return params;
}

static grtError_t add_node(grtGraph_t graph) {
    grtGraphNode_t node;
    grtGraph_t child;
    grtGraphNodeParams params = pick_params();
    grtError_t result = keep(grtGraphAddNode(&node, graph, run.nodes, pick_nodes(), &params), NODE, &node);
    if (result != grtSuccess) return result;
    if (params.type == grtGraphNodeTypeMemAlloc) keep(result, MEMORY, &params.alloc.dptr);
    if (params.type == grtGraphNodeTypeGraph)
        keep(grtGraphChildGraphNodeGetGraph(node, &child), GRAPH, &child);
    for (unsigned i = 0; params.type == grtGraphNodeTypeConditional && i < params.conditional.size; i++)
        keep(result, GRAPH, &params.conditional.phGraph_out[i]);
    return result;
}

static grtError_t edit(grtGraph_t graph) {
    grtGraphNode_t from[] = {pick(NODE), pick(NODE), pick(NODE)};
    grtGraphNodeParams params;
    switch (below(8)) {
    case 0:
        return grtGraphAddDependencies(graph, from, run.nodes, pick_nodes());
    case 1:
        return grtGraphRemoveDependencies(graph, from, run.nodes, pick_nodes());
    case 2:
        return grtGraphDestroyNode(from[0]);
    case 3:
        params = pick_params();
        return grtGraphNodeSetParams(from[0], &params);
    default:
        return add_node(graph);
    }
}

static size_t fingerprint(grtGraph_t graph) {
    size_t nodes = 0, edges = 0;
    grtGraphGetNodes(graph, NULL, &nodes);
    grtGraphGetEdges(graph, NULL, NULL, &edges);
    return nodes << 32 | edges;
}

static void edit_call(void) {
    grtGraph_t graph = pick(GRAPH);
    size_t before = fingerprint(graph);
    expect(edit(graph) == grtSuccess || fingerprint(graph) == before, "a failed edit changed the graph");
}

static grtError_t graph_call(void) {
    grtGraph_t graph = pick(GRAPH), made;
    grtGraphNode_t node;
    grtUserObject_t object;
    grtKernelNodeParams params;
    grtGraphConditionalHandle handle;
    switch (below(11)) {
    case 0:
        return keep(grtGraphCreate(&made, 0), GRAPH, &made);
    case 1:
        return grtGraphDestroy(graph);
    case 2:
        return keep(grtGraphClone(&made, graph), GRAPH, &made);
    case 3:
        return keep(grtGraphNodeFindInClone(&node, pick(NODE), graph), NODE, &node);
    case 4:
        return keep(grtGraphConditionalHandleCreate(&handle, graph, 0, below(2)), CONDITION, &handle);
    case 5:
        return grtGraphDebugDotPrint(graph, "/dev/null", below(2));
    case 6:
        return keep(grtUserObjectCreate(&object, NULL, nothing, 1, grtUserObjectNoDestructorSync), OBJECT,
                    &object);
    case 7:
        return grtGraphRetainUserObject(graph, pick(OBJECT), 2, below(2));
    case 8:
        return grtGraphReleaseUserObject(graph, pick(OBJECT), 1);
    case 9:
        return grtGraphKernelNodeGetParams(pick(NODE), &params);
    default:
        return grtFree(pick(MEMORY));
    }
}

static grtError_t exec_call(void) {
    grtGraphExec_t exec = pick(EXEC);
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult outcome;
    grtGraphNodeParams params;
    switch (below(9)) {
    case 0:
    case 1:
        return keep(grtGraphInstantiateWithFlags(&exec, pick(GRAPH), below(2)), EXEC, &exec);
    case 2:
        return grtGraphExecDestroy(exec);
    case 3:
        return grtGraphExecUpdate(exec, pick(GRAPH), &culprit, &outcome);
    case 4:
        params = pick_params();
        return grtGraphExecNodeSetParams(exec, pick(NODE), &params);
    case 5:
        return grtGraphNodeSetEnabled(exec, pick(NODE), below(2));
    case 6:
        return grtGraphExecDebugDotPrint(exec, "/dev/null", 0);
    default:
        return grtGraphLaunch(exec, pick(STREAM));
    }
}

static grtError_t stream_call(void) {
    grtStream_t stream = pick(STREAM);
    grtStreamCaptureStatus status;
    grtGraph_t graph = pick(GRAPH);
    grtEvent_t event = pick(EVENT);
    grtKernelNodeParams call;
    void *pointer;
    switch (below(15)) {
    case 0:
        return keep(grtStreamCreateWithFlags(&stream, below(2)), STREAM, &stream);
    case 1:
        return grtStreamDestroy(stream);
    case 2:
        return keep(grtEventCreate(&event), EVENT, &event);
    case 3:
        return grtEventDestroy(event);
    case 4:
        return grtEventRecord(event, stream);
    case 5:
        return grtStreamWaitEvent(stream, event, 0);
    case 6:
        return grtStreamBeginCapture(stream, (grtStreamCaptureMode)below(3));
    case 7:
        return grtStreamBeginCaptureToGraph(stream, graph, run.nodes, NULL, pick_nodes(),
                                            grtStreamCaptureModeRelaxed);
    case 8:
        return keep(grtStreamEndCapture(stream, &graph), GRAPH, &graph);
    case 9:
        return keep(grtStreamGetCaptureInfo_v2(stream, &status, NULL, &graph, NULL, NULL), GRAPH, &graph);
    case 10:
        return grtStreamUpdateCaptureDependencies(stream, run.nodes, pick_nodes(), below(2));
    case 11:
        return keep(grtMallocAsync(&pointer, (size_t)below(32) * 100, stream), MEMORY, &pointer);
    case 12:
        return grtFreeAsync(pick(MEMORY), stream);
    case 13:
        return below(2) ? grtStreamSynchronize(stream) : grtEventSynchronize(event);
    default:
        call = pick_launch();
        return grtLaunchKernel(call.func, call.gridDim, call.blockDim, call.kernelParams, 0, stream);
    }
}

static bool pools_have_room(void) {
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (run.counts[kind] + 3 > POOL) return false;
    return true;
}

static void dispose(enum kind kind, void *handle) {
    if (kind == STREAM) grtStreamDestroy(handle);
    if (kind == EXEC) grtGraphExecDestroy(handle);
    if (kind == GRAPH) grtGraphDestroy(handle);
    if (kind == EVENT) grtEventDestroy(handle);
    if (kind == MEMORY) grtFree(handle);
    if (kind == OBJECT) grtUserObjectRelease(handle, 1);
}

static void clean_up(void) {
    static const enum kind order[] = {STREAM, EXEC, GRAPH, EVENT, MEMORY, OBJECT};
    uint64_t reserved = 1;
    for (size_t k = 0; k < sizeof order / sizeof *order; k++)
        for (size_t i = 0; i < run.counts[order[k]]; i++)
            dispose(order[k], run.pools[order[k]][i]);
    expect(grtDeviceSynchronize() == grtSuccess, "the device is unusable");
    grtDeviceGetGraphMemAttribute(0, grtGraphMemAttrReservedMemCurrent, &reserved);
    expect(reserved == 0, "graph memory is left");
    for (size_t i = 0; i < run.counts[OBJECT]; i++)
        expect(grtUserObjectRetain(run.pools[OBJECT][i], 1) != grtSuccess, "a user object is left");
}

static void start(void) {
    grtModule_t module;
    setenv("GRAPHRT_FUSION", "off", 0); /* compiling would take nearly all the time */
    expect(
        grtModuleLoadData(&module, "kernel void add(global int *p, int n) { p[get_global_id(0)] += n; }") ==
                grtSuccess &&
            grtModuleGetFunction(&add, module, "add") == grtSuccess &&
            grtMalloc((void **)&words, sizeof host_words) == grtSuccess,
        "there is no device to run on");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    grtGraph_t graph;
    grtStream_t stream;
    grtEvent_t event;
    if (!add) start();
    run = (struct run){.input = data, .left = size};
    keep(grtGraphCreate(&graph, 0), GRAPH, &graph);
    keep(grtStreamCreate(&stream), STREAM, &stream);
    keep(grtEventCreate(&event), EVENT, &event);
    for (int i = 0; i < MAX_CALLS && run.left && pools_have_room(); i++) {
        unsigned group = below(5);
        if (group == 0)
            graph_call();
        else if (group == 1)
            exec_call();
        else if (group == 2)
            stream_call();
        else
            edit_call();
    }
    clean_up();
    return 0;
}
