/* PoCL-Remote's faults, against the one server that tools/with-servers starts for this program. */
#include "support/support.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

static const char source[] =
    "uint lanes(void);\n"
    "kernel void add(global uint *p, uint v) { p[get_global_id(0)] += v; }\n"
    "kernel void add_lanes(global uint *p, uint v) { p[get_global_id(0)] += v * lanes(); }\n"
    "uint lanes(void) { return get_local_size(0); }\n";

enum { BLOCK = 4, WORDS = 16 * BLOCK };

/* Runs `add`, `middle` and `add` again on all words but the first. */
static grtGraphExec_t instantiate_chain(uint32_t *words, const char *middle, grtGraphBackend expected) {
    const char *names[] = {"add", middle, "add"};
    uint32_t *inside = words + 1, value = 1;
    grtGraph_t graph;
    grtGraphNode_t node = NULL;
    grtGraphExec_t exec;
    assert_grt(grtGraphCreate(&graph, 0));
    for (size_t i = 0; i < LENGTH(names); i++, value *= 10) {
        grtKernelNodeParams params = {.func = shared_kernel(source, names[i]),
                                      .gridDim = {WORDS / BLOCK, 1, 1},
                                      .blockDim = {BLOCK, 1, 1},
                                      .kernelParams = (void *[]){&inside, &value}};
        assert_grt(grtGraphAddKernelNode(&node, graph, (grtGraphNode_t[]){node}, node != NULL, &params));
    }
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    assert_int_equal(exec_info(exec).backend, expected);
    assert_grt(grtGraphDestroy(graph));
    return exec;
}

static void assert_one_launch_adds(const char *middle, int sum) {
    uint32_t *words = device_zeroes((WORDS + 1) * sizeof *words);
    grtGraphExec_t exec = instantiate_chain(words, middle, grtGraphBackendNative);
    assert_int_equal(download_int(words + 1), 0);
    assert_grt(grtGraphLaunch(exec, NULL));
    assert_int_equal(download_int(words), 0);
    assert_int_equal(download_int(words + WORDS), sum);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtFree(words));
}

TEST(recording_a_kernel_that_was_never_launched_does_not_run_it) {
    assert_one_launch_adds("add", 111);
}

TEST(a_kernel_keeps_its_block_size_between_recorded_ones) {
    assert_one_launch_adds("add_lanes", 101 + 10 * BLOCK);
}

static void assert_no_launch_is_lost(const char *backend, grtGraphBackend expected) {
    enum { LAUNCHES = 2000, BURST = 20 };
    set_environment("GRAPHRT_BACKEND", backend);
    uint32_t *words = device_zeroes((WORDS + 1) * sizeof *words);
    grtGraphExec_t exec = instantiate_chain(words, "add", expected);
    /* One at a time, then in bursts. */
    for (int i = 0; i < LAUNCHES; i++) {
        assert_grt(grtGraphLaunch(exec, NULL));
        if (i < LAUNCHES / 2 || i % BURST == 0) assert_grt(grtStreamSynchronize(NULL));
    }
    assert_int_equal(download_int(words + WORDS), 111 * LAUNCHES);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtFree(words));
}

TEST(no_back_end_loses_a_launch) {
    assert_no_launch_is_lost("auto", grtGraphBackendEager);
    assert_no_launch_is_lost("fastest", grtGraphBackendEager);
    assert_no_launch_is_lost("native", grtGraphBackendNative);
}

/* It comes last, since it leaves no server. */
TEST(a_dead_server_is_an_error) {
    const char *server = getenv("GRAPHRT_TEST_SERVERS");
    if (!server) skip_because("tools/with-servers did not start this program");
    uint32_t *words = device_zeroes((WORDS + 1) * sizeof *words), word;
    grtGraphExec_t exec = instantiate_chain(words, "add", grtGraphBackendNative);
    grtGraphExec_t unused = instantiate_chain(words, "add", grtGraphBackendNative);
    /* The first launch may come before the buffer is ready. */
    for (int i = 0; i < 3; i++) {
        assert_grt(grtGraphLaunch(exec, NULL));
        assert_grt(grtDeviceSynchronize());
    }
    pid_t id = (pid_t)strtol(server, NULL, 10);
    assert_true(id > 1);
    assert_int_equal(kill(id, SIGKILL), 0);

    /* The client learns of it when its connection closes. */
    grtError_t error = grtSuccess;
    for (int i = 0; i < 1000 && error == grtSuccess; i++) {
        struct timespec pause = {.tv_nsec = 200000000};
        nanosleep(&pause, NULL);
        error = grtGraphLaunch(exec, NULL);
        if (error == grtSuccess) error = grtMemcpy(&word, words, sizeof word, grtMemcpyDeviceToHost);
    }
    assert_int_not_equal(error, grtSuccess);
    assert_contains(grtGetLastErrorDetail(), "CL_DEVICE_NOT_AVAILABLE");
    /* A buffer runs once, so only this one still has a buffer to offer the driver. */
    assert_grt_error(grtGraphLaunch(unused, NULL), grtErrorNoDevice, "CL_DEVICE_NOT_AVAILABLE");
    assert_grt(grtGraphExecDestroy(unused));
    assert_grt(grtGraphExecDestroy(exec));
}

TEST_GROUP(remote, cmocka_unit_test(recording_a_kernel_that_was_never_launched_does_not_run_it),
           cmocka_unit_test(a_kernel_keeps_its_block_size_between_recorded_ones),
           cmocka_unit_test_teardown(no_back_end_loses_a_launch, restore_environment),
           cmocka_unit_test(a_dead_server_is_an_error));
