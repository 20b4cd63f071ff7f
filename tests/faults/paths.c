/* What the library really asks of the driver, seen in its OpenCL calls. */
#include "runtime/kernels.h"
#include "spy.h"

#define KERNEL_ENQUEUES "clEnqueueNDRangeKernel"
#define KERNEL_RECORDS "clCommandNDRangeKernelKHR"
#define BUFFER_ENQUEUES "clEnqueueCommandBufferKHR"
#define COMPILES "cl@(BuildProgram|CreateProgram*)"
#define WAITS "cl@(Finish|WaitForEvents)"

struct chain {
    grtGraph_t graph;
    grtGraphExec_t exec;
    grtGraphNode_t first, last;
    int *counter;
};

/* `length` nodes that each add 1, with a host node after every `host_period` unless that is 0. */
static struct chain make_chain(int length, int host_period) {
    struct chain chain = {.counter = device_zeroes(sizeof(int))};
    int one = 1;
    grtKernelNodeParams add = linear_launch(kernel("add"), 1, ARGUMENTS(&chain.counter, &one, &one));
    grtGraphNode_t previous = NULL;
    assert_grt(grtGraphCreate(&chain.graph, 0));
    for (int i = 1; i <= length; i++) {
        assert_grt(grtGraphAddKernelNode(&chain.last, chain.graph, &previous, previous != NULL, &add));
        previous = chain.last;
        if (i == 1) chain.first = chain.last;
        if (host_period && i % host_period == 0 && i < length)
            assert_grt(grtGraphAddHostNode(&previous, chain.graph, &chain.last, 1,
                                           &(grtHostNodeParams){do_nothing, NULL}));
    }
    assert_grt(grtGraphInstantiate(&chain.exec, chain.graph, NULL, NULL, 0));
    assert_grt(grtGraphUpload(chain.exec, NULL));
    return chain;
}

static void set_amount(struct chain *chain, grtGraphNode_t node, int amount) {
    int one = 1;
    grtKernelNodeParams add = linear_launch(kernel("add"), 1, ARGUMENTS(&chain->counter, &amount, &one));
    assert_grt(grtGraphExecKernelNodeSetParams(chain->exec, node, &add));
}

static void check_and_destroy(struct chain *chain, int sum) {
    assert_int_equal(download_int(chain->counter), sum);
    assert_grt(grtGraphExecDestroy(chain->exec));
    assert_grt(grtGraphDestroy(chain->graph));
    assert_grt(grtFree(chain->counter));
}

static bool is_native(grtGraphExec_t exec) {
    return exec_info(exec).backend == grtGraphBackendNative;
}

TEST(the_back_end_that_is_reported_is_the_one_that_runs) {
    enum { NODES = 12, LAUNCHES = 5 };
    set_environment("GRAPHRT_FUSION", "off");
    spy_reset_counts();
    struct chain chain = make_chain(NODES, 0);
    bool native = is_native(chain.exec);
    if (!backend_is("auto")) assert_int_equal(native, backend_is("native"));
    assert_int_equal(spy_calls(KERNEL_RECORDS), native ? NODES : 0);
    assert_int_equal(spy_calls("clFinalizeCommandBufferKHR"), native);

    spy_reset_counts();
    for (int i = 0; i < LAUNCHES; i++)
        run_exec(chain.exec);
    assert_int_equal(spy_calls(BUFFER_ENQUEUES), native ? LAUNCHES : 0);
    assert_int_equal(spy_calls(KERNEL_ENQUEUES), native ? 0 : NODES * LAUNCHES);
    assert_int_equal(spy_calls(KERNEL_RECORDS), 0);
    check_and_destroy(&chain, NODES * LAUNCHES);
}

TEST(host_nodes_split_a_graph_into_segments_that_stay_native) {
    set_environment("GRAPHRT_FUSION", "off");
    struct chain chain = make_chain(12, 4);
    assert_int_equal(exec_info(chain.exec).segments, 3);
    spy_reset_counts();
    run_exec(chain.exec);
    assert_int_equal(spy_calls(BUFFER_ENQUEUES), is_native(chain.exec) ? 3 : 0);
    assert_int_equal(spy_calls(KERNEL_ENQUEUES), is_native(chain.exec) ? 0 : 12);
    check_and_destroy(&chain, 12);
}

TEST(a_batch_is_one_dispatch) {
    enum { NODES = 100 };
    set_environment("GRAPHRT_FUSION", "on");
    int *data = device_zeroes(NODES * sizeof *data);
    grtGraphExec_t exec = make_exec(independent_adds(kernel("add"), data, NODES));
    assert_int_equal(exec_info(exec).dispatches, 1);
    spy_reset_counts();
    run_exec(exec);
    assert_int_equal(spy_calls(KERNEL_ENQUEUES), !is_native(exec));
    assert_int_equal(spy_calls(BUFFER_ENQUEUES), is_native(exec));
    assert_int_equal(download_int(data + NODES - 1), NODES);

    /* A graph of the same shape shares the program. */
    spy_reset_counts();
    grtGraphExec_t same = make_exec(independent_adds(kernel("add"), data, NODES));
    assert_int_equal(exec_info(same).dispatches, 1);
    assert_int_equal(spy_calls(COMPILES), 0);
    assert_grt(grtGraphExecDestroy(same));
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtFree(data));
}

TEST(an_update_records_only_a_piece_again) {
    enum { NODES = 4000 };
    if (!backend_is("native")) skip_because("only the native back end records");
    set_environment("GRAPHRT_FUSION", "off");
    struct chain chain = make_chain(NODES, 0);
    run_exec(chain.exec);
    spy_reset_counts();
    set_amount(&chain, chain.last, 2);
    for (int i = 0; i < 4; i++)
        run_exec(chain.exec);
    assert_in_range(spy_calls(KERNEL_RECORDS) + spy_calls(KERNEL_ENQUEUES), 0, NODES / 3);
    assert_int_equal(spy_calls(COMPILES), 0);
    check_and_destroy(&chain, 5 * NODES + 4);
}

TEST(a_piece_that_keeps_changing_is_recorded_once_it_rests) {
    enum { NODES = 12, UPDATES = 6 };
    if (!backend_is("native")) skip_because("only the native back end records");
    set_environment("GRAPHRT_FUSION", "off");
    struct chain chain = make_chain(NODES, 0);
    run_exec(chain.exec);
    spy_reset_counts();
    for (int i = 0; i < UPDATES; i++) {
        set_amount(&chain, chain.last, i % 2 ? 1 : 3);
        run_exec(chain.exec);
    }
    assert_int_equal(spy_calls(KERNEL_RECORDS), NODES);
    run_exec(chain.exec);
    assert_int_equal(spy_calls(KERNEL_RECORDS), 2 * NODES);
    check_and_destroy(&chain, (UPDATES + 2) * NODES + UPDATES);
}

TEST(an_update_of_a_fused_node_compiles_nothing) {
    enum { NODES = 12 };
    set_environment("GRAPHRT_FUSION", "on");
    struct chain chain = make_chain(NODES, 0);
    assert_int_equal(exec_info(chain.exec).dispatches, 1);
    spy_reset_counts();
    set_amount(&chain, chain.first, 100);
    assert_int_equal(exec_info(chain.exec).dispatches, 1);
    assert_grt(grtGraphUpload(chain.exec, NULL));
    run_exec(chain.exec);
    assert_int_equal(spy_calls(COMPILES), 0);
    check_and_destroy(&chain, NODES + 99);
}

TEST(launches_and_updates_neither_compile_nor_wait) {
    const char *fusion[] = {"off", "on"};
    for (size_t f = 0; f < LENGTH(fusion); f++) {
        set_environment("GRAPHRT_FUSION", fusion[f]);
        grtStream_t stream = new_stream(grtStreamNonBlocking);
        struct chain chain = make_chain(12, 6);
        struct gate *gate = gate_close(stream);
        spy_reset_counts();
        for (int i = 1; i <= 20; i++) {
            set_amount(&chain, chain.last, i);
            assert_grt(grtGraphLaunch(chain.exec, stream));
        }
        size_t waits = spy_own_calls(WAITS), compiles = spy_calls(COMPILES);
        gate_open(gate);
        assert_int_equal(waits, 0);
        assert_int_equal(compiles, 0);
        assert_grt(grtStreamSynchronize(stream));
        assert_grt(grtStreamDestroy(stream));
        check_and_destroy(&chain, 20 * 11 + 210);
    }
}

TEST(launches_and_updates_neither_ask_the_driver_for_its_macros) {
    enum { LARGE = 1 << 20 };
    static const char source[] = "kernel void add(global int *p, int amount, int n) {\n"
                                 "#ifdef cl_khr_no_such_extension\n"
                                 "    amount = 0;\n"
                                 "#endif\n"
                                 "    if (get_global_id(0) < n) *p += amount;\n"
                                 "}\n";
    set_environment("GRAPHRT_FUSION", "off");
    struct chain chain = make_chain(2, 0);
    /* At the start of a buffer of its own, so that no device needs an offset kernel. */
    int *other = device_zeroes(LARGE), one = 1;
    grtKernelNodeParams add = linear_launch(shared_kernel(source, "add"), 1, ARGUMENTS(&other, &one, &one));
    spy_reset_counts();
    assert_grt(grtGraphExecKernelNodeSetParams(chain.exec, chain.last, &add));
    run_exec(chain.exec);
    assert_int_equal(spy_calls(COMPILES), 0);
    assert_int_equal(download_int(other), 1);
    check_and_destroy(&chain, 1);
    assert_grt(grtFree(other));
}

TEST_GROUP(paths,
           cmocka_unit_test_teardown(launches_and_updates_neither_ask_the_driver_for_its_macros,
                                     restore_environment),
           cmocka_unit_test_teardown(the_back_end_that_is_reported_is_the_one_that_runs, restore_environment),
           cmocka_unit_test_teardown(host_nodes_split_a_graph_into_segments_that_stay_native,
                                     restore_environment),
           cmocka_unit_test_teardown(a_batch_is_one_dispatch, restore_environment),
           cmocka_unit_test_teardown(an_update_records_only_a_piece_again, restore_environment),
           cmocka_unit_test_teardown(a_piece_that_keeps_changing_is_recorded_once_it_rests,
                                     restore_environment),
           cmocka_unit_test_teardown(an_update_of_a_fused_node_compiles_nothing, restore_environment),
           cmocka_unit_test_teardown(launches_and_updates_neither_compile_nor_wait, restore_environment));
