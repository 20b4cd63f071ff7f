#include "sweep.h"

#include <stdatomic.h>
#include <string.h>

enum { COUNT = 4 };

/* What the stories borrow. It is made before the faults begin. */
static bool fused;
static grtFunction_t add;
static grtStream_t stream, side_stream;
static grtEvent_t event;
static int *data, result[COUNT];
static const char *picture;

static void sweep_with_fusion(bool fusion, void (*story)(void)) {
    set_environment("GRAPHRT_FUSION", fusion ? "on" : "off");
    fused = fusion;
    add = kernel("add");
    picture = scratch_path("graph.dot");
    stream = new_stream(grtStreamDefault);
    side_stream = new_stream(grtStreamNonBlocking);
    data = device_zeroes(sizeof result);
    assert_grt(grtEventCreate(&event));
    sweep(story);
    assert_grt(grtEventDestroy(event));
    assert_grt(grtFree(data));
    assert_grt(grtStreamDestroy(stream));
    assert_grt(grtStreamDestroy(side_stream));
}

/* Launch parameters for `add` that last as long as the enclosing block. */
#define ADD(pointer, amount, count)                                                                          \
    (&(grtKernelNodeParams){.func = add,                                                                     \
                            .gridDim = {1, 1, 1},                                                            \
                            .blockDim = {BLOCK, 1, 1},                                                       \
                            .kernelParams = ARGUMENTS(&(void *){pointer}, &(int){amount}, &(int){count})})

static grtGraphNode_t add_clear(grtGraph_t graph) {
    grtGraphNode_t node;
    grtMemsetParams clear = {.dst = data, .elementSize = 4, .width = COUNT, .height = 1};
    STEP(grtGraphAddMemsetNode(&node, graph, NULL, 0, &clear));
    return node;
}

static void add_download(grtGraph_t graph, const grtGraphNode_t *after, size_t count) {
    grtGraphNode_t node;
    STEP(grtGraphAddMemcpyNode1D(&node, graph, after, count, result, data, sizeof result, grtMemcpyDefault));
}

#define EXPECT(exec, ...)                                                                                    \
    do {                                                                                                     \
        STEP(launch_and_wait(exec, stream, result, sizeof result));                                          \
        assert_memory_equal(result, ((int[COUNT]){__VA_ARGS__}), sizeof result);                             \
    } while (0)

static atomic_int living_user_objects;

static void forget_user_object(void *unused) {
    (void)unused;
    living_user_objects--;
}

static void building_story(void) {
    grtGraph_t graph, child, clone;
    grtGraphNode_t nodes[8], spare;
    grtGraphExec_t exec;
    grtUserObject_t object;
    int staged = 0;
    STEP(grtGraphCreate(&graph, 0));
    STEP(grtGraphCreate(&child, 0));
    STEP(grtGraphAddKernelNode(&spare, child, NULL, 0, ADD(data, 1, 2)));
    STEP(grtGraphKernelNodeSetParams(spare, ADD(data, 3, COUNT)));
    grtKernelNodeParams kept;
    STEP(grtGraphKernelNodeGetParams(spare, &kept));
    STEP(grtUserObjectCreate(&object, NULL, forget_user_object, 1, grtUserObjectNoDestructorSync));
    living_user_objects++;
    STEP(grtGraphRetainUserObject(child, object, 1, grtGraphUserObjectMove));

    nodes[0] = add_clear(graph);
    STEP(grtGraphAddChildGraphNode(&nodes[1], graph, &nodes[0], 1, child));
    STEP(grtGraphAddEventRecordNode(&nodes[2], graph, &nodes[1], 1, event));
    STEP(grtGraphAddMemcpyNode1D(&nodes[3], graph, &nodes[2], 1, &staged, data, 4, grtMemcpyDeviceToHost));
    STEP(grtGraphAddHostNode(&nodes[4], graph, &nodes[3], 1, &(grtHostNodeParams){negate, &staged}));
    STEP(grtGraphAddMemcpyNode1D(&nodes[5], graph, NULL, 0, data + 1, &staged, 4, grtMemcpyHostToDevice));
    STEP(grtGraphAddEventWaitNode(&nodes[6], graph, NULL, 0, event));
    STEP(grtGraphAddMemcpyNode1D(&nodes[7], graph, NULL, 0, data + 3, data + 1, 4, grtMemcpyDeviceToDevice));
    STEP(grtGraphAddDependencies(graph, &nodes[4], &nodes[5], 3));
    STEP(grtGraphAddEmptyNode(&spare, graph, nodes, 3));
    STEP(grtGraphRemoveDependencies(graph, &nodes[0], &spare, 1));
    STEP(grtGraphDestroyNode(spare));
    add_download(graph, &nodes[7], 1);

    STEP(grtGraphDebugDotPrint(graph, picture, grtGraphDebugDotFlagsVerbose));
    STEP(grtGraphClone(&clone, graph));
    STEP(grtGraphInstantiate(&exec, clone, NULL, NULL, 0));
    STEP(grtGraphDestroy(child));
    STEP(grtGraphDestroy(graph));
    STEP(grtGraphDestroy(clone));
    EXPECT(exec, 3, -3, 3, -3);
    STEP(grtGraphExecDestroy(exec));
}

TEST(faults_in_building_and_launching) {
    sweep_with_fusion(false, building_story);
    assert_int_equal(living_user_objects, 0);
}

/* A failure may invalidate the capture, so the whole of it is one step. */
static grtError_t capture(grtGraph_t *graph) {
    int *temporary = NULL;
    grtError_t error = grtStreamBeginCapture(stream, grtStreamCaptureModeGlobal);
    if (error) return error;
    error = grtMemsetAsync(data, 0, sizeof result, stream);
    if (!error) error = grtEventRecord(event, stream);
    if (!error) error = grtStreamWaitEvent(side_stream, event, 0);
    if (!error) error = launch(ADD(data, 2, 2), stream);
    if (!error) error = grtMallocAsync((void **)&temporary, sizeof(int), side_stream);
    if (!error) error = grtMemsetD32Async(temporary, 9, 1, side_stream);
    if (!error) error = grtMemcpyAsync(data + 3, temporary, sizeof(int), grtMemcpyDefault, side_stream);
    if (!error) error = grtFreeAsync(temporary, side_stream);
    if (!error) error = grtEventRecord(event, side_stream);
    if (!error) error = grtStreamWaitEvent(stream, event, 0);
    if (!error) error = grtMemcpyAsync(result, data, sizeof result, grtMemcpyDefault, stream);
    if (!error) error = grtLaunchHostFunc(stream, negate, result);
    grtError_t ended = grtStreamEndCapture(stream, graph);
    if (error && !ended) assert_grt(grtGraphDestroy(*graph));
    return error ? error : ended;
}

static void capture_story(void) {
    grtGraph_t graph;
    grtGraphExec_t exec;
    STEP(capture(&graph));
    STEP(grtGraphInstantiateWithFlags(&exec, graph, 0));
    EXPECT(exec, -2, 2, 0, 9);
    STEP(grtGraphExecDestroy(exec));
    STEP(grtGraphDestroy(graph));
    STEP(grtDeviceGraphMemTrim(0));
}

TEST(faults_in_capture) {
    sweep_with_fusion(false, capture_story);
}

/* Two nodes that batch, then two that chain. */
static grtGraph_t fusable_graph(int amount, grtGraphNode_t nodes[4]) {
    grtGraph_t graph;
    STEP(grtGraphCreate(&graph, 0));
    grtGraphNode_t clear = add_clear(graph);
    STEP(grtGraphAddKernelNode(&nodes[0], graph, &clear, 1, ADD(data, amount, 2)));
    STEP(grtGraphAddKernelNode(&nodes[1], graph, &clear, 1, ADD(data + 2, 2 * amount, 2)));
    STEP(grtGraphAddKernelNode(&nodes[2], graph, &nodes[0], 2, ADD(data, 10, COUNT)));
    STEP(grtGraphAddKernelNode(&nodes[3], graph, &nodes[2], 1, ADD(data, 100, COUNT)));
    add_download(graph, &nodes[3], 1);
    return graph;
}

static void update_story(void) {
    grtGraphNode_t nodes[4], others[4], refused;
    grtGraphExecUpdateResult outcome;
    grtGraphExecInfo info;
    grtGraphExec_t exec;
    grtGraph_t graph = fusable_graph(1, nodes), other = fusable_graph(3, others);
    STEP(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    STEP(grtGraphUpload(exec, stream));
    STEP(grtGraphExecGetInfo(exec, &info));
    if (!fault_victim()) assert_int_equal(info.dispatches < 5, fused);
    EXPECT(exec, 111, 111, 112, 112);
    STEP(grtGraphExecKernelNodeSetParams(exec, nodes[3], ADD(data + 1, 200, 2)));
    EXPECT(exec, 11, 211, 212, 12);
    STEP(grtGraphNodeSetEnabled(exec, nodes[2], 0));
    STEP(grtGraphExecUpdate(exec, other, &refused, &outcome));
    STEP(grtGraphUpload(exec, stream));
    STEP(grtGraphExecDebugDotPrint(exec, picture, 0));
    EXPECT(exec, 103, 103, 106, 106);
    STEP(grtGraphExecDestroy(exec));
    STEP(grtGraphDestroy(graph));
    STEP(grtGraphDestroy(other));
}

TEST(faults_in_updates) {
    sweep_with_fusion(false, update_story);
}

TEST(faults_in_fusion) {
    sweep_with_fusion(true, update_story);
}

/* The library keeps what it has learnt of a module, and its latest programs. A new module each time, with
 * one of more sets of options than it keeps programs, makes it read, generate and build again. */
static const char *const flags[] = {"-cl-mad-enable ",
                                    "-cl-no-signed-zeros ",
                                    "-cl-finite-math-only ",
                                    "-cl-unsafe-math-optimizations ",
                                    "-cl-denorms-are-zero ",
                                    "-cl-fast-relaxed-math ",
                                    "-cl-single-precision-constant "};

static unsigned builds;

static void compile_story(void) {
    static const char source[] = "#define INDEX get_global_id(0)\n"
                                 "int sum(int a, int b) { return a + b; }\n"
                                 "kernel void add(global int *data, int amount, int n) {\n"
                                 "    if (INDEX >= n) return;\n"
                                 "    data[INDEX] = sum(data[INDEX], amount);\n"
                                 "}\n";
    char options[256] = "", *end = options;
    for (size_t bit = 0; bit < LENGTH(flags); bit++)
        if (builds >> bit & 1) end = stpcpy(end, flags[bit]);

    grtModule_t module;
    grtGraphNode_t nodes[4];
    grtGraphExec_t exec;
    STEP(grtModuleLoadSource(&module, source, options));
    STEP(grtModuleGetFunction(&add, module, "add"));
    grtGraph_t graph = fusable_graph(1, nodes);
    spy_reset_counts();
    STEP(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    STEP(grtGraphUpload(exec, stream));
    builds += spy_calls("clBuildProgram") > 0;
    EXPECT(exec, 111, 111, 112, 112);
    STEP(grtGraphExecDestroy(exec));
    STEP(grtGraphDestroy(graph));
    STEP(grtModuleUnload(module));
}

/* The first run fills the cache of programs, whose growth would look like a leak. */
static void compile_story_with_full_cache(void) {
    for (unsigned run = builds; run < 1 << LENGTH(flags); run++) {
        compile_story();
        assert_int_equal(builds, run + 1);
    }
    compile_story();
}

TEST(faults_in_compiling) {
    if (device_is_simulated()) skip_because("filling the cache of programs takes too long on Oclgrind");
    sweep_with_fusion(true, compile_story_with_full_cache);
}

static void loop_story(void) {
    grtGraph_t graph;
    grtGraphExec_t exec;
    grtGraphNode_t loop, work, node;
    grtGraphNodeParams params = {.type = grtGraphNodeTypeConditional,
                                 .conditional = {.type = grtGraphCondTypeWhile, .size = 1}};
    STEP(grtGraphCreate(&graph, 0));
    STEP(grtGraphConditionalHandleCreate(&params.conditional.handle, graph, 2, grtGraphCondAssignDefault));
    grtGraphNode_t clear = add_clear(graph);
    STEP(grtGraphAddNode(&loop, graph, &clear, 1, &params));
    grtGraph_t body = params.conditional.phGraph_out[0];
    STEP(grtGraphAddKernelNode(&work, body, NULL, 0, ADD(data, 4, 3)));
    STEP(grtGraphAddKernelNode(&node, body, &work, 1,
                               ADD((void *)(uintptr_t)params.conditional.handle, -1, 1)));
    add_download(graph, &loop, 1);
    STEP(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    STEP(grtGraphUpload(exec, stream));
    EXPECT(exec, 8, 8, 8, 0);
    STEP(grtGraphExecDestroy(exec));
    STEP(grtGraphDestroy(graph));
}

TEST(faults_in_a_loop_on_the_host) {
    sweep_with_fusion(false, loop_story);
}

TEST(faults_in_a_loop_on_the_device) {
    sweep_with_fusion(true, loop_story);
}

TEST_GROUP(graph_faults, cmocka_unit_test_teardown(faults_in_building_and_launching, end_sweep),
           cmocka_unit_test_teardown(faults_in_capture, end_sweep),
           cmocka_unit_test_teardown(faults_in_updates, end_sweep),
           cmocka_unit_test_teardown(faults_in_fusion, end_sweep),
           cmocka_unit_test_teardown(faults_in_compiling, end_sweep),
           cmocka_unit_test_teardown(faults_in_a_loop_on_the_host, end_sweep),
           cmocka_unit_test_teardown(faults_in_a_loop_on_the_device, end_sweep));
