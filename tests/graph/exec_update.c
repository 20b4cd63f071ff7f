/* Updating an executable from a whole graph. */
#include "fixture.h"

/* Nodes 0 to 2: fill p with `start`, run `name` on it, and copy it to `out`. */
static grtGraph_t pipeline(int *p, int start, const char *name, int value, int *out) {
    grtGraph_t made = new_graph();
    add_copy(made, add_kernel(made, add_fill(made, NULL, FILL(p, start, 1)), CALL(name, p, value)), out, p,
             sizeof *p);
    return made;
}

TEST(an_update_takes_every_parameter) {
    int *p = new_ints(2), out[2] = {0};
    grtGraph_t first = pipeline(p, 1, "append", 2, out), second = pipeline(p + 1, 30, "add", 4, out + 1);
    grtGraphExec_t exec = instantiate(first);
    run(exec);
    update_exec(exec, second);
    assert_grt(grtGraphDestroy(second));
    run(exec);
    assert_memory_equal(out, ((int[]){12, 34}), sizeof out);
    assert_grt(grtGraphExecKernelNodeSetParams(exec, node_at(first, 1), CALL("add", p + 1, 5)));
    run(exec);
    assert_int_equal(out[1], 35);
}

TEST(an_update_undoes_setters_and_outlives_the_first_graph) {
    int *p = new_ints(1), out = 0;
    grtGraph_t first = pipeline(p, 1, "append", 2, &out);
    grtGraphExec_t exec = instantiate(first);
    assert_grt(grtGraphExecKernelNodeSetParams(exec, node_at(first, 1), CALL("append", p, 3)));
    update_exec(exec, first);
    run(exec);
    assert_int_equal(out, 12);
    assert_grt(grtGraphDestroy(first));
    update_exec(exec, pipeline(p, 4, "append", 5, &out));
    run(exec);
    assert_int_equal(out, 45);
}

TEST(an_update_leaves_queued_launches_alone) {
    int *p = new_ints(1), out[4] = {0};
    grtGraphExec_t exec = instantiate(pipeline(p, 0, "append", 0, out));
    assert_grt(grtGraphUpload(exec, stream));
    struct gate *gate = gate_close(stream);
    for (int i = 0; i < 4; i++) {
        update_exec(exec, pipeline(p, i + 1, "append", i, out + i));
        assert_grt(grtGraphLaunch(exec, stream));
    }
    gate_open(gate);
    assert_grt(grtStreamSynchronize(stream));
    assert_memory_equal(out, ((int[]){10, 21, 32, 43}), sizeof out);
}

TEST(a_refusal_says_why_and_changes_nothing) {
    int *p = new_ints(8), out = 0;
    grtGraphExec_t exec = instantiate(pipeline(p, 1, "append", 2, &out));

    grtGraph_t other = pipeline(p, 3, "append", 4, &out);
    add_empty(other, NULL);
    assert_update_refused(exec, other, grtGraphExecUpdateErrorTopologyChanged, NULL);

    other = pipeline(p, 3, "append", 4, &out);
    add_edge(other, node_at(other, 0), node_at(other, 2));
    assert_update_refused(exec, other, grtGraphExecUpdateErrorTopologyChanged, node_at(other, 2));

    other = pipeline(p, 3, "append", 4, &out);
    assert_grt(grtGraphDestroyNode(node_at(other, 2)));
    grtGraphNode_t last = add_empty(other, node_at(other, 1));
    assert_update_refused(exec, other, grtGraphExecUpdateErrorNodeTypeChanged, last);
    /* As in HIP, the type is reported before the dependencies. */
    add_edge(other, node_at(other, 0), last);
    assert_update_refused(exec, other, grtGraphExecUpdateErrorNodeTypeChanged, last);

    other = pipeline(p, 3, "append", 4, p + 1);
    assert_update_refused(exec, other, grtGraphExecUpdateErrorParametersChanged, node_at(other, 2));

    other = pipeline(p, 3, "append", 4, &out);
    assert_grt(grtGraphMemsetNodeSetParams(node_at(other, 0), &(grtMemsetParams){p, 4, 2, 16, 3, 1}));
    assert_update_refused(exec, other, grtGraphExecUpdateErrorParametersChanged, node_at(other, 0));

    run(exec);
    assert_int_equal(out, 12);
}

TEST(the_order_of_edges_is_part_of_the_shape) {
    grtGraph_t other = new_graph();
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, NULL), c = add_empty(other, NULL),
                   d = add_empty(other, NULL), join;
    assert_grt(grtGraphAddEmptyNode(&join, graph, NODES(a, b)));
    assert_grt(grtGraphAddEmptyNode(&join, other, NODES(d, c)));
    grtGraphExec_t exec = instantiate(graph);
    assert_update_refused(exec, other, grtGraphExecUpdateErrorTopologyChanged, join);
    assert_grt(grtGraphRemoveDependencies(other, &d, &join, 1));
    add_edge(other, d, join);
    update_exec(exec, other);
}

TEST(an_update_checks_its_arguments) {
    grtGraphExec_t exec = instantiate(graph);
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    assert_invalid(grtGraphExecUpdate(NULL, graph, &culprit, &result), "NULL");
    assert_invalid(grtGraphExecUpdate(exec, NULL, &culprit, &result), "NULL");
    assert_invalid(grtGraphExecUpdate(exec, graph, NULL, &result), "NULL");
    assert_invalid(grtGraphExecUpdate(exec, graph, &culprit, NULL), "NULL");
    update_exec(exec, graph);
}

TEST(an_update_reaches_children_host_nodes_and_events) {
    int *p = new_ints(1), out[2] = {0};
    grtGraph_t graphs[2] = {graph, new_graph()};
    grtEvent_t events[2] = {new_event(), new_event()};
    for (int i = 0; i < 2; i++) {
        grtGraphNode_t child = add_child(graphs[i], NULL, pipeline(p, 1, "append", i, out + i));
        add_record(graphs[i], add_host(graphs[i], child, host_append_9, out + i), events[i]);
    }
    grtGraphExec_t exec = instantiate(graph);
    update_exec(exec, graphs[1]);
    assert_grt(grtGraphLaunch(exec, stream));
    assert_grt(grtEventSynchronize(events[1]));
    assert_memory_equal(out, ((int[]){0, 119}), sizeof out);
}

TEST(an_equal_fill_of_rows_is_accepted_on_plain_memory) {
    int *p = new_ints(8);
    grtGraph_t captured[2];
    for (int i = 0; i < 2; i++) {
        begin_capture();
        assert_grt(grtMemset2DAsync(p, 16, 1, 4, 2, stream));
        captured[i] = end_capture();
    }
    grtGraphExec_t exec = instantiate(captured[0]);
    update_exec(exec, captured[1]);
    run(exec);
    assert_device_equal(p, ((int[8]){0x01010101, 0, 0, 0, 0x01010101}), 8 * sizeof(int));
}

static grtGraph_t chain(int *p, int length, int value) {
    grtGraph_t made = new_graph();
    grtGraphNode_t node = add_fill(made, NULL, FILL(p, 0, 1));
    grtKernelNodeParams call = *CALL("add", p, value);
    for (int i = 0; i < length; i++)
        node = add_kernel(made, node, &call);
    return made;
}

TEST(long_chains_are_updated) {
    int *p = new_ints(1);
    for (int length = repeats(1024); length <= repeats(8192); length *= 8) {
        grtGraphExec_t exec = instantiate(chain(p, length, 1));
        for (int value = 1; value <= 2; value++) {
            update_exec(exec, chain(p, length, value));
            run(exec);
            assert_holds(p, length * value);
        }
    }
}

TEST(an_update_can_make_independent_work_dependent) {
    enum { COUNT = 8 };
    int *p = new_ints(COUNT);
    grtGraph_t captured[2];
    for (int shared = 0; shared < 2; shared++) {
        begin_capture();
        for (int i = 0; i < COUNT; i++)
            assert_grt(launch(stream, CALL("append", shared ? p : p + i, i + 1)));
        captured[shared] = end_capture();
    }
    grtGraphExec_t exec = instantiate(captured[0]);
    assert_grt(grtGraphUpload(exec, stream));
    run(exec);
    assert_device_equal(p, ((int[]){1, 2, 3, 4, 5, 6, 7, 8}), COUNT * sizeof(int));
    update_exec(exec, captured[1]);
    for (int pass = 0; pass < 2; pass++) {
        set_int(p, 0);
        run(exec);
        assert_holds(p, 12345678);
        assert_grt(grtGraphUpload(exec, stream));
    }
}

TEST_GROUP(exec_update, CASE(an_update_takes_every_parameter),
           CASE(an_update_undoes_setters_and_outlives_the_first_graph),
           CASE(an_update_leaves_queued_launches_alone), CASE(a_refusal_says_why_and_changes_nothing),
           CASE(the_order_of_edges_is_part_of_the_shape), CASE(an_update_checks_its_arguments),
           CASE(an_update_reaches_children_host_nodes_and_events),
           CASE(an_equal_fill_of_rows_is_accepted_on_plain_memory), CASE(long_chains_are_updated),
           CASE(an_update_can_make_independent_work_dependent));
