/* Nothing here uploads after an update, so one dispatch means that nothing had to be compiled. */
#include "twins.h"

enum { NODES_IN_CHAIN = 40, COUNT = 100 };

static void assert_still_fused(struct twins twins) {
    assert_int_equal(dispatches_of(twins.fused), 1);
    assert_same_bytes(twins);
}

static struct twins chain(grtGraphNode_t *nodes, float *y, float *x) {
    for (int i = 0; i < NODES_IN_CHAIN; i++)
        nodes[i] = add_kernel(graph, i ? nodes[i - 1] : NULL, STEP("saxpy", y, x, 0.01F * (float)i, COUNT));
    return assert_fuses_into(graph, 1);
}

TEST(values_pointers_and_grids_are_data) {
    grtGraphNode_t nodes[NODES_IN_CHAIN];
    float *y = new_floats(3000), *x = new_floats(3000), *other = new_floats(3000);
    struct twins twins = chain(nodes, y, x);
    twins_set(twins, nodes[3], STEP("saxpy", y, x, -2, COUNT));
    assert_still_fused(twins);
    twins_set(twins, nodes[5], STEP("saxpy", y, other + 1, 1.5F, COUNT));
    assert_still_fused(twins);
    twins_set(twins, nodes[7], STEP("saxpy", y, x, 0.5F, 3000));
    twins_set(twins, nodes[8], STEP("saxpy", y, y, 0.5F, 7));
    assert_still_fused(twins);
    twins_set(twins, nodes[9], STEP("saxpy", x, y, 0.5F, COUNT));
    assert_still_fused(twins);
}

/* More than a launch can carry as arguments, one by one and then all at once. */
TEST(many_changes_add_up) {
    grtGraphNode_t nodes[NODES_IN_CHAIN];
    float *y = new_floats(COUNT), *x = new_floats(COUNT), *other = new_floats(COUNT);
    struct twins twins = chain(nodes, y, x);
    for (int i = 0; i < NODES_IN_CHAIN / 2; i++) {
        twins_set(twins, nodes[i], STEP("saxpy", y, x, -0.02F * (float)i, COUNT));
        assert_still_fused(twins);
    }
    for (int i = 0; i < NODES_IN_CHAIN; i++)
        twins_set(twins, nodes[i], STEP("saxpy", other, y, 0.03F * (float)i, COUNT - 1));
    assert_still_fused(twins);
}

TEST(a_disabled_node_keeps_its_place) {
    grtGraphNode_t nodes[NODES_IN_CHAIN];
    struct twins twins = chain(nodes, new_floats(COUNT), new_floats(COUNT));
    for (unsigned enabled = 0; enabled < 2; enabled++) {
        assert_grt(grtGraphNodeSetEnabled(twins.plain, nodes[11], enabled));
        assert_grt(grtGraphNodeSetEnabled(twins.fused, nodes[11], enabled));
        assert_still_fused(twins);
    }
}

TEST(queued_launches_keep_their_arguments) {
    enum { LAUNCHES = 20 };
    float *y = new_floats(2), *x = new_floats(1), one = 1, sums[2];
    upload(x, &one, sizeof one);
    grtGraphNode_t node = add_kernel(graph, NULL, STEP("saxpy", y, x, 0, 1));
    add_kernel(graph, NULL, STEP("saxpy", y + 1, x, 1, 1));
    grtGraphExec_t exec = twins_of(graph).fused;
    struct gate *gate = gate_close(stream);
    for (int i = 0; i < LAUNCHES; i++) {
        assert_grt(grtGraphExecKernelNodeSetParams(exec, node, STEP("saxpy", y, x, (float)(1 << i), 1)));
        assert_grt(grtGraphLaunch(exec, stream));
    }
    assert_int_equal(dispatches_of(exec), 1);
    gate_open(gate);
    download(sums, y, sizeof sums);
    assert_int_equal((int)sums[0], (1 << LAUNCHES) - 1);
    assert_int_equal((int)sums[1], LAUNCHES);
}

/* A few changes and many are checked in different ways. */
static void overlap_relaxed_nodes(int changed) {
    grtGraphNode_t nodes[NODES_IN_CHAIN];
    float *y = new_floats((size_t)NODES_IN_CHAIN * COUNT), *x = new_floats(COUNT);
    grtGraph_t source = new_graph();
    for (int i = 0; i < NODES_IN_CHAIN; i++)
        nodes[i] = add_kernel(source, i ? nodes[i - 1] : NULL, STEP("shift", y + i * COUNT, x, 0.5F, COUNT));
    struct twins twins = assert_fuses_into(source, 1);
    for (int i = NODES_IN_CHAIN - changed; i < NODES_IN_CHAIN; i++)
        twins_set(twins, nodes[i], STEP("shift", y + i * COUNT, y + (i - 1) * COUNT, 1.5F, COUNT));
    assert_same_bytes(twins);
    assert_grt(grtGraphUpload(twins.fused, stream));
    assert_still_fused(twins);
}

TEST(a_dropped_edge_comes_back_when_it_is_needed) {
    overlap_relaxed_nodes(1);
    overlap_relaxed_nodes(NODES_IN_CHAIN - 1);
}

TEST(a_pointwise_chain_is_parted_when_a_pointer_slips) {
    grtGraphNode_t nodes[2];
    int n = large_count();
    float *y = new_floats((size_t)n + 1), *x = new_floats((size_t)n);
    nodes[0] = add_kernel(graph, NULL, STEP("multiply", y, x, 0.37F, n));
    nodes[1] = add_kernel(graph, nodes[0], STEP("add", y, x, 0, n));
    struct twins twins = twins_of(graph);
    twins_set(twins, nodes[1], STEP("add", y + 1, x, 0, n));
    assert_int_equal(dispatches_of(twins.fused), 2);
    assert_same_bytes(twins);
}

TEST(memory_that_was_replaced_may_be_freed) {
    enum { OWN_BUFFER = 1 << 20 };
    float *old = device_zeroes(OWN_BUFFER), *x = new_floats(COUNT);
    grtGraphNode_t node = add_kernel(graph, NULL, STEP("saxpy", old, x, 0.3F, COUNT));
    add_kernel(graph, NULL, STEP("saxpy", new_floats(COUNT), x, 0.3F, COUNT));
    struct twins twins = assert_fuses_into(graph, 1);
    twins_set(twins, node, STEP("saxpy", new_floats(COUNT), x, 0.3F, COUNT));
    assert_grt(grtFree(old));
    assert_still_fused(twins);
}

TEST_GROUP(updates, FUSION_CASE(values_pointers_and_grids_are_data), FUSION_CASE(many_changes_add_up),
           FUSION_CASE(a_disabled_node_keeps_its_place), FUSION_CASE(queued_launches_keep_their_arguments),
           FUSION_CASE(a_dropped_edge_comes_back_when_it_is_needed),
           FUSION_CASE(a_pointwise_chain_is_parted_when_a_pointer_slips),
           FUSION_CASE(memory_that_was_replaced_may_be_freed));
