/* Two devices: of one platform, of two platforms, or behind two servers. */
#include "support/support.h"

#include <string.h>

enum { WORDS = 96, BYTES = WORDS * sizeof(uint32_t), BLOCK = 32 };

static const char source[] =
    "kernel void stir(global uint *p, uint v) { p[get_global_id(0)] = p[get_global_id(0)] * 31 + v; }";

struct side {
    grtFunction_t stir;
    grtStream_t stream;
    uint32_t *words;
};

static struct side sides[2];
static uint32_t expected[WORDS];

static int open_sides(void **state) {
    (void)state;
    int count;
    assert_grt(grtGetDeviceCount(&count));
    assert_int_equal(count, 2);
    for (uint32_t i = 0; i < WORDS; i++)
        expected[i] = i;
    for (int device = 1; device >= 0; device--) {
        struct side *side = &sides[device];
        assert_grt(grtSetDevice(device));
        if (!side->stir) assert_grt(grtModuleGetFunction(&side->stir, load_module(source), "stir"));
        assert_grt(grtStreamCreate(&side->stream));
        side->words = device_copy_of(expected, BYTES);
    }
    return 0;
}

static int close_sides(void **state) {
    for (int device = 0; device < 2; device++) {
        assert_grt(grtFree(sides[device].words));
        assert_grt(grtStreamDestroy(sides[device].stream));
    }
    return restore_environment(state);
}

static void model_stir(uint32_t value) {
    for (size_t i = 0; i < WORDS; i++)
        expected[i] = expected[i] * 31 + value;
}

static grtKernelNodeParams stir_params(int device, void **arguments) {
    return (grtKernelNodeParams){.func = sides[device].stir,
                                 .gridDim = {WORDS / BLOCK, 1, 1},
                                 .blockDim = {BLOCK, 1, 1},
                                 .kernelParams = arguments};
}

static void launch_stir(int device, uint32_t value) {
    grtKernelNodeParams params = stir_params(device, (void *[]){&sides[device].words, &value});
    assert_grt(grtLaunchKernel(params.func, params.gridDim, params.blockDim, params.kernelParams, 0,
                               sides[device].stream));
}

/* Stirs on each device in turn, and hands the words over after each. */
static grtGraph_t build_relay(uint32_t rounds) {
    grtGraph_t graph;
    grtGraphNode_t stir, copy = NULL;
    assert_grt(grtGraphCreate(&graph, 0));
    for (uint32_t round = 0; round < rounds; round++) {
        int device = (int)round % 2;
        grtKernelNodeParams params = stir_params(device, (void *[]){&sides[device].words, &round});
        assert_grt(grtGraphAddKernelNode(&stir, graph, &copy, copy != NULL, &params));
        assert_grt(grtGraphAddMemcpyNode1D(&copy, graph, &stir, 1, sides[!device].words, sides[device].words,
                                           BYTES, grtMemcpyDefault));
    }
    return graph;
}

TEST(a_graph_across_devices_honours_every_edge_and_says_why_it_is_eager) {
    enum { ROUNDS = 6, LAUNCHES = 8 };
    grtGraph_t graph = build_relay(ROUNDS);
    grtGraphExec_t exec;
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    grtGraphExecInfo info = exec_info(exec);
    assert_int_equal(info.backend, grtGraphBackendEager);
    assert_contains(info.reason, "several devices");
    for (uint32_t i = 0; i < LAUNCHES * ROUNDS; i++) {
        if (i % ROUNDS == 0) assert_grt(grtGraphLaunch(exec, sides[i / ROUNDS % 2].stream));
        model_stir(i % ROUNDS);
    }
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtStreamSynchronize(sides[1].stream));
    assert_device_equal(sides[0].words, expected, BYTES);
    assert_device_equal(sides[1].words, expected, BYTES);

    set_environment("GRAPHRT_BACKEND", "native");
    assert_grt_error(grtGraphInstantiate(&exec, graph, NULL, NULL, 0), grtErrorNotSupported,
                     "several devices");
    assert_grt(grtGraphDestroy(graph));
}

TEST(a_graph_of_one_device_follows_a_stream_of_the_other) {
    grtGraph_t graph;
    grtGraphExec_t exec;
    uint32_t got[WORDS];
    assert_grt(grtStreamBeginCapture(sides[1].stream, grtStreamCaptureModeGlobal));
    for (uint32_t i = 0; i < 4; i++)
        launch_stir(1, i);
    assert_grt(grtStreamEndCapture(sides[1].stream, &graph));
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    assert_grt(grtGraphUpload(exec, sides[0].stream));

    struct gate *gate = gate_close(sides[0].stream);
    assert_grt(grtMemsetD32Async(sides[1].words, 7, WORDS, sides[0].stream));
    assert_grt(grtGraphLaunch(exec, sides[0].stream));
    assert_grt(grtMemcpyAsync(got, sides[1].words, BYTES, grtMemcpyDeviceToHost, sides[0].stream));
    gate_open(gate);
    assert_grt(grtStreamSynchronize(sides[0].stream));
    for (size_t i = 0; i < WORDS; i++)
        assert_int_equal(got[i], (((7U * 31 + 0) * 31 + 1) * 31 + 2) * 31 + 3);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtGraphDestroy(graph));
}

TEST(events_order_streams_of_different_devices) {
    grtEvent_t handed_over;
    assert_grt(grtEventCreate(&handed_over));
    struct gate *gate = gate_close(sides[0].stream);
    launch_stir(0, 5);
    assert_grt(
        grtMemcpyAsync(sides[1].words, sides[0].words, BYTES, grtMemcpyDeviceToDevice, sides[0].stream));
    assert_grt(grtEventRecord(handed_over, sides[0].stream));
    assert_grt(grtStreamWaitEvent(sides[1].stream, handed_over, 0));
    launch_stir(1, 9);
    assert_int_equal(grtStreamQuery(sides[1].stream), grtErrorNotReady);
    gate_open(gate);
    assert_grt(grtStreamSynchronize(sides[1].stream));
    model_stir(5);
    model_stir(9);
    assert_device_equal(sides[1].words, expected, BYTES);
    assert_grt(grtEventDestroy(handed_over));
}

TEST(strided_copies_cross_in_both_directions) {
    enum { ROWS = 5, WIDTH = 7, FROM_PITCH = 40, TO_PITCH = 23 };
    for (int to = 0; to < 2; to++) {
        unsigned char from_bytes[BYTES], to_bytes[BYTES];
        download(from_bytes, sides[!to].words, BYTES);
        download(to_bytes, sides[to].words, BYTES);
        assert_grt(grtMemcpy2D((char *)sides[to].words + 3, TO_PITCH, (char *)sides[!to].words + 8,
                               FROM_PITCH, WIDTH, ROWS, grtMemcpyDeviceToDevice));
        for (size_t row = 0; row < ROWS; row++)
            memcpy(to_bytes + 3 + row * TO_PITCH, from_bytes + 8 + row * FROM_PITCH, WIDTH);
        assert_device_equal(sides[to].words, to_bytes, BYTES);
    }
}

TEST(work_cannot_move_to_another_device) {
    uint32_t value = 1;
    grtGraph_t graph = build_relay(1);
    grtGraphNode_t nodes[2];
    grtGraphExec_t exec;
    assert_grt(grtGraphGetNodes(graph, nodes, &(size_t){2}));
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    grtKernelNodeParams params = stir_params(1, (void *[]){&sides[1].words, &value});
    assert_grt_error(grtGraphExecKernelNodeSetParams(exec, nodes[0], &params), grtErrorInvalidValue,
                     "another device");
    assert_grt_error(grtLaunchKernel(params.func, params.gridDim, params.blockDim, params.kernelParams, 0,
                                     sides[0].stream),
                     grtErrorInvalidDevice, "belongs to device 1");

    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    assert_grt(grtGraphKernelNodeSetParams(nodes[0], &params));
    assert_grt_error(grtGraphExecUpdate(exec, graph, &culprit, &result), grtErrorGraphExecUpdateFailure,
                     "another device");
    assert_int_equal(result, grtGraphExecUpdateErrorUnsupportedFunctionChange);
    assert_ptr_equal(culprit, nodes[0]);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtGraphDestroy(graph));
}

#define WITH_SIDES(test) cmocka_unit_test_setup_teardown(test, open_sides, close_sides)
TEST_GROUP(several, WITH_SIDES(a_graph_across_devices_honours_every_edge_and_says_why_it_is_eager),
           WITH_SIDES(a_graph_of_one_device_follows_a_stream_of_the_other),
           WITH_SIDES(events_order_streams_of_different_devices),
           WITH_SIDES(strided_copies_cross_in_both_directions),
           WITH_SIDES(work_cannot_move_to_another_device));
