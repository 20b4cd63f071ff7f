#include "twins.h"

#include <math.h>

static void add_product_and_sum(float *product, float *added_to, int n, int sum_n) {
    float *x = new_floats((size_t)n);
    add_kernel(graph, add_kernel(graph, NULL, STEP("multiply", product, x, 0.37F, n)),
               STEP("add", added_to, x, 0, sum_n));
}

TEST(a_product_is_not_contracted_into_the_next_nodes_sum) {
    int n = large_count() - 3;
    float *y = new_floats((size_t)n);
    add_product_and_sum(y, y, n, n);
    assert_fuses_into(graph, 1);
}

TEST(nor_in_a_long_chain_whose_records_are_unrolled) {
    enum { COUNT = 3000 };
    float *y = new_floats(COUNT), *x = new_floats(COUNT);
    grtGraphNode_t last = NULL;
    for (int i = 0; i < 21; i++)
        last = add_kernel(graph, last, STEP(i % 2 ? "add" : "scale", y, x, 0.37F, COUNT));
    assert_fuses_into(graph, 1);
}

TEST(nodes_may_cover_different_lengths) {
    float *y = new_floats(3000);
    add_product_and_sum(y, y, 3000, 1234);
    assert_fuses_into(graph, 1);
}

TEST(an_array_seen_one_element_further_is_not_pointwise) {
    set_environment("GRAPHRT_PLAN", "basic");
    int n = large_count();
    float *y = new_floats((size_t)n + 1);
    add_product_and_sum(y, y + 1, n, n);
    assert_fuses_into(graph, 2);
}

TEST(rows_of_a_two_dimensional_grid_chain) {
    int width = 250, height = large_count() / 250;
    float *y = new_floats((size_t)width * (size_t)height), *x = new_floats((size_t)height);
    grtKernelNodeParams *call = STEP("scale_rows", y, x, 0.7F, width);
    call->gridDim.y = (unsigned)height;
    add_kernel(graph, add_kernel(graph, NULL, call), call);
    assert_fuses_into(graph, 1);
}

static struct twins assert_in_registers(void) {
    struct twins twins = assert_fuses_into(graph, 1);
    const char *text;
    assert_grt(grtGraphExecExplain(twins.fused, &text));
    assert_contains(text, "with values in registers");
    return twins;
}

TEST(a_value_is_not_folded_into_the_next_node) {
    int n = large_count();
    float *y = new_floats((size_t)n), *z = new_floats((size_t)n), *x = new_floats((size_t)n);
    grtGraphNode_t last = add_kernel(graph, NULL, STEP("scale", y, x, NAN, n));
    last = add_kernel(graph, last, STEP("negate", y, x, 0, n));
    add_kernel(graph, last, STEP("add", y, x, 0, n));
    add_kernel(graph, add_kernel(graph, NULL, STEP("clear", z, x, 0, n)), STEP("ratio", z, x, 0, n));
    assert_in_registers();
}

TEST(wide_rows_keep_their_edges) {
    int width = 1003, height = large_count() / width;
    float *y = new_floats((size_t)width * (size_t)height), *x = new_floats((size_t)height);
    grtKernelNodeParams *call = STEP("scale_rows", y, x, 0.7F, width);
    call->gridDim.y = (unsigned)height;
    add_kernel(graph, add_kernel(graph, add_kernel(graph, NULL, call), call), call);
    assert_in_registers();
}

TEST(a_chain_in_registers_follows_its_updates) {
    set_environment("GRAPHRT_PLAN", "tiled"); /* a forced plan cannot lose a timing */
    grtGraphNode_t nodes[11];
    int n = large_count() - 5;
    float *y = new_floats((size_t)n), *z = new_floats((size_t)n), *x = new_floats((size_t)n);
    for (size_t i = 0; i < LENGTH(nodes); i++)
        nodes[i] = add_kernel(graph, i ? nodes[i - 1] : NULL,
                              i % 3 == 0   ? STEP("multiply", y, y, 0.9F, n)
                              : i % 3 == 1 ? STEP("add", z, y, 0, n)
                                           : STEP("saxpy", y, z, 0.3F, n));
    struct twins twins = assert_in_registers();
    const grtKernelNodeParams *changes[] = {STEP("add", z, x, 0, n), STEP("add", x, y, 0, n),
                                            STEP("add", z, y, 0, n / 2), STEP("add", z, y, 0, n)};
    for (size_t i = 0; i < LENGTH(changes); i++) {
        twins_set(twins, nodes[4], changes[i]);
        assert_same_bytes(twins);
    }
    for (unsigned step = 0; step < 4; step++) {
        assert_grt(grtGraphNodeSetEnabled(twins.plain, nodes[step % 2 ? 8 : 2], step / 2));
        assert_grt(grtGraphNodeSetEnabled(twins.fused, nodes[step % 2 ? 8 : 2], step / 2));
        assert_same_bytes(twins);
    }
    assert_int_equal(dispatches_of(twins.fused), 1);
}

TEST_GROUP(pointwise, FUSION_CASE(a_product_is_not_contracted_into_the_next_nodes_sum),
           FUSION_CASE(nor_in_a_long_chain_whose_records_are_unrolled),
           FUSION_CASE(nodes_may_cover_different_lengths),
           FUSION_CASE(an_array_seen_one_element_further_is_not_pointwise),
           FUSION_CASE(rows_of_a_two_dimensional_grid_chain),
           FUSION_CASE(a_value_is_not_folded_into_the_next_node), FUSION_CASE(wide_rows_keep_their_edges),
           FUSION_CASE(a_chain_in_registers_follows_its_updates));
