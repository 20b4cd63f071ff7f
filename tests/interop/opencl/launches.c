/* grtCLLaunchKernel. These run both with the layer and without it. */
#include "program.h"

#include <stdlib.h>

static const size_t count = COUNT;

static void each_node_keeps_its_arguments(cl_program program) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    cl_kernel kernel = append_kernel(program, buffer, 1);
    assert_grt(grtCLLaunchKernel(lane.stream, kernel, 1, NULL, &count, NULL));
    assert_grt(grtStreamSynchronize(lane.stream));
    capture_begin(lane);
    for (int digit = 2; digit <= 3; digit++) {
        SET_ARGUMENT(kernel, 1, digit);
        assert_grt(grtCLLaunchKernel(lane.stream, kernel, 1, NULL, &count, NULL));
    }
    SET_ARGUMENT(kernel, 1, (int){9});
    clReleaseKernel(kernel);
    grtGraphExec_t exec = capture_finish(lane);
    assert_all(buffer, 1);
    launch_and_wait(exec, lane);
    launch_and_wait(exec, lane);
    assert_all(buffer, 12323);
    assert_grt(grtGraphExecDestroy(exec));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(nodes_keep_their_arguments) {
    each_node_keeps_its_arguments(own_program());
}

TEST(nodes_of_a_binary_keep_their_arguments) {
    each_node_keeps_its_arguments(own_binary_program());
}

TEST(a_node_keeps_its_dimensions_and_offset) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    cl_kernel kernel = kernel_of(own_program(), "place");
    int values[COUNT];
    SET_ARGUMENT(kernel, 0, buffer);
    capture_begin(lane);
    assert_grt(grtCLLaunchKernel(lane.stream, kernel, 2, (size_t[]){1, 2}, (size_t[]){3, 2}, NULL));
    assert_grt(grtCLLaunchKernel(lane.stream, kernel, 2, (size_t[]){1, 5}, (size_t[]){3, 2}, NULL));
    grtGraphExec_t exec = capture_finish(lane);
    launch_and_wait(exec, lane);
    read_buffer(buffer, values, BYTES);
    for (int i = 0; i < COUNT; i++) {
        int x = i % 8, y = i / 8, expected = y == 2 || y == 3 ? 202 : y == 5 || y == 6 ? 205 : 0;
        assert_int_equal(values[i], x >= 1 && x < 4 ? expected : 0);
    }
    assert_grt(grtGraphExecDestroy(exec));
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(a_node_takes_an_image_and_a_sampler) {
    cl_bool has_images;
    assert_cl(clGetDeviceInfo(own_device(), CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL));
    if (!has_images) skip_because("the device has no images");
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image =
        clCreateImage(own_context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shape, (int[]){6, 0, 0, 0}, NULL);
    cl_sampler sampler =
        clCreateSampler(own_context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_kernel kernel = kernel_of(own_program(), "sample");
    void *pointer;
    assert_grt_error(grtCLImportBuffer(&pointer, image), grtErrorInvalidValue, "image");
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, image);
    SET_ARGUMENT(kernel, 2, sampler);
    capture_begin(lane);
    assert_grt(grtCLLaunchKernel(lane.stream, kernel, 1, NULL, &count, NULL));
    clReleaseKernel(kernel);
    if (layer_is_on) {
        assert_cl(clReleaseMemObject(image));
        assert_cl(clReleaseSampler(sampler));
    }
    grtGraphExec_t exec = capture_finish(lane);
    launch_and_wait(exec, lane);
    launch_and_wait(exec, lane);
    assert_all(buffer, 12);
    assert_grt(grtGraphExecDestroy(exec));
    if (!layer_is_on) {
        assert_cl(clReleaseMemObject(image));
        assert_cl(clReleaseSampler(sampler));
    }
    clReleaseMemObject(buffer);
    lane_close(lane);
}

static grtGraph_t graph_of(struct lane lane, cl_mem buffer, int digit) {
    grtGraph_t graph;
    cl_kernel kernel = append_kernel(own_program(), buffer, digit);
    capture_begin(lane);
    assert_grt(grtCLLaunchKernel(lane.stream, kernel, 1, NULL, &count, &count));
    assert_grt(grtStreamEndCapture(lane.stream, &graph));
    clReleaseKernel(kernel);
    return graph;
}

TEST(a_node_is_drawn_cloned_and_updated_but_has_no_hip_form) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    grtGraph_t first = graph_of(lane, buffer, 1), second = graph_of(lane, buffer, 2), clone;
    grtGraphNode_t node;
    grtKernelNodeParams params;
    grtGraphExec_t exec;
    grtGraphExecUpdateResult result;
    assert_grt(grtGraphGetNodes(first, &node, &(size_t){1}));
    assert_grt_error(grtGraphKernelNodeGetParams(node, &params), grtErrorNotSupported, "OpenCL");
    assert_grt(grtGraphDebugDotPrint(first, scratch_path("launch.dot"), grtGraphDebugDotFlagsVerbose));
    char *picture = read_file(scratch_path("launch.dot"));
    assert_contains(picture, "append");
    free(picture);

    assert_grt(grtGraphClone(&clone, first));
    assert_grt(grtGraphDestroy(first));
    assert_grt(grtGraphInstantiateWithFlags(&exec, clone, 0));
    assert_grt(grtGraphLaunch(exec, lane.stream));
    assert_grt(grtGraphExecUpdate(exec, second, &node, &result));
    assert_grt(grtGraphDestroy(second));
    assert_grt(grtGraphDestroy(clone));
    launch_and_wait(exec, lane);
    assert_all(buffer, 12);
    assert_grt(grtGraphExecDestroy(exec));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(bad_launches_are_refused_and_leave_the_capture_valid) {
    struct lane lane = lane_open(0);
    grtStream_t stream = lane.stream;
    cl_mem buffer = buffer_of(0);
    cl_kernel kernel = append_kernel(own_program(), buffer, 1);
    capture_begin(lane);
    assert_grt_error(grtCLLaunchKernel(stream, NULL, 1, NULL, &count, NULL), grtErrorInvalidValue, "kernel");
    assert_grt_error(grtCLLaunchKernel(stream, kernel, 4, NULL, &count, NULL), grtErrorInvalidValue, "dims");
    assert_grt_error(grtCLLaunchKernel(stream, kernel, 1, NULL, NULL, NULL), grtErrorInvalidValue, "global");
    assert_grt_error(grtCLLaunchKernel(stream, kernel, 1, &(size_t){SIZE_MAX}, &count, NULL),
                     grtErrorInvalidValue, "counted");
    assert_grt_error(grtCLLaunchKernel(stream, kernel, 1, NULL, &count, &(size_t){1 << 30}),
                     grtErrorInvalidConfiguration, "local[0]");
    assert_grt(grtCLLaunchKernel(stream, kernel, 1, NULL, &(size_t){0}, NULL));
    grtGraphExec_t exec = capture_finish(lane);
    launch_and_wait(exec, lane);
    assert_all(buffer, 0);
    assert_grt(grtGraphExecDestroy(exec));
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST_GROUP(launches, cmocka_unit_test(nodes_keep_their_arguments),
           cmocka_unit_test(nodes_of_a_binary_keep_their_arguments),
           cmocka_unit_test(a_node_keeps_its_dimensions_and_offset),
           cmocka_unit_test(a_node_takes_an_image_and_a_sampler),
           cmocka_unit_test(a_node_is_drawn_cloned_and_updated_but_has_no_hip_form),
           cmocka_unit_test(bad_launches_are_refused_and_leave_the_capture_valid));
