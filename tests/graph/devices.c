/* The rules that need a second device, or a reset. */
#include "fixture.h"

/* Leaves device 0 selected. */
static int *ints_and_kernel_on_second_device(grtKernelNodeParams *call) {
    static const char source[] = "kernel void idle(void) {}";
    int count;
    assert_grt(grtGetDeviceCount(&count));
    if (count < 2) skip_because("there is only one device");
    assert_grt(grtSetDevice(1));
    int *p = new_ints(2);
    *call = (grtKernelNodeParams){{1, 1, 1}, NULL, shared_kernel(source, "idle"), {1, 1, 1}, NULL, 0};
    assert_grt(grtSetDevice(0));
    return p;
}

TEST(no_update_moves_work_to_another_device) {
    grtKernelNodeParams far_call;
    int *far = ints_and_kernel_on_second_device(&far_call), *near = new_ints(2);
    grtGraphNode_t fill = add_fill(graph, NULL, FILL(near, 1, 1)),
                   step = add_kernel(graph, fill, CALL("append", near, 2));
    grtGraphNode_t copy = add_copy(graph, step, near + 1, near, sizeof *near);
    grtGraphExec_t exec = instantiate(graph);
    assert_invalid(grtGraphExecKernelNodeSetParams(exec, step, &far_call), "device");
    assert_invalid(grtGraphExecMemsetNodeSetParams(exec, fill, FILL(far, 1, 1)), "device");
    assert_invalid(grtGraphExecMemcpyNodeSetParams1D(exec, copy, far, near, sizeof *near, grtMemcpyDefault),
                   "device");
    assert_invalid(grtGraphExecMemcpyNodeSetParams1D(exec, copy, near, far, sizeof *near, grtMemcpyDefault),
                   "device");

    assert_grt(grtGraphMemcpyNodeSetParams1D(copy, far + 1, far, sizeof *far, grtMemcpyDefault));
    assert_update_refused(exec, graph, grtGraphExecUpdateErrorParametersChanged, copy);
    assert_contains(grtGetLastErrorDetail(), "device");
    assert_grt(grtGraphKernelNodeSetParams(step, &far_call));
    assert_update_refused(exec, graph, grtGraphExecUpdateErrorUnsupportedFunctionChange, step);
    assert_contains(grtGetLastErrorDetail(), "device");
    run(exec);
    assert_holds(near + 1, 12);
}

TEST(a_body_stays_on_its_conditions_device) {
    grtKernelNodeParams far_call;
    int *far = ints_and_kernel_on_second_device(&far_call);
    grtGraph_t *bodies;
    grtGraphNode_t node;
    add_conditional(graph, NULL, new_condition(graph, 1), grtGraphCondTypeIf, 1, &bodies);
    assert_invalid(grtGraphAddKernelNode(&node, bodies[0], NULL, 0, &far_call), "device 1");
    node = add_fill(bodies[0], NULL, FILL(new_ints(1), 1, 1));
    assert_invalid(grtGraphMemsetNodeSetParams(node, FILL(far, 1, 1)), "device 1");
}

TEST(graph_memory_belongs_to_one_device_and_a_reset_frees_it) {
    grtKernelNodeParams far_call;
    ints_and_kernel_on_second_device(&far_call);
    grtMemAllocNodeParams params = alloc_params(1024);
    uint64_t bytes;
    int *near;
    grtGraphNode_t node = add_alloc(graph, NULL, params.bytesize, &near);
    node = add_free(graph, node, near);
    params.poolProps.location.id = 1;
    assert_grt(grtGraphAddMemAllocNode(&node, graph, &node, 1, &params));
    assert_ptr_not_equal(params.dptr, near);
    add_fill(graph, node, FILL(params.dptr, 5, 1));
    run_graph(graph);
    assert_grt(grtGraphDestroy(graph));
    assert_holds(params.dptr, 5);
    assert_grt(grtDeviceGetGraphMemAttribute(1, grtGraphMemAttrUsedMemCurrent, &bytes));
    assert_int_equal(bytes, params.bytesize);

    assert_grt(grtSetDevice(1));
    assert_grt(grtDeviceReset());
    assert_grt(grtSetDevice(0));
    assert_grt(grtDeviceGetGraphMemAttribute(1, grtGraphMemAttrReservedMemCurrent, &bytes));
    assert_int_equal(bytes, 0);
}

TEST_GROUP(devices, CASE(no_update_moves_work_to_another_device), CASE(a_body_stays_on_its_conditions_device),
           CASE(graph_memory_belongs_to_one_device_and_a_reset_frees_it));
