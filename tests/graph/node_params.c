/* The parameters of kernel, copy, fill and host nodes: checks, getters and setters. */
#include "fixture.h"

TEST(kernel_nodes_are_checked) {
    int *p = new_ints(1);
    grtKernelNodeParams good = *CALL("store", p, 1), bad;
    grtGraphNode_t node;
    assert_invalid(grtGraphAddKernelNode(&node, graph, NULL, 0, NULL), "NULL");
    bad = good, bad.func = NULL;
    assert_grt_error(grtGraphAddKernelNode(&node, graph, NULL, 0, &bad), grtErrorInvalidDeviceFunction, NULL);
    bad = good, bad.kernelParams = NULL;
    assert_invalid(grtGraphAddKernelNode(&node, graph, NULL, 0, &bad), NULL);
    bad = good, bad.extra = (void *[]){GRT_LAUNCH_PARAM_END};
    assert_invalid(grtGraphAddKernelNode(&node, graph, NULL, 0, &bad), "extra");
    bad = good, bad.gridDim.y = 0;
    assert_grt_error(grtGraphAddKernelNode(&node, graph, NULL, 0, &bad), grtErrorInvalidConfiguration, NULL);
    bad = good, bad.blockDim.x = 1U << 30;
    assert_grt_error(grtGraphAddKernelNode(&node, graph, NULL, 0, &bad), grtErrorInvalidConfiguration, NULL);
    assert_int_equal(count_nodes(graph), 0);

    node = add_kernel(graph, NULL, &good);
    assert_grt_error(grtGraphKernelNodeSetParams(node, &bad), grtErrorInvalidConfiguration, NULL);
    bad = good, bad.func = kernel("digraph"), bad.kernelParams = NULL;
    add_kernel(graph, NULL, &bad);
    run_graph(graph);
    assert_holds(p, 1);
}

TEST(arguments_are_copied_when_given) {
    int *p = new_ints(2), *target = p, value = 5;
    grtKernelNodeParams params = *GRID_CALL("store", 1, 1, &target, &value);
    add_kernel(graph, NULL, &params);
    grtGraphNode_t second = add_kernel(graph, NULL, &params);
    grtKernelNodeParams got;
    assert_grt(grtGraphKernelNodeGetParams(second, &got));
    assert_grt(grtGraphKernelNodeSetParams(second, &got));
    target = p + 1, value = 6;
    assert_grt(grtGraphKernelNodeSetParams(second, &params));
    target = NULL, value = 7;
    memset(&params, 0xff, sizeof params);
    run_graph(graph);
    assert_device_equal(p, ((int[]){5, 6}), 2 * sizeof(int));
}

TEST(extra_passes_arguments_in_one_buffer) {
    struct {
        int *p;
        int value;
    } buffer = {new_ints(1), 8};
    size_t size = sizeof buffer;
    grtKernelNodeParams params = *CALL("store", NULL, 0), got;
    params.kernelParams = NULL;
    params.extra = (void *[]){GRT_LAUNCH_PARAM_BUFFER_POINTER, &buffer, GRT_LAUNCH_PARAM_BUFFER_SIZE, &size,
                              GRT_LAUNCH_PARAM_END};
    grtGraphNode_t node = add_kernel(graph, NULL, &params);
    buffer.value = 9;
    assert_grt(grtGraphKernelNodeGetParams(node, &got));
    assert_grt(grtGraphKernelNodeSetParams(node, &got));
    run_graph(graph);
    assert_holds(buffer.p, 8);
}

TEST(the_getter_lends_arguments_to_edit_and_set) {
    int *p = new_ints(17);
    struct blend blend = {.bias = 3, .scale = 2, .shift = 100};
    grtGraphNode_t node = add_kernel(
        graph, NULL, GRID_CALL("blended", 1, 16, POINTER(p + 1), &(char){-1}, &blend, &(size_t){64}));
    grtKernelNodeParams got;
    assert_grt(grtGraphKernelNodeGetParams(node, &got));
    assert_ptr_equal(got.func, kernel("blended"));
    assert_memory_equal(&got.blockDim, (&(grtDim3){16, 1, 1}), sizeof(grtDim3));
    assert_memory_equal(&got.gridDim, (&(grtDim3){1, 1, 1}), sizeof(grtDim3));
    assert_ptr_equal(*(int **)got.kernelParams[0], p + 1);
    assert_int_equal(*(size_t *)got.kernelParams[3], 64);

    struct blend *lent = got.kernelParams[2];
    assert_int_equal(lent->shift, 100);
    lent->shift = 200;
    run_graph(graph);
    assert_holds(p + 1, 100 - 33);
    for (short shift = 200; shift <= 300; shift += 100) {
        lent->shift = shift;
        assert_grt(grtGraphKernelNodeSetParams(node, &got));
        run_graph(graph);
        assert_holds(p + 1, shift - 33);
    }
    assert_grt(grtGraphKernelNodeSetParams(node, CALL("store", p, 4)));
    assert_grt(grtGraphKernelNodeGetParams(node, &got));
    assert_int_equal(*(int *)got.kernelParams[1], 4);
}

TEST(a_local_size_that_came_from_shared_bytes_follows_them) {
    int *p = new_ints(16);
    grtKernelNodeParams params = *GRID_CALL("blended", 1, 1, POINTER(p), &(char){1}, &(struct blend){0, 1, 0},
                                            NULL),
                        got;
    params.sharedMemBytes = sizeof(int);
    grtGraphNode_t node = add_kernel(graph, NULL, &params);
    assert_grt(grtGraphKernelNodeGetParams(node, &got));
    assert_int_equal(got.sharedMemBytes, sizeof(int));
    assert_null(got.kernelParams[3]);
    got.blockDim.x = 16;
    got.sharedMemBytes = 16 * sizeof(int);
    assert_grt(grtGraphKernelNodeSetParams(node, &got));
    run_graph(graph);
    assert_holds(p, 15);
}

TEST(grids_have_three_dimensions) {
    int *p = new_ints(48), expected[48];
    grtKernelNodeParams params = *GRID_CALL("places", 2, 2, POINTER(p)), got;
    params.gridDim = (grtDim3){2, 3, 2};
    params.blockDim = (grtDim3){2, 1, 2};
    assert_grt(grtGraphKernelNodeGetParams(add_kernel(graph, NULL, &params), &got));
    assert_memory_equal(&got.gridDim, &params.gridDim, sizeof(grtDim3));
    run_graph(graph);
    for (int i = 0; i < 48; i++)
        expected[i] = i % 4 / 2 + 10 * (i / 4 % 3) + 100 * (i / 24);
    assert_device_equal(p, expected, sizeof expected);
}

static int priority_of(grtGraphNode_t node) {
    grtKernelNodeAttrValue value;
    assert_grt(grtGraphKernelNodeGetAttribute(node, grtKernelNodeAttributePriority, &value));
    return value.priority;
}

TEST(attributes_are_kept_copied_and_cloned) {
    int *p = new_ints(1);
    grtGraphNode_t a = add_kernel(graph, NULL, CALL("add", p, 1)),
                   b = add_kernel(graph, a, CALL("add", p, 1));
    grtKernelNodeAttrValue value = {.priority = -1};
    assert_int_equal(priority_of(a), 0);
    assert_grt(grtGraphKernelNodeSetAttribute(a, grtKernelNodeAttributePriority, &value));
    value.cooperative = 1;
    assert_grt(grtGraphKernelNodeSetAttribute(a, grtKernelNodeAttributeCooperative, &value));
    value.accessPolicyWindow =
        (grtAccessPolicyWindow){p, grtAccessPropertyPersisting, 0.5F, grtAccessPropertyNormal, 4};
    assert_grt(grtGraphKernelNodeSetAttribute(a, grtKernelNodeAttributeAccessPolicyWindow, &value));
    value.accessPolicyWindow.hitRatio = 1.5F;
    assert_invalid(grtGraphKernelNodeSetAttribute(a, grtKernelNodeAttributeAccessPolicyWindow, &value),
                   "hitRatio");
    assert_invalid(grtGraphKernelNodeSetAttribute(a, (grtKernelNodeAttrID)3, &value), "attribute");
    assert_invalid(grtGraphKernelNodeGetAttribute(a, (grtKernelNodeAttrID)3, &value), "attribute");

    assert_grt(grtGraphKernelNodeCopyAttributes(a, b));
    assert_grt(grtGraphKernelNodeSetParams(b, CALL("store", p, 2)));
    assert_grt(grtGraphKernelNodeGetAttribute(b, grtKernelNodeAttributeAccessPolicyWindow, &value));
    assert_true(value.accessPolicyWindow.hitRatio == 0.5F);
    assert_grt(grtGraphKernelNodeGetAttribute(b, grtKernelNodeAttributeCooperative, &value));
    assert_int_equal(value.cooperative, 1);
    grtGraph_t clone;
    assert_grt(grtGraphClone(&clone, graph));
    assert_int_equal(priority_of(node_at(keep_graph(clone), 1)), -1);
    assert_invalid(grtGraphKernelNodeCopyAttributes(a, add_empty(graph, NULL)), "not a kernel node");
}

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

TEST(host_nodes_keep_their_function) {
    int value = 1;
    grtGraphNode_t node;
    grtHostNodeParams params = {NULL, &value};
    assert_invalid(grtGraphAddHostNode(&node, graph, NULL, 0, &params), NULL);
    node = add_host(graph, NULL, host_increment, NULL);
    assert_invalid(grtGraphHostNodeSetParams(node, &params), NULL);
    assert_grt(grtGraphHostNodeSetParams(node, &(grtHostNodeParams){host_append_9, &value}));
    assert_grt(grtGraphHostNodeGetParams(node, &params));
    assert_true(params.fn == host_append_9 && params.userData == &value);
    run_graph(graph);
    assert_int_equal(value, 19);
}

TEST(accessors_refuse_other_types_of_node) {
    grtGraphNode_t node = add_empty(graph, NULL);
    grtGraphNodeParams any = {.type = grtGraphNodeTypeHost, .host = {host_increment, NULL}};
    assert_invalid(grtGraphNodeSetParams(node, &any), "not a host node");
    assert_invalid(grtGraphKernelNodeGetParams(node, &any.kernel), "an empty node");
    assert_invalid(grtGraphMemcpyNodeGetParams(node, &any.memcpy.copyParams), "an empty node");
    assert_invalid(grtGraphMemsetNodeGetParams(node, &any.memset), "an empty node");
    assert_invalid(grtGraphHostNodeGetParams(node, &any.host), "an empty node");
    assert_invalid(grtGraphChildGraphNodeGetGraph(node, &any.graph.graph), "an empty node");
    assert_invalid(grtGraphEventWaitNodeGetEvent(node, &any.eventWait.event), "an empty node");
    assert_invalid(grtGraphEventRecordNodeSetEvent(node, new_event()), "an empty node");
    assert_invalid(grtGraphMemAllocNodeGetParams(node, &any.alloc), "an empty node");
    assert_invalid(grtGraphMemFreeNodeGetParams(node, &any.free.dptr), "an empty node");
}

TEST(the_general_calls_take_every_type) {
    int *p = new_ints(2), host = 0;
    grtGraph_t child = new_graph();
    grtEvent_t event = new_event();
    add_kernel(child, NULL, CALL("append", p, 3));
    grtGraphNodeParams all[] = {
        {.type = grtGraphNodeTypeMemset, .memset = *FILL(p, 1, 1)},
        {.type = grtGraphNodeTypeKernel, .kernel = *CALL("append", p, 2)},
        {.type = grtGraphNodeTypeEmpty},
        {.type = grtGraphNodeTypeGraph, .graph = {child}},
        {.type = grtGraphNodeTypeEventRecord, .eventRecord = {event}},
        {.type = grtGraphNodeTypeWaitEvent, .eventWait = {event}},
        {.type = grtGraphNodeTypeMemcpy,
         .memcpy.copyParams = {.srcPtr = {p, 4, 4, 1},
                               .dstPtr = {&host, 4, 4, 1},
                               .extent = {4, 1, 1},
                               .kind = grtMemcpyDeviceToHost}},
        {.type = grtGraphNodeTypeHost, .host = {host_append_9, &host}},
    };
    grtGraphNode_t node = NULL;
    for (size_t i = 0; i < LENGTH(all); i++) {
        node = add_any(graph, node, &all[i]);
        assert_int_equal(type_of(node), all[i].type);
    }
    grtGraphExec_t exec = instantiate(graph);
    run(exec);
    assert_int_equal(host, 1239);

    all[0].memset.value = 4;
    add_kernel(child, NULL, CALL("store", p + 1, 1));
    for (size_t i = 0; i < LENGTH(all); i++) {
        assert_grt(grtGraphNodeSetParams(node_at(graph, i), &all[i]));
        if (all[i].type != grtGraphNodeTypeGraph && all[i].type != grtGraphNodeTypeEmpty)
            assert_grt(grtGraphExecNodeSetParams(exec, node_at(graph, i), &all[i]));
    }
    run(exec);
    assert_int_equal(host, 4239);
    assert_holds(p + 1, 0);
    run_graph(graph);
    assert_holds(p + 1, 1);
    assert_invalid(grtGraphAddNode(&node, graph, NULL, 0,
                                   &(grtGraphNodeParams){.type = grtGraphNodeTypeExtSemaphoreWait}),
                   "type");
}

TEST_GROUP(node_params, CASE(kernel_nodes_are_checked), CASE(arguments_are_copied_when_given),
           CASE(extra_passes_arguments_in_one_buffer), CASE(the_getter_lends_arguments_to_edit_and_set),
           CASE(a_local_size_that_came_from_shared_bytes_follows_them), CASE(grids_have_three_dimensions),
           CASE(attributes_are_kept_copied_and_cloned), CASE(fills_are_checked),
           CASE(fills_take_rows_of_each_element_size), CASE(linear_copies_are_checked),
           CASE(copies_read_host_memory_at_each_launch), CASE(a_setter_changes_the_direction_of_a_copy),
           CASE(boxes_copy_in_every_direction), CASE(boxes_are_checked), CASE(host_nodes_keep_their_function),
           CASE(accessors_refuse_other_types_of_node), CASE(the_general_calls_take_every_type));
