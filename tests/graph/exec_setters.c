/* Changing single nodes of an executable. */
#include "fixture.h"

TEST(setters_change_the_executable_and_not_the_graph) {
    int *p = new_ints(3), one = 1, two = 2, counts[2] = {0};
    grtGraphNode_t store = add_kernel(graph, NULL, CALL("store", p, 1)),
                   fill = add_fill(graph, NULL, FILL(p + 1, 1, 1));
    grtGraphNode_t copy = add_copy(graph, NULL, p + 2, &one, sizeof one),
                   host = add_host(graph, NULL, host_increment, counts);
    grtGraphExec_t exec = instantiate(graph), sibling = instantiate(graph);
    run(exec);
    assert_grt(grtGraphExecKernelNodeSetParams(exec, store, CALL("store", p, 2)));
    assert_grt(grtGraphExecMemsetNodeSetParams(exec, fill, FILL(p + 1, 2, 1)));
    assert_grt(grtGraphExecMemcpyNodeSetParams1D(exec, copy, p + 2, &two, sizeof two, grtMemcpyHostToDevice));
    assert_grt(grtGraphExecHostNodeSetParams(exec, host, &(grtHostNodeParams){host_append_9, counts + 1}));
    run(exec);
    assert_device_equal(p, ((int[]){2, 2, 2}), 3 * sizeof(int));
    run(sibling);
    assert_device_equal(p, ((int[]){1, 1, 1}), 3 * sizeof(int));
    run(exec);
    run_graph(graph);
    assert_device_equal(p, ((int[]){1, 1, 1}), 3 * sizeof(int));
    assert_memory_equal(counts, ((int[]){3, 99}), sizeof counts);
}

TEST(a_kernel_may_change_in_every_way) {
    int *p = new_ints(1), *q = new_ints(33);
    grtGraphNode_t node = add_kernel(graph, NULL, CALL("store", p, 1));
    grtGraphExec_t exec = instantiate(graph);
    run(exec);
    assert_grt(grtGraphExecKernelNodeSetParams(
        exec, node, GRID_CALL("mirror", 2, 16, POINTER(q + 1), POINTER(new_ints(32)), INT(6))));
    run(exec);
    assert_holds(q, 0);
    assert_holds(q + 1, 6);
    assert_holds(q + 32, 7);
}

TEST(queued_launches_keep_their_parameters) {
    int *p = new_ints(4), hosts[4] = {0}, copies[4] = {0};
    grtGraphNode_t fill = add_fill(graph, NULL, FILL(p, 0, 1)),
                   step = add_kernel(graph, fill, CALL("append", p, 0));
    grtGraphNode_t copy = add_copy(graph, step, copies, p, sizeof *p),
                   host = add_host(graph, copy, host_increment, hosts);
    grtGraphExec_t exec = instantiate(graph);
    assert_grt(grtGraphUpload(exec, stream));
    struct gate *gate = gate_close(stream);
    for (int i = 0; i < 4; i++) {
        assert_grt(grtGraphExecMemsetNodeSetParams(exec, fill, FILL(p + i, i + 1, 1)));
        assert_grt(grtGraphExecKernelNodeSetParams(exec, step, CALL("append", p + i, i + 5)));
        assert_grt(
            grtGraphExecMemcpyNodeSetParams1D(exec, copy, copies + i, p + i, sizeof *p, grtMemcpyDefault));
        assert_grt(
            grtGraphExecHostNodeSetParams(exec, host, &(grtHostNodeParams){host_increment, hosts + i}));
        assert_grt(grtGraphLaunch(exec, stream));
    }
    assert_grt(grtGraphNodeSetEnabled(exec, step, 0));
    gate_open(gate);
    assert_grt(grtStreamSynchronize(stream));
    assert_memory_equal(copies, ((int[]){15, 26, 37, 48}), sizeof copies);
    assert_memory_equal(hosts, ((int[]){1, 1, 1, 1}), sizeof hosts);
}

TEST(the_node_must_be_one_that_was_instantiated) {
    int *p = new_ints(1);
    grtKernelNodeParams call = *CALL("store", p, 1), bad = call;
    grtGraphNode_t node = add_kernel(graph, NULL, &call), gone = add_kernel(graph, node, &call),
                   empty = add_empty(graph, NULL);
    grtGraphExec_t exec = instantiate(graph);
    grtGraph_t clone = clone_of(graph);
    assert_grt(grtGraphDestroyNode(gone));
    call.kernelParams[1] = INT(2);
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, gone, &call), NULL);
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, add_kernel(graph, NULL, &call), &call), NULL);
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, node_at(clone, 0), &call), NULL);
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, empty, &call), NULL);
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, NULL, &call), "NULL");
    assert_invalid(grtGraphExecKernelNodeSetParams(NULL, node, &call), "NULL");
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, node, NULL), "NULL");
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, node, FILL(p, 2, 1)), NULL);
    assert_invalid(grtGraphExecNodeSetParams(exec, node, NULL), "NULL");
    bad.func = NULL;
    assert_grt_error(grtGraphExecKernelNodeSetParams(exec, node, &bad), grtErrorInvalidDeviceFunction, NULL);
    run(exec);
    assert_holds(p, 1);
}

TEST(copies_stay_one_dimensional) {
    int *p = new_ints(16), *q = new_ints(16);
    grtMemcpy3DParms row = {.srcPtr = {p, 16, 16, 4},
                            .dstPtr = {q, 16, 16, 4},
                            .extent = {8, 1, 1},
                            .kind = grtMemcpyDeviceToDevice},
                     rows = row;
    rows.extent.height = 2;
    grtGraphNode_t linear = add_copy(graph, NULL, q, p, 4), boxed;
    assert_grt(grtGraphAddMemcpyNode(&boxed, graph, &linear, 1, &rows));
    grtGraphExec_t exec = instantiate(graph);
    assert_invalid(grtGraphExecMemcpyNodeSetParams(exec, linear, &rows), NULL);
    assert_invalid(grtGraphExecMemcpyNodeSetParams(exec, boxed, &row), NULL);
    assert_invalid(grtGraphExecMemcpyNodeSetParams1D(exec, linear, q, p, 0, grtMemcpyDefault), NULL);
    assert_invalid(grtGraphExecMemcpyNodeSetParams1D(exec, linear, q, p, 68, grtMemcpyDefault), NULL);
    assert_invalid(grtGraphExecMemcpyNodeSetParams1D(exec, linear, p + 1, p, 8, grtMemcpyDefault), "overlap");
    row.dstPos.y = 3;
    assert_grt(grtGraphExecMemcpyNodeSetParams(exec, linear, &row));
    set_int(p + 1, 5);
    run(exec);
    assert_holds(q + 13, 5);
}

TEST(only_a_one_row_fill_may_change_its_size) {
    int *p = new_ints(16);
    grtMemsetParams rows = {.dst = p + 4, .elementSize = 4, .height = 2, .pitch = 16, .value = 1, .width = 2},
                    bad;
    grtGraphNode_t line = add_fill(graph, NULL, FILL(p, 1, 1)), block = add_fill(graph, NULL, &rows);
    grtGraphExec_t exec = instantiate(graph);
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, line, &rows), NULL);
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, block, FILL(p, 1, 1)), NULL);
    bad = rows, bad.width = 3;
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, block, &bad), NULL);
    bad = rows, bad.pitch = 20;
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, block, &bad), NULL);
    bad = rows, bad.elementSize = 2;
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, block, &bad), NULL);
    rows.dst = p + 8, rows.value = 3;
    assert_grt(grtGraphExecMemsetNodeSetParams(exec, block, &rows));
    assert_grt(grtGraphExecMemsetNodeSetParams(exec, line, FILL(p, 2, 3)));
    run(exec);
    assert_device_equal(p, ((int[16]){2, 2, 2, 0, 0, 0, 0, 0, 3, 3, 0, 0, 3, 3}), 16 * sizeof(int));
}

/* append(first), then in a child of its own append(second). */
static grtGraph_t nested_pair(int *p, int first, int second) {
    grtGraph_t outer = new_graph(), inner = new_graph();
    add_kernel(inner, NULL, CALL("append", p, second));
    add_child(outer, add_kernel(outer, NULL, CALL("append", p, first)), inner);
    return outer;
}

TEST(a_child_is_updated_from_a_graph_of_its_shape) {
    int *p = new_ints(1);
    grtGraphNode_t node = add_child(graph, add_fill(graph, NULL, FILL(p, 0, 1)), nested_pair(p, 1, 2));
    grtGraphExec_t exec = instantiate(graph);
    grtGraph_t replacement = nested_pair(p, 3, 4), grown = nested_pair(p, 5, 6);
    assert_grt(grtGraphExecChildGraphNodeSetParams(exec, node, replacement));
    assert_grt(grtGraphDestroy(replacement));
    add_empty(child_of(node_at(grown, 1)), NULL);
    assert_invalid(grtGraphExecChildGraphNodeSetParams(exec, node, grown), NULL);
    assert_invalid(grtGraphExecChildGraphNodeSetParams(exec, node, NULL), "NULL");
    run(exec);
    assert_holds(p, 34);
    assert_grt(grtGraphExecNodeSetParams(
        exec, node, &(grtGraphNodeParams){.type = grtGraphNodeTypeGraph, .graph = {nested_pair(p, 7, 8)}}));
    assert_grt(grtGraphExecKernelNodeSetParams(exec, node_at(child_of(node), 0), CALL("append", p, 9)));
    run(exec);
    assert_holds(p, 98);
    run_graph(graph);
    assert_holds(p, 12);
}

static unsigned is_enabled(grtGraphExec_t exec, grtGraphNode_t node) {
    unsigned enabled;
    assert_grt(grtGraphNodeGetEnabled(exec, node, &enabled));
    return enabled;
}

TEST(a_disabled_node_only_orders_its_neighbours) {
    int *p = new_ints(2), seven = 7;
    grtGraphNode_t middle[3], node = add_kernel(graph, NULL, CALL("store", p, 1));
    middle[0] = add_copy(graph, node, p, &seven, sizeof seven);
    middle[1] = add_fill(graph, middle[0], FILL(p, 8, 1));
    middle[2] = add_kernel(graph, middle[1], CALL("store", p, 9));
    add_kernel(graph, middle[2], CALL("append", p, 2));
    grtGraphExec_t exec = instantiate(graph), sibling = instantiate(graph);
    const int left[] = {12, 72, 82};
    for (int i = 3; i-- > 0;) {
        assert_int_equal(is_enabled(exec, middle[i]), 1);
        assert_grt(grtGraphNodeSetEnabled(exec, middle[i], 0));
        assert_int_equal(is_enabled(exec, middle[i]), 0);
        assert_int_equal(is_enabled(sibling, middle[i]), 1);
        run(exec);
        assert_holds(p, left[i]);
    }
    assert_grt(grtGraphNodeSetEnabled(exec, middle[0], 5));
    assert_int_equal(is_enabled(exec, middle[0]), 1);
    run(exec);
    assert_holds(p, 72);
}

TEST(being_disabled_survives_updates) {
    int *p = new_ints(1);
    grtGraphNode_t node = add_kernel(graph, NULL, CALL("store", p, 1));
    grtGraphExec_t exec = instantiate(graph);
    assert_grt(grtGraphNodeSetEnabled(exec, node, 0));
    update_exec(exec, graph);
    assert_grt(grtGraphExecKernelNodeSetParams(exec, node, CALL("store", p, 2)));
    assert_int_equal(is_enabled(exec, node), 0);
    run(exec);
    assert_holds(p, 0);
    assert_grt(grtGraphNodeSetEnabled(exec, node, 1));
    run(exec);
    assert_holds(p, 2);
}

TEST(only_device_work_can_be_disabled) {
    int host;
    unsigned enabled;
    const grtGraphNode_t nodes[] = {add_empty(graph, NULL), add_host(graph, NULL, host_increment, &host),
                                    add_child(graph, NULL, new_graph()), add_record(graph, NULL, new_event()),
                                    NULL};
    grtGraphNode_t fill = add_fill(graph, NULL, FILL(new_ints(1), 1, 1));
    grtGraphExec_t exec = instantiate(graph);
    for (size_t i = 0; i < LENGTH(nodes); i++) {
        assert_invalid(grtGraphNodeSetEnabled(exec, nodes[i], 0), NULL);
        assert_invalid(grtGraphNodeGetEnabled(exec, nodes[i], &enabled), NULL);
    }
    assert_invalid(grtGraphNodeGetEnabled(exec, fill, NULL), "NULL");
}

TEST_GROUP(exec_setters, CASE(setters_change_the_executable_and_not_the_graph),
           CASE(a_kernel_may_change_in_every_way), CASE(queued_launches_keep_their_parameters),
           CASE(the_node_must_be_one_that_was_instantiated), CASE(copies_stay_one_dimensional),
           CASE(only_a_one_row_fill_may_change_its_size), CASE(a_child_is_updated_from_a_graph_of_its_shape),
           CASE(a_disabled_node_only_orders_its_neighbours), CASE(being_disabled_survives_updates),
           CASE(only_device_work_can_be_disabled));
