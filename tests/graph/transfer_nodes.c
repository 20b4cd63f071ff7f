/* The parameters of fill and copy nodes: checks, getters and setters. */
#include "fixture.h"

TEST(fills_are_checked) {
    int *p = new_ints(16);
    const grtMemsetParams bad[] = {
        {.dst = NULL, .elementSize = 4, .width = 1, .height = 1},
        {.dst = p, .elementSize = 3, .width = 1, .height = 1},
        {.dst = p, .elementSize = 4, .width = 0, .height = 1},
        {.dst = p, .elementSize = 4, .width = 1, .height = 0},
        {.dst = p, .elementSize = 4, .width = 17, .height = 1},
        {.dst = p, .elementSize = 4, .width = 4, .height = 2, .pitch = 12},
        {.dst = p, .elementSize = 4, .width = 4, .height = 5, .pitch = 16},
        {.dst = p, .elementSize = 4, .width = SIZE_MAX / 4 + 2, .height = 1},
        {.dst = p, .elementSize = 1, .width = 1, .height = 3, .pitch = SIZE_MAX / 2 + 1},
    };
    grtGraphNode_t node = add_fill(graph, NULL, FILL(p, 1, 16)), refused;
    for (size_t i = 0; i < LENGTH(bad); i++) {
        assert_invalid(grtGraphAddMemsetNode(&refused, graph, NULL, 0, &bad[i]), NULL);
        assert_invalid(grtGraphMemsetNodeSetParams(node, &bad[i]), NULL);
    }
}

TEST(fills_take_rows_of_each_element_size) {
    enum { PITCH = 20, ROWS = 3, WIDTH = 3 };
    unsigned char *p = (unsigned char *)new_ints(64), expected[256] = {0};
    for (unsigned size = 1; size <= 4; size *= 2) {
        grtMemsetParams params = {p + (size / 2) * 80 + size, size, ROWS, PITCH, 0x11223344, WIDTH}, got;
        assert_grt(grtGraphMemsetNodeGetParams(add_fill(graph, NULL, &params), &got));
        assert_true(got.dst == params.dst && got.elementSize == size && got.height == ROWS &&
                    got.pitch == PITCH && got.width == WIDTH);
        for (unsigned i = 0; i < ROWS * WIDTH; i++)
            memcpy(expected + (size / 2) * 80 + size + i / WIDTH * PITCH + i % WIDTH * size, &params.value,
                   size);
    }
    run_graph(graph);
    assert_device_equal(p, expected, sizeof expected);
}

TEST(linear_copies_are_checked) {
    int *p = new_ints(8), host[16] = {0};
    grtGraphNode_t node;
    assert_invalid(grtGraphAddMemcpyNode1D(&node, graph, NULL, 0, NULL, host, 4, grtMemcpyDefault), NULL);
    assert_invalid(grtGraphAddMemcpyNode1D(&node, graph, NULL, 0, p, NULL, 4, grtMemcpyDefault), NULL);
    assert_invalid(grtGraphAddMemcpyNode1D(&node, graph, NULL, 0, p, host, 0, grtMemcpyDefault), NULL);
    assert_invalid(grtGraphAddMemcpyNode1D(&node, graph, NULL, 0, p + 1, host, 32, grtMemcpyDefault), NULL);
    assert_grt_error(grtGraphAddMemcpyNode1D(&node, graph, NULL, 0, p, host, 4, (grtMemcpyKind)7),
                     grtErrorInvalidMemcpyDirection, NULL);
    node = add_copy(graph, NULL, p, p + 4, 16);
    assert_invalid(grtGraphMemcpyNodeSetParams1D(node, p, p + 3, 16, grtMemcpyDeviceToDevice), "overlap");
    assert_invalid(grtGraphMemcpyNodeSetParams1D(node, p, p, 16, grtMemcpyDeviceToDevice), "overlap");

    grtMemcpy3DParms got;
    assert_grt(grtGraphMemcpyNodeGetParams(node, &got));
    assert_true(got.dstPtr.ptr == p && got.srcPtr.ptr == p + 4);
    assert_memory_equal(&got.extent, (&(grtExtent){16, 1, 1}), sizeof got.extent);
    assert_grt(grtGraphMemcpyNodeSetParams(node, &got));
}

TEST(copies_read_host_memory_at_each_launch) {
    int *p = new_ints(2), first = 0, second = 0, third = 0, last = 0;
    grtGraphNode_t node = add_copy(graph, NULL, &second, &first, sizeof(int));
    node = add_copy(graph, node, p, &second, sizeof(int));
    node = add_copy(graph, node, p + 1, p, sizeof(int));
    node = add_copy(graph, node, &third, p + 1, sizeof(int));
    add_copy(graph, node, &last, &third, sizeof(int));
    grtGraphExec_t exec = instantiate(graph);
    for (first = 1; first <= 3; first++) {
        run(exec);
        assert_int_equal(last, first);
    }
}

TEST(a_setter_changes_the_direction_of_a_copy) {
    int *p = new_ints(2), host = 7;
    grtGraphNode_t node = add_copy(graph, NULL, p, p + 1, sizeof host);
    grtGraphExec_t before = instantiate(graph);
    assert_invalid(
        grtGraphExecMemcpyNodeSetParams1D(before, node, p, &host, sizeof host, grtMemcpyHostToDevice),
        "direction");
    assert_grt(grtGraphMemcpyNodeSetParams1D(node, p, &host, sizeof host, grtMemcpyHostToDevice));
    run_graph(graph);
    assert_holds(p, 7);
}

static grtMemcpy3DParms box(void *to, grtPos to_pos, void *from, grtPos from_pos) {
    return (grtMemcpy3DParms){
        .srcPos = from_pos,
        .srcPtr = {from, 8, 8, 4},
        .dstPos = to_pos,
        .dstPtr = {to, 8, 8, 4},
        .extent = {3, 2, 2},
        .kind = grtMemcpyDefault,
    };
}

TEST(boxes_copy_in_every_direction) {
    unsigned char source[128], staged[128], result[128] = {0}, expected[128] = {0};
    void *first = new_ints(32), *second = new_ints(32);
    const grtMemcpy3DParms hops[] = {
        box(staged, (grtPos){0, 0, 0}, source, (grtPos){1, 1, 1}),
        box(first, (grtPos){5, 2, 2}, staged, (grtPos){0, 0, 0}),
        box(second, (grtPos){2, 0, 1}, first, (grtPos){5, 2, 2}),
        box(result, (grtPos){1, 1, 1}, second, (grtPos){2, 0, 1}),
    };
    grtGraphNode_t node = NULL;
    for (size_t i = 0; i < LENGTH(hops); i++)
        assert_grt(grtGraphAddMemcpyNode(&node, graph, &node, i > 0, &hops[i]));
    for (int i = 0; i < 128; i++) {
        source[i] = (unsigned char)(i + 1);
        if (i % 8 >= 1 && i % 8 < 4 && i / 8 % 4 >= 1 && i / 8 % 4 < 3 && i / 32 >= 1 && i / 32 < 3)
            expected[i] = source[i];
    }
    run_graph(graph);
    assert_memory_equal(result, expected, sizeof result);
    grtMemcpy3DParms got;
    assert_grt(grtGraphMemcpyNodeGetParams(node, &got));
    assert_memory_equal(&got, &hops[3], offsetof(grtMemcpy3DParms, kind));
}

TEST(boxes_are_checked) {
    grtMemcpy3DParms good = box(new_ints(32), (grtPos){0, 0, 0}, new_ints(32), (grtPos){0, 0, 0}), bad;
    grtGraphNode_t node;
    assert_invalid(grtGraphAddMemcpyNode(&node, graph, NULL, 0, NULL), "NULL");
    bad = good, bad.srcPtr.pitch = 2;
    assert_grt_error(grtGraphAddMemcpyNode(&node, graph, NULL, 0, &bad), grtErrorInvalidPitchValue, NULL);
    assert_grt_error(grtGraphMemcpyNodeSetParams(NULL, &bad), grtErrorInvalidPitchValue, NULL);
    assert_invalid(grtGraphMemcpyNodeSetParams(NULL, &good), "node");
    bad = good, bad.dstPos.z = 3;
    assert_invalid(grtGraphAddMemcpyNode(&node, graph, NULL, 0, &bad), NULL);
    bad = good, bad.srcPos.x = 6;
    assert_invalid(grtGraphAddMemcpyNode(&node, graph, NULL, 0, &bad), NULL);
    bad = good, bad.srcPtr.ptr = NULL;
    assert_invalid(grtGraphAddMemcpyNode(&node, graph, NULL, 0, &bad), NULL);
    bad = good, bad.kind = (grtMemcpyKind)9;
    assert_grt_error(grtGraphAddMemcpyNode(&node, graph, NULL, 0, &bad), grtErrorInvalidMemcpyDirection,
                     NULL);
}

TEST_GROUP(transfer_nodes, CASE(fills_are_checked), CASE(fills_take_rows_of_each_element_size),
           CASE(linear_copies_are_checked), CASE(copies_read_host_memory_at_each_launch),
           CASE(a_setter_changes_the_direction_of_a_copy), CASE(boxes_copy_in_every_direction),
           CASE(boxes_are_checked));
