/* Huge and deep graphs, on a small stack. Work that is quadratic in their size would run into the timeout. */
#include "fixture.h"

enum { MILLION = 1000000, HUB_EDGES = 200000, DEEPEST = 256, SMALL_STACK = 256 << 10 };

/* Instantiates `graph`, updates it from a clone if it can have one, launches it and destroys everything. */
static void use_graph(struct worker *worker) {
    grtGraphExec_t exec;
    grtGraph_t clone;
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    WORKER_TRY(worker, grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    grtError_t cloned = grtGraphClone(&clone, graph);
    WORKER_EXPECT(worker, cloned == grtSuccess || cloned == grtErrorNotSupported);
    WORKER_TRY(worker, grtGraphExecUpdate(exec, cloned == grtSuccess ? clone : graph, &culprit, &result));
    if (cloned == grtSuccess) WORKER_TRY(worker, grtGraphDestroy(clone));
    if (worker->job) {
        WORKER_TRY(worker, grtGraphDebugDotPrint(graph, worker->job, 0));
        WORKER_TRY(worker, grtGraphExecDebugDotPrint(exec, worker->job, 0));
    }
    WORKER_TRY(worker, grtGraphDestroy(graph));
    WORKER_TRY(worker, grtGraphLaunch(exec, stream));
    WORKER_TRY(worker, grtStreamSynchronize(stream));
    WORKER_TRY(worker, grtGraphExecDestroy(exec));
}

/* Every 40th node is a kernel: more than PoCL can launch from one command buffer on this stack. */
TEST(a_chain_of_a_million_nodes) {
    int *p = new_ints(1);
    grtKernelNodeParams call = *CALL("add", p, 1);
    grtGraphNode_t node = NULL;
    for (int i = 0; i < MILLION; i++)
        node = i % 40 ? add_empty(graph, node) : add_kernel(graph, node, &call);
    run_worker_on_stack(SMALL_STACK, use_graph, NULL);
    assert_holds(p, MILLION / 40);
}

TEST(nodes_with_very_many_edges) {
    static grtGraphNode_t spokes[HUB_EDGES];
    int *p = new_ints(1);
    grtGraphNode_t source = add_kernel(graph, NULL, CALL("append", p, 1)),
                   sink = add_kernel(graph, NULL, CALL("append", p, 2));
    for (int i = 0; i < HUB_EDGES; i++) {
        spokes[i] = add_empty(graph, source);
        add_edge(graph, spokes[i], sink);
    }
    for (int i = 0; i < HUB_EDGES; i += 4) {
        assert_grt(grtGraphDestroyNode(spokes[i]));
        assert_grt(grtGraphDestroyNode(spokes[i + 1]));
        assert_grt(grtGraphRemoveDependencies(graph, &source, &spokes[i + 2], 1));
    }
    assert_int_equal(count_edges(graph), HUB_EDGES / 4 * 3);
    run_worker_on_stack(SMALL_STACK, use_graph, NULL);
    assert_holds(p, 12);
}

TEST(very_many_temporaries) {
    enum { COUNT = 50000 };
    int *p, *first = NULL;
    grtGraphNode_t node = add_alloc(graph, NULL, 1 << 20, &p);
    node = add_free(graph, node, p); /* too large for the others, so that their searches never end early */
    for (int i = 0; i < COUNT; i++) {
        node = add_alloc(graph, node, 1000 - (size_t)i % 7, &p);
        node = add_free(graph, node, p);
        if (!first) first = p;
        assert_ptr_equal(p, first);
    }
    run_worker_on_stack(SMALL_STACK, use_graph, NULL);
}

TEST(children_nest_to_the_limit) {
    int *p = new_ints(1);
    grtGraph_t inner = graph, empty = new_graph();
    grtGraphNode_t node;
    for (int depth = 0; depth < DEEPEST; depth++)
        inner = child_of(add_child(inner, add_kernel(inner, NULL, CALL("add", p, 1)), empty));
    assert_invalid(grtGraphAddChildGraphNode(&node, inner, NULL, 0, empty), "256 levels");
    assert_invalid(grtGraphAddChildGraphNode(&node, empty, NULL, 0, graph), "256 levels");
    run_worker_on_stack(SMALL_STACK, use_graph, (void *)scratch_path("deep.dot"));
    assert_holds(p, DEEPEST);
}

TEST(bodies_nest_to_the_limit) {
    int *p = new_ints(1);
    grtGraph_t *bodies = &graph;
    grtGraphNode_t node;
    grtGraphNodeParams params = {.type = grtGraphNodeTypeConditional,
                                 .conditional = {new_condition(graph, 1), grtGraphCondTypeIf, 1, NULL}};
    for (int depth = 0; depth < DEEPEST; depth++)
        add_conditional(*bodies, NULL, new_condition(graph, 1), grtGraphCondTypeIf, 1, &bodies);
    assert_invalid(grtGraphAddNode(&node, *bodies, NULL, 0, &params), "256 levels");
    add_kernel(*bodies, NULL, CALL("add", p, 1));
    run_worker_on_stack(SMALL_STACK, use_graph, (void *)scratch_path("deep.dot"));
    assert_holds(p, 1);
}

TEST_GROUP(scale, CASE(a_chain_of_a_million_nodes), CASE(nodes_with_very_many_edges),
           CASE(very_many_temporaries), CASE(children_nest_to_the_limit), CASE(bodies_nest_to_the_limit));
