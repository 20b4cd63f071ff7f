/* Clones and child graphs. */
#include "fixture.h"

static grtGraphNode_t find(grtGraphNode_t original, grtGraph_t clone) {
    grtGraphNode_t node;
    assert_grt(grtGraphNodeFindInClone(&node, original, clone));
    return node;
}

TEST(a_clone_is_deep_and_independent) {
    int *p = new_ints(1);
    grtGraph_t child = new_graph();
    add_kernel(child, NULL, CALL("append", p, 2));
    grtGraphNode_t first = add_kernel(graph, NULL, CALL("store", p, 1)),
                   nested = add_child(graph, first, child);
    grtGraph_t clone = clone_of(graph);
    assert_grt(grtGraphKernelNodeSetParams(first, CALL("store", p, 3)));
    assert_grt(grtGraphKernelNodeSetParams(node_at(child_of(find(nested, clone)), 0), CALL("append", p, 4)));
    run_graph(graph);
    assert_holds(p, 32);
    assert_grt(grtGraphDestroy(graph));
    run_graph(clone);
    assert_holds(p, 14);
}

TEST(a_clone_keeps_the_order_of_edges) {
    grtGraphNode_t a = add_empty(graph, NULL), gone = add_empty(graph, a), b = add_empty(graph, NULL),
                   c = add_empty(graph, NULL);
    add_edge(graph, c, b);
    add_edge(graph, gone, b);
    add_edge(graph, a, b);
    assert_grt(grtGraphDestroyNode(gone));
    grtGraph_t clone = clone_of(graph);
    assert_depends_on(find(b, clone), NODES(find(c, clone), find(a, clone)));
    assert_grt(grtGraphDestroyNode(find(c, clone)));
    assert_depends_on(find(b, clone), NODES(find(a, clone)));
    assert_depends_on(b, NODES(c, a));
}

TEST(finding_in_a_clone_needs_both_nodes) {
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, NULL), node;
    grtGraph_t clone = clone_of(graph), none;
    assert_invalid(grtGraphClone(NULL, graph), "NULL");
    assert_invalid(grtGraphClone(&none, NULL), "NULL");
    assert_invalid(grtGraphNodeFindInClone(NULL, a, clone), "NULL");
    assert_invalid(grtGraphNodeFindInClone(&node, a, graph), "no clone");
    assert_invalid(grtGraphNodeFindInClone(&node, a, clone_of(clone)), "no clone");
    assert_invalid(grtGraphNodeFindInClone(&node, add_empty(graph, NULL), clone), "after");
    assert_grt(grtGraphDestroyNode(find(a, clone)));
    assert_invalid(grtGraphNodeFindInClone(&node, a, clone), "destroyed");
    assert_grt(grtGraphDestroyNode(b));
    assert_invalid(grtGraphNodeFindInClone(&node, b, clone), "destroyed");
}

TEST(all_of_a_child_runs_between_its_neighbours) {
    int *p = new_ints(3);
    grtGraph_t child = new_graph();
    add_kernel(child, NULL, CALL("append", p, 2));
    add_kernel(child, add_kernel(child, NULL, CALL("append", p + 1, 2)), CALL("append", p + 1, 3));
    grtGraphNode_t node = add_child(graph, add_fill(graph, NULL, FILL(p, 1, 3)), child);
    node = add_child(graph, node, new_graph());
    add_kernel(graph, node, GRID_CALL("append", 3, 1, POINTER(p), INT(4)));
    grtGraphExec_t exec = instantiate(graph);
    for (int fused = 0; fused < 2; fused++) {
        run(exec);
        assert_device_equal(p, ((int[]){124, 1234, 14}), 3 * sizeof(int));
        assert_grt(grtGraphUpload(exec, stream));
    }
}

TEST(a_child_is_cloned_and_then_belongs_to_its_node) {
    int *p = new_ints(1);
    grtGraph_t child = new_graph();
    add_kernel(child, NULL, CALL("store", p, 1));
    grtGraphNode_t node = add_child(graph, NULL, child);
    add_kernel(child, node_at(child, 0), CALL("append", p, 7));
    grtGraph_t embedded = child_of(node);
    assert_ptr_not_equal(embedded, child);
    assert_invalid(grtGraphDestroy(embedded), "belongs");
    add_kernel(embedded, node_at(embedded, 0), CALL("append", p, 2));
    run_graph(graph);
    assert_holds(p, 12);
    assert_grt(grtGraphDestroyNode(node));
    assert_invalid(grtGraphAddEmptyNode(&node, embedded, NULL, 0), "destroyed");
}

TEST(a_graph_can_be_added_to_itself_and_to_its_child) {
    int *p = new_ints(1);
    grtGraphNode_t node = add_kernel(graph, NULL, CALL("add", p, 1));
    for (int i = 0; i < 3; i++)
        node = add_child(graph, node, graph);
    grtGraph_t last = child_of(node);
    add_child(last, node_at(last, count_nodes(last) - 1), graph);
    run_graph(graph);
    assert_holds(p, 16);
}

TEST(children_are_flattened) {
    int *p = new_ints(4);
    grtGraph_t child = new_graph();
    add_kernel(child, add_kernel(child, NULL, CALL("add", p, 1)), CALL("add", p, 1));
    add_child(graph, add_child(graph, NULL, child), child);
    grtGraphExecInfo info = exec_info(instantiate(graph));
    assert_int_equal(info.nodes, 4);
    assert_int_equal(info.segments, 1);
    if (backend_is("native")) assert_int_equal(info.backend, grtGraphBackendNative);
}

TEST_GROUP(children, CASE(a_clone_is_deep_and_independent), CASE(a_clone_keeps_the_order_of_edges),
           CASE(finding_in_a_clone_needs_both_nodes), CASE(all_of_a_child_runs_between_its_neighbours),
           CASE(a_child_is_cloned_and_then_belongs_to_its_node),
           CASE(a_graph_can_be_added_to_itself_and_to_its_child), CASE(children_are_flattened));
