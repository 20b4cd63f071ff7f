/* The parameters of kernel nodes: checks, getters and setters. */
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
    assert_int_equal(priority_of(node_at(clone_of(graph), 1)), -1);
    assert_invalid(grtGraphKernelNodeCopyAttributes(a, add_empty(graph, NULL)), "not a kernel node");
}

TEST_GROUP(kernel_nodes, CASE(kernel_nodes_are_checked), CASE(arguments_are_copied_when_given),
           CASE(extra_passes_arguments_in_one_buffer), CASE(the_getter_lends_arguments_to_edit_and_set),
           CASE(a_local_size_that_came_from_shared_bytes_follows_them), CASE(grids_have_three_dimensions),
           CASE(attributes_are_kept_copied_and_cloned));
