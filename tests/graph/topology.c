/* Graphs, edges and the list getters. */
#include "fixture.h"

TEST(create_checks_its_arguments) {
    grtGraph_t made;
    assert_invalid(grtGraphCreate(NULL, 0), "NULL");
    assert_invalid(grtGraphCreate(&made, 1), "flags");
    assert_invalid(grtGraphDestroy(NULL), "NULL");
    assert_invalid(grtGraphDestroy((grtGraph_t)stream), "another kind");
}

TEST(handles_stay_dead_when_their_memory_is_reused) {
    grtGraphNode_t node = add_empty(graph, NULL);
    grtGraphNodeType type;
    assert_grt(grtGraphDestroy(graph));
    for (int i = 0; i < 8; i++)
        add_empty(new_graph(), NULL);
    assert_invalid(grtGraphDestroy(graph), "destroyed");
    assert_invalid(grtGraphNodeGetType(node, &type), "destroyed");
    assert_invalid(grtGraphAddEmptyNode(&node, graph, NULL, 0), "destroyed");
}

TEST(bad_dependencies_add_no_node) {
    grtGraphNode_t a = add_empty(graph, NULL), foreign = add_empty(new_graph(), NULL), node;
    assert_invalid(grtGraphAddEmptyNode(NULL, graph, NULL, 0), "NULL");
    assert_invalid(grtGraphAddEmptyNode(&node, graph, NULL, 1), "NULL");
    assert_invalid(grtGraphAddEmptyNode(&node, graph, NODES(a, NULL)), "dependencies[1]");
    assert_invalid(grtGraphAddEmptyNode(&node, graph, NODES(a, foreign)), "another graph");
    assert_invalid(grtGraphAddEmptyNode(&node, graph, NODES(a, a)), "repeats");
    assert_int_equal(count_nodes(graph), 1);
    assert_int_equal(count_edges(graph), 0);
}

TEST(edges_are_added_all_or_none) {
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, a), c = add_empty(graph, NULL);
    grtGraphNode_t foreign = add_empty(new_graph(), NULL);
    assert_invalid(grtGraphAddDependencies(graph, (grtGraphNode_t[]){b, a}, NODES(c, b)), "exists");
    assert_invalid(grtGraphAddDependencies(graph, (grtGraphNode_t[]){b, b}, NODES(c, c)), "exists");
    assert_invalid(grtGraphAddDependencies(graph, (grtGraphNode_t[]){b, c}, NODES(c, c)), "itself");
    assert_invalid(grtGraphAddDependencies(graph, (grtGraphNode_t[]){b, a}, NODES(c, foreign)),
                   "another graph");
    assert_invalid(grtGraphAddDependencies(graph, NULL, &c, 1), "NULL");
    assert_grt(grtGraphAddDependencies(graph, NULL, NULL, 0));
    assert_int_equal(count_edges(graph), 1);
    assert_grt(grtGraphAddDependencies(graph, (grtGraphNode_t[]){b, a}, NODES(c, c)));
    assert_depends_on(c, NODES(b, a));
}

TEST(edges_are_removed_all_or_none) {
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, a), c = add_empty(graph, b);
    add_edge(graph, a, c);
    assert_invalid(grtGraphRemoveDependencies(graph, (grtGraphNode_t[]){b, c}, NODES(c, a)), "not exist");
    assert_invalid(grtGraphRemoveDependencies(graph, (grtGraphNode_t[]){b, b}, NODES(c, c)), "not exist");
    assert_invalid(grtGraphRemoveDependencies(graph, &a, NULL, 1), "NULL");
    assert_grt(grtGraphRemoveDependencies(graph, NULL, NULL, 0));
    assert_depends_on(c, NODES(b, a));
    assert_grt(grtGraphRemoveDependencies(graph, &b, &c, 1));
    assert_depends_on(c, NODES(a));
    assert_int_equal(count_edges(graph), 2);
}

TEST(destroying_a_node_does_not_bridge_it) {
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, a), c = add_empty(graph, b), roots[3];
    size_t count = LENGTH(roots);
    assert_grt(grtGraphDestroyNode(b));
    assert_invalid(grtGraphDestroyNode(b), "destroyed");
    assert_int_equal(count_edges(graph), 0);
    assert_grt(grtGraphGetRootNodes(graph, roots, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(roots, ((grtGraphNode_t[]){a, c, NULL}), sizeof roots);
}

TEST(lists_fill_what_fits_and_clear_the_rest) {
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, a), c = add_empty(graph, a);
    grtGraphNode_t list[4] = {c, c, c, c}, to[4] = {a, a, a, a};
    size_t count = 2;
    assert_grt(grtGraphGetNodes(graph, list, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(list, ((grtGraphNode_t[]){a, b, c, c}), sizeof list);
    count = 4;
    assert_grt(grtGraphNodeGetDependentNodes(a, list, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(list, ((grtGraphNode_t[]){b, c, NULL, NULL}), sizeof list);
    count = 1;
    assert_grt(grtGraphNodeGetDependentNodes(a, list, &count));
    assert_int_equal(count, 1);
    assert_grt(grtGraphNodeGetDependentNodes(a, NULL, &count));
    assert_int_equal(count, 2);
    count = 3;
    assert_grt(grtGraphGetEdges(graph, list, to, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(list, ((grtGraphNode_t[]){a, a, NULL, NULL}), sizeof list);
    assert_memory_equal(to, ((grtGraphNode_t[]){b, c, NULL, a}), sizeof to);
    count = 0;
    assert_grt(grtGraphGetNodes(graph, list, &count));
    assert_int_equal(count, 0);
}

TEST(lists_check_their_arguments) {
    grtGraphNode_t a = add_empty(graph, NULL), list[1];
    size_t count = 1;
    assert_invalid(grtGraphGetNodes(graph, list, NULL), "count");
    assert_invalid(grtGraphGetRootNodes(graph, list, NULL), "count");
    assert_invalid(grtGraphGetEdges(graph, list, list, NULL), "count");
    assert_invalid(grtGraphNodeGetDependencies(a, list, NULL), "count");
    assert_invalid(grtGraphNodeGetDependentNodes(NULL, list, &count), "NULL");
    assert_invalid(grtGraphGetEdges(graph, list, NULL, &count), "NULL");
    assert_invalid(grtGraphGetEdges(graph, NULL, list, &count), "NULL");
    assert_invalid(grtGraphNodeGetType(a, NULL), "NULL");
}

TEST(a_cycle_is_accepted_until_instantiation) {
    grtGraphNode_t a = add_empty(graph, NULL), b = add_empty(graph, a);
    grtGraph_t parent = new_graph();
    grtGraphExec_t exec;
    add_edge(graph, b, a);
    add_child(parent, NULL, graph);
    assert_invalid(grtGraphInstantiate(&exec, graph, NULL, NULL, 0), "cycle");
    assert_invalid(grtGraphInstantiate(&exec, parent, NULL, NULL, 0), "cycle");
    assert_grt(grtGraphRemoveDependencies(graph, &b, &a, 1));
    run_graph(graph);
}

enum { MODEL_NODES = 24 };

/* When each edge was added, or 0. */
static void assert_edges_match(const grtGraphNode_t *nodes, int added[MODEL_NODES][MODEL_NODES], int now) {
    size_t total = 0;
    for (int to = 0; to < MODEL_NODES; to++) {
        grtGraphNode_t expected[MODEL_NODES];
        size_t count = 0;
        for (int last = 0;;) {
            int next = -1, time = now + 1;
            for (int from = 0; from < MODEL_NODES; from++)
                if (added[from][to] > last && added[from][to] < time) time = added[next = from][to];
            if (next < 0) break;
            expected[count++] = nodes[next];
            last = time;
        }
        assert_depends_on(nodes[to], expected, count);
        total += count;
    }
    assert_int_equal(count_edges(graph), total);
}

TEST(random_edits_keep_the_order_of_edges) {
    grtGraphNode_t nodes[MODEL_NODES];
    int added[MODEL_NODES][MODEL_NODES] = {{0}};
    unsigned seed = 1;
    for (int i = 0; i < MODEL_NODES; i++)
        nodes[i] = add_empty(graph, NULL);
    for (int now = 1; now <= 20000; now++) {
        int from = rand_r(&seed) % MODEL_NODES, to = rand_r(&seed) % MODEL_NODES;
        if (from == to) {
            assert_grt(grtGraphDestroyNode(nodes[to]));
            nodes[to] = add_empty(graph, NULL);
            for (int other = 0; other < MODEL_NODES; other++)
                added[other][to] = added[to][other] = 0;
        } else if (added[from][to]) {
            assert_grt(grtGraphRemoveDependencies(graph, &nodes[from], &nodes[to], 1));
            added[from][to] = 0;
        } else {
            add_edge(graph, nodes[from], nodes[to]);
            added[from][to] = now;
        }
        if (now % 100 == 0) assert_edges_match(nodes, added, now);
        if (now % 1500 == 0) assert_int_equal(count_edges(clone_of(graph)), count_edges(graph));
    }
}

TEST_GROUP(topology, CASE(create_checks_its_arguments), CASE(handles_stay_dead_when_their_memory_is_reused),
           CASE(bad_dependencies_add_no_node), CASE(edges_are_added_all_or_none),
           CASE(edges_are_removed_all_or_none), CASE(destroying_a_node_does_not_bridge_it),
           CASE(lists_fill_what_fits_and_clear_the_rest), CASE(lists_check_their_arguments),
           CASE(a_cycle_is_accepted_until_instantiation), CASE(random_edits_keep_the_order_of_edges));
