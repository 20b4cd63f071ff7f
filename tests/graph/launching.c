/* Instantiating and launching. */
#include "fixture.h"

TEST(each_launch_runs_the_graph_once) {
    int *p = new_ints(1);
    add_kernel(graph, NULL, CALL("add", p, 1));
    grtGraphExec_t exec = instantiate(graph);
    for (int i = 0; i < 10; i++)
        assert_grt(grtGraphLaunch(exec, stream));
    assert_holds(p, 10);
}

TEST(implied_edges_are_harmless_and_stay_in_the_graph) {
    int *p = new_ints(1);
    grtGraphNode_t nodes[5], before[2][10], after[2][10];
    size_t count = 10;
    for (size_t i = 0; i < LENGTH(nodes); i++)
        assert_grt(grtGraphAddKernelNode(&nodes[i], graph, nodes, i, CALL("append", p, (int)i + 1)));
    assert_grt(grtGraphGetEdges(graph, before[0], before[1], &count));
    run_graph(graph);
    assert_holds(p, 12345);
    assert_grt(grtGraphGetEdges(graph, after[0], after[1], &count));
    assert_int_equal(count, 10);
    assert_memory_equal(before, after, sizeof before);
}

TEST(edges_order_nodes_whatever_their_age) {
    int *p = new_ints(1);
    grtGraphNode_t last = add_kernel(graph, NULL, CALL("append", p, 3)), join = add_empty(graph, NULL);
    add_edge(graph, join, last);
    add_edge(graph, add_kernel(graph, add_fill(graph, NULL, FILL(p, 1, 1)), CALL("append", p, 2)), join);
    run_graph(graph);
    assert_holds(p, 123);
}

TEST(host_nodes_hold_up_their_dependents) {
    int *p = new_ints(1), host = 0;
    grtGraphNode_t node = add_kernel(graph, NULL, CALL("append", p, 1));
    node = add_host(graph, add_copy(graph, node, &host, p, sizeof host), host_append_9, &host);
    add_kernel(graph, add_copy(graph, node, p, &host, sizeof host), CALL("append", p, 2));
    grtGraphExec_t exec = instantiate(graph);
    for (int i = 0; i < 3; i++)
        assert_grt(grtGraphLaunch(exec, stream));
    assert_holds(p, 192192192);
}

TEST(empty_graphs_keep_the_stream_in_order) {
    int *p = new_ints(1);
    grtGraphExec_t bare = instantiate(graph);
    add_empty(graph, add_empty(graph, NULL));
    grtGraphExec_t hollow = instantiate(graph);
    assert_grt(launch(stream, CALL("append", p, 1)));
    assert_grt(grtGraphLaunch(bare, stream));
    assert_grt(grtGraphLaunch(hollow, stream));
    assert_grt(launch(stream, CALL("append", p, 2)));
    assert_holds(p, 12);
}

TEST(an_executable_is_a_snapshot) {
    int *p = new_ints(1);
    grtGraphNode_t node = add_kernel(graph, NULL, CALL("append", p, 1));
    grtGraphExec_t first = instantiate(graph);
    assert_grt(grtGraphKernelNodeSetParams(node, CALL("append", p, 2)));
    add_kernel(graph, node, CALL("append", p, 3));
    grtGraphExec_t second = instantiate(graph);
    assert_grt(grtGraphDestroy(graph));
    run(first);
    run(second);
    assert_holds(p, 123);
}

TEST(a_launch_takes_its_place_in_any_stream) {
    int *p = new_ints(1), result;
    add_kernel(graph, NULL, CALL("append", p, 2));
    grtGraphExec_t exec = instantiate(graph);
    const grtStream_t streams[] = {stream, NULL, grtStreamLegacy, grtStreamPerThread,
                                   new_stream(grtStreamNonBlocking)};
    for (size_t i = 0; i < LENGTH(streams); i++) {
        assert_grt(launch(streams[i], CALL("store", p, 1)));
        assert_grt(grtGraphLaunch(exec, streams[i]));
        assert_grt(launch(streams[i], CALL("append", p, 3)));
        assert_grt(grtMemcpyAsync(&result, p, sizeof result, grtMemcpyDeviceToHost, streams[i]));
        assert_grt(grtStreamSynchronize(streams[i]));
        assert_int_equal(result, 123);
    }
}

TEST(a_launch_follows_the_executables_launches_in_other_streams) {
    int *p = new_ints(1);
    grtStream_t other = new_stream(grtStreamNonBlocking);
    add_kernel(graph, NULL, CALL("append", p, 2));
    grtGraphExec_t exec = instantiate(graph);
    struct gate *gate = gate_close(stream);
    assert_grt(launch(stream, CALL("append", p, 1)));
    assert_grt(grtGraphLaunch(exec, stream));
    assert_grt(grtGraphLaunch(exec, other));
    assert_grt(launch(other, CALL("append", p, 3)));
    assert_int_equal(grtStreamQuery(other), grtErrorNotReady);
    gate_open(gate);
    assert_grt(grtStreamSynchronize(other));
    assert_holds(p, 1223);
}

TEST(everything_can_be_destroyed_while_launches_are_queued) {
    int *p = new_ints(1), host = 0;
    add_kernel(graph, add_host(graph, add_kernel(graph, NULL, CALL("append", p, 1)), host_increment, &host),
               CALL("append", p, 2));
    grtGraphExec_t exec = instantiate(graph);
    struct gate *gate = gate_close(stream);
    for (int i = 0; i < 3; i++)
        assert_grt(grtGraphLaunch(exec, stream));
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtGraphDestroy(graph));
    assert_invalid(grtGraphLaunch(exec, stream), "destroyed");
    assert_grt(grtStreamDestroy(stream));
    gate_open(gate);
    assert_grt(grtDeviceSynchronize());
    assert_holds(p, 121212);
    assert_int_equal(host, 3);
}

TEST(upload_runs_no_node) {
    int *p = new_ints(1), host = 0;
    add_host(graph, add_kernel(graph, NULL, CALL("add", p, 1)), host_increment, &host);
    assert_grt(grtGraphUpload(instantiate(graph), stream));
    assert_holds(p, 0);
    assert_int_equal(host, 0);
}

TEST(instantiation_reports_flags_and_failures) {
    grtGraphExec_t exec;
    unsigned long long flags;
    grtGraphInstantiateParams params = {.flags = grtGraphInstantiateFlagUpload |
                                                 grtGraphInstantiateFlagAutoFreeOnLaunch,
                                        .result_out = grtGraphInstantiateError,
                                        .uploadStream = stream};
    assert_grt(grtGraphInstantiateWithParams(&exec, graph, &params));
    assert_int_equal(params.result_out, grtGraphInstantiateSuccess);
    assert_grt(grtGraphExecGetFlags(exec, &flags));
    assert_int_equal(flags, grtGraphInstantiateFlagAutoFreeOnLaunch);
    assert_invalid(grtGraphExecGetFlags(exec, NULL), "NULL");
    assert_grt(grtGraphExecDestroy(exec));

    params.flags = 1 << 10;
    assert_invalid(grtGraphInstantiateWithParams(&exec, graph, &params), "flags");
    assert_int_equal(params.result_out, grtGraphInstantiateError);
    assert_invalid(grtGraphInstantiateWithFlags(&exec, graph, 1 << 10), "flags");
    assert_invalid(grtGraphInstantiateWithParams(&exec, graph, NULL), "NULL");
    assert_invalid(grtGraphInstantiate(NULL, graph, NULL, NULL, 0), "NULL");
    assert_invalid(grtGraphInstantiate(&exec, NULL, NULL, NULL, 0), "NULL");

    char log[200], stub[4];
    grtGraphNode_t downstream = add_empty(graph, NULL), a = add_empty(graph, NULL), b = add_empty(graph, a),
                   culprit = NULL;
    add_edge(graph, b, a);
    add_edge(graph, b, downstream);
    assert_invalid(grtGraphInstantiate(&exec, graph, &culprit, log, sizeof log), "cycle");
    assert_true(culprit == a || culprit == b);
    assert_contains(log, "cycle");
    assert_invalid(grtGraphInstantiate(&exec, graph, NULL, stub, sizeof stub), "cycle");
    assert_int_equal(strlen(stub), sizeof stub - 1);
    params.flags = 0;
    assert_invalid(grtGraphInstantiateWithParams(&exec, graph, &params), "cycle");
    assert_int_equal(params.result_out, grtGraphInstantiateInvalidStructure);
}

TEST(launching_checks_its_handles) {
    grtGraphExec_t exec = instantiate(graph);
    assert_invalid(grtGraphLaunch(NULL, stream), "NULL");
    assert_invalid(grtGraphLaunch((grtGraphExec_t)graph, stream), "another kind");
    assert_invalid(grtGraphUpload(NULL, stream), "NULL");
    assert_invalid(grtGraphExecDestroy(NULL), "NULL");
    assert_invalid(grtGraphExecGetInfo(exec, NULL), "NULL");
    assert_grt(grtStreamDestroy(stream));
    assert_grt_error(grtGraphLaunch(exec, stream), grtErrorContextIsDestroyed, NULL);
    assert_grt_error(grtGraphUpload(exec, stream), grtErrorContextIsDestroyed, NULL);
    assert_int_equal(grtPeekAtLastError(), grtErrorContextIsDestroyed);
    assert_contains(grtGetLastErrorDetail(), "grtGraphUpload");
}

TEST(freed_memory_stops_a_launch) {
    int *p = device_zeroes(sizeof *p);
    add_kernel(graph, NULL, CALL("store", p, 1));
    grtGraphExec_t exec = instantiate(graph);
    run(exec);
    assert_grt(grtFree(p));
    assert_int_not_equal(grtGraphLaunch(exec, stream), grtSuccess);
    assert_contains(grtGetLastErrorDetail(), "freed");
}

TEST(info_counts_nodes_and_segments) {
    int *p = new_ints(2), host = 0;
    set_environment("GRAPHRT_FUSION", "off");
    grtGraphNode_t node = add_kernel(graph, add_kernel(graph, NULL, CALL("add", p, 1)), CALL("add", p, 1));
    add_kernel(graph, add_host(graph, node, host_increment, &host), CALL("add", p, 1));
    grtGraphExecInfo info = exec_info(instantiate(graph));
    assert_int_equal(info.nodes, 4);
    assert_int_equal(info.dispatches, 3);
    assert_int_equal(info.segments, 2);
    assert_true(strlen(info.reason) > 0);
    if (backend_is("native")) assert_int_equal(info.backend, grtGraphBackendNative);
    if (backend_is("eager")) assert_int_equal(info.backend, grtGraphBackendEager);
}

enum { THREADS = 4, THREAD_LAUNCHES = 50 };

static void clone_and_launch(struct worker *worker) {
    int *target = (int *)worker->job + worker->index;
    grtStream_t own;
    grtGraph_t clone;
    grtGraphNode_t node;
    grtGraphExec_t exec;
    grtKernelNodeParams params;
    WORKER_TRY(worker, grtStreamCreate(&own));
    WORKER_TRY(worker, grtGraphClone(&clone, graph));
    WORKER_TRY(worker, grtGraphGetNodes(clone, &node, &(size_t){1}));
    WORKER_TRY(worker, grtGraphKernelNodeGetParams(node, &params));
    params.kernelParams[0] = &target;
    WORKER_TRY(worker, grtGraphKernelNodeSetParams(node, &params));
    WORKER_TRY(worker, grtGraphInstantiate(&exec, clone, NULL, NULL, 0));
    for (int i = 1; i <= THREAD_LAUNCHES; i++) {
        params.kernelParams[1] = &i;
        WORKER_TRY(worker, grtGraphExecKernelNodeSetParams(exec, node, &params));
        WORKER_TRY(worker, grtGraphLaunch(exec, own));
    }
    WORKER_TRY(worker, grtGraphExecDestroy(exec));
    WORKER_TRY(worker, grtGraphDestroy(clone));
    WORKER_TRY(worker, grtStreamSynchronize(own));
    WORKER_TRY(worker, grtStreamDestroy(own));
}

TEST(threads_use_their_own_graphs_at_once) {
    int *p = new_ints(THREADS);
    add_kernel(graph, NULL, CALL("add", p, 0));
    run_workers(THREADS, clone_and_launch, p);
    for (int i = 0; i < THREADS; i++)
        assert_holds(p + i, THREAD_LAUNCHES * (THREAD_LAUNCHES + 1) / 2);
}

TEST_GROUP(launching, CASE(each_launch_runs_the_graph_once),
           CASE(implied_edges_are_harmless_and_stay_in_the_graph), CASE(edges_order_nodes_whatever_their_age),
           CASE(host_nodes_hold_up_their_dependents), CASE(empty_graphs_keep_the_stream_in_order),
           CASE(an_executable_is_a_snapshot), CASE(a_launch_takes_its_place_in_any_stream),
           CASE(a_launch_follows_the_executables_launches_in_other_streams),
           CASE(everything_can_be_destroyed_while_launches_are_queued), CASE(upload_runs_no_node),
           CASE(instantiation_reports_flags_and_failures), CASE(launching_checks_its_handles),
           CASE(freed_memory_stops_a_launch), CASE(info_counts_nodes_and_segments),
           CASE(threads_use_their_own_graphs_at_once));
