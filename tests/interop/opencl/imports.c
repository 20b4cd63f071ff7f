/* A program's own queues, buffers and programs in the library's calls. */
#include "program.h"

static grtFunction_t imported_function(cl_program program, const char *name) {
    static grtModule_t modules[2];
    grtModule_t *module = &modules[program != own_program()];
    grtFunction_t function;
    if (!*module) assert_grt(grtCLImportProgram(module, program));
    assert_grt(grtModuleGetFunction(&function, *module, name));
    return function;
}

static int *imported(cl_mem buffer) {
    void *pointer;
    assert_grt(grtCLImportBuffer(&pointer, buffer));
    return pointer;
}

static grtError_t launch_append(cl_program program, grtStream_t stream, int *numbers, unsigned count,
                                int digit) {
    return grtModuleLaunchKernel(imported_function(program, "append"), 1, 1, 1, count, 1, 1, 0, stream,
                                 (void *[]){&numbers, &digit}, NULL);
}

TEST(a_queue_in_another_context_is_a_new_device) {
    int before, after, device, again;
    cl_context context;
    cl_device_id id;
    cl_command_queue queue;
    assert_grt(grtGetDeviceCount(&before));
    cl_device_id own = own_device();
    cl_context fresh = clCreateContext(NULL, 1, &own, NULL, NULL, NULL);
    struct lane first = {clCreateCommandQueue(fresh, own, 0, NULL), NULL}, second = first;
    assert_grt(grtCLImportQueue(&first.stream, first.queue));
    assert_grt(grtCLImportQueue(&second.stream, first.queue));
    assert_grt(grtGetDeviceCount(&after));
    assert_grt(grtStreamGetDevice(first.stream, &device));
    assert_grt(grtStreamGetDevice(second.stream, &again));
    assert_int_equal(after, before + 1);
    assert_int_equal(device, before);
    assert_int_equal(again, device);
    assert_grt(grtCLGetContext(device, &context, &id));
    assert_grt(grtCLGetQueue(first.stream, &queue));
    assert_true(context == fresh && id == own && queue == first.queue);
    assert_grt(grtStreamDestroy(second.stream));
    lane_close(first);
    assert_cl(clReleaseContext(fresh));
}

TEST(imports_retain_until_they_are_ended) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(4);
    int *numbers = imported(buffer);
    assert_int_equal(reference_count(buffer), 2);
    assert_grt(grtFree(numbers));
    assert_int_equal(reference_count(buffer), 1);

    numbers = imported(buffer);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(lane.queue));
    assert_grt(launch_append(own_program(), lane.stream, numbers, COUNT, 2));
    assert_grt(grtStreamSynchronize(lane.stream));
    assert_int_equal(download_int(numbers + COUNT - 1), 42);
    assert_grt(grtFree(numbers));
    assert_grt(grtStreamDestroy(lane.stream));
}

static void graph_keeps_its_place(cl_command_queue_properties properties) {
    struct lane lane = lane_open(properties);
    cl_mem buffer = buffer_of(0);
    int *numbers = imported(buffer);
    capture_begin(lane);
    assert_grt(launch_append(own_program(), lane.stream, numbers, COUNT, 2));
    assert_grt(launch_append(own_program(), lane.stream, numbers, COUNT, 3));
    grtGraphExec_t exec = capture_finish(lane);
    for (int round = 0; round < (device_is_simulated() ? 1 : 30); round++) {
        assert_grt(grtMemsetAsync(numbers, 0, BYTES, lane.stream));
        append(lane.queue, buffer, 1);
        assert_grt(grtGraphLaunch(exec, lane.stream));
        assert_grt(grtGraphLaunch(exec, lane.stream));
        append(lane.queue, buffer, 4);
        assert_grt(grtStreamSynchronize(lane.stream));
        assert_all(buffer, 123234);
    }
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtFree(numbers));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(a_graph_runs_between_raw_commands) {
    graph_keeps_its_place(0);
}

TEST(a_graph_runs_between_raw_commands_out_of_order) {
    graph_keeps_its_place(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

TEST(an_unordered_queue_holds_the_stream_and_is_held_by_it) {
    struct lane lane = lane_open(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    struct gate *gate = gate_close(lane.stream);
    cl_mem buffer = buffer_of(0);
    int *numbers = imported(buffer);
    append(lane.queue, buffer, 1);
    assert_cl(clFlush(lane.queue));
    assert_all(buffer, 0);
    gate_open(gate);
    assert_grt(grtStreamSynchronize(lane.stream));

    cl_event hold = clCreateUserEvent(own_context(), NULL);
    append_after(lane.queue, buffer, 2, hold, NULL);
    assert_grt_error(grtStreamQuery(lane.stream), grtErrorNotReady, NULL);
    assert_grt(launch_append(own_program(), lane.stream, numbers, COUNT, 3));
    assert_cl(clSetUserEventStatus(hold, CL_COMPLETE));
    assert_cl(clFinish(lane.queue));
    assert_all(buffer, 123);
    clReleaseEvent(hold);
    assert_grt(grtFree(numbers));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(events_are_timed_on_a_queue_without_profiling) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    int device;
    float milliseconds = -1;
    grtEvent_t start, stop;
    assert_grt(grtStreamGetDevice(lane.stream, &device));
    assert_grt(grtSetDevice(device));
    assert_grt(grtEventCreate(&start));
    assert_grt(grtEventCreate(&stop));
    assert_grt(grtSetDevice(0));
    assert_grt(grtEventRecord(start, lane.stream));
    append(lane.queue, buffer, 7);
    assert_grt(grtEventRecord(stop, lane.stream));
    assert_grt(grtEventSynchronize(stop));
    assert_all(buffer, 7);
    assert_grt(grtEventElapsedTime(&milliseconds, start, stop));
    assert_true(milliseconds > 0);
    assert_grt(grtEventDestroy(start));
    assert_grt(grtEventDestroy(stop));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(a_program_without_argument_info_takes_structs_and_odd_pointers) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    int *numbers = imported(buffer), *out = numbers + 9, *in = numbers + 1, *unused = NULL;
    struct {
        float scale;
        cl_long shift;
    } line = {2, 5};
    size_t staged = 4 * sizeof(int);
    upload(in, (int[]){1, 2, 3, 4}, 4 * sizeof(int));
    assert_grt(grtModuleLaunchKernel(imported_function(own_program(), "reverse"), 1, 1, 1, 4, 1, 1, 0,
                                     lane.stream, (void *[]){&out, &in, &staged, &line, &unused}, NULL));
    assert_grt(grtStreamSynchronize(lane.stream));
    assert_device_equal(out - 1, ((int[]){0, 13, 11, 9, 7, 0}), 6 * sizeof(int));
    assert_grt(grtFree(numbers));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(a_program_from_a_binary_launches_or_names_the_way) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(1);
    int *numbers = imported(buffer);
    cl_kernel kernel = kernel_of(own_binary_program(), "append");
    size_t bytes;
    if (clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &bytes) == CL_SUCCESS) {
        assert_grt(launch_append(own_binary_program(), lane.stream, numbers, COUNT, 2));
        assert_grt(grtStreamSynchronize(lane.stream));
        assert_all(buffer, 12);
        assert_grt_error(launch_append(own_binary_program(), lane.stream, numbers + 1, 4, 2),
                         grtErrorNotSupported, "source");
    } else {
        assert_grt_error(launch_append(own_binary_program(), lane.stream, numbers, COUNT, 2),
                         grtErrorNotSupported, "grtCLLaunchKernel");
    }
    clReleaseKernel(kernel);
    assert_grt(grtFree(numbers));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

/* The three pointers look unrelated, so the optimiser must find for itself that the launches conflict. */
TEST(overlapping_imports_keep_their_order) {
    enum { ORIGIN = 4096 };
    static int host[(ORIGIN + BYTES) / sizeof(int)];
    struct lane lane = lane_open(0);
    cl_mem parent = clCreateBuffer(own_context(), CL_MEM_COPY_HOST_PTR, sizeof host, host, NULL);
    cl_mem child = sub_buffer(parent, ORIGIN, BYTES), lent;
    int *whole = imported(parent), *again = imported(parent), *part = imported(child);
    size_t offset;
    assert_grt(grtCLGetBuffer(part + 3, &lent, &offset));
    assert_true(lent == child && offset == 3 * sizeof(int));
    assert_grt_error(grtMemset(part, 0, BYTES + 1), grtErrorInvalidValue, "remain");

    capture_begin(lane);
    int *same[] = {whole + ORIGIN / sizeof(int), part, again + ORIGIN / sizeof(int)};
    for (int digit = 1; digit <= 9; digit++)
        assert_grt(launch_append(own_program(), lane.stream, same[digit % 3], COUNT, digit));
    grtGraphExec_t exec = capture_finish(lane);
    launch_and_wait(exec, lane);
    assert_all(child, 123456789);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtFree(whole));
    assert_grt(grtFree(again));
    assert_grt(grtFree(part));
    clReleaseMemObject(child);
    clReleaseMemObject(parent);
    lane_close(lane);
}

TEST(mixing_contexts_says_so) {
    struct lane lane = lane_open(0);
    cl_mem buffer = buffer_of(0);
    int *numbers = imported(buffer), *foreign = device_zeroes(BYTES);
    const size_t count = COUNT;
    cl_kernel kernel = append_kernel(own_program(), buffer, 1);
    assert_grt_error(launch_append(own_program(), lane.stream, foreign, COUNT, 1), grtErrorInvalidValue,
                     "context");
    assert_grt_error(launch_append(own_program(), NULL, numbers, COUNT, 1), grtErrorInvalidDevice, "context");
    assert_grt_error(grtCLLaunchKernel(NULL, kernel, 1, NULL, &count, NULL), grtErrorInvalidContext,
                     "context");
    assert_all(buffer, 0);
    clReleaseKernel(kernel);
    assert_grt(grtFree(foreign));
    assert_grt(grtFree(numbers));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(bad_imports_are_refused) {
    grtStream_t stream;
    grtModule_t module;
    void *pointer;
    const char *text = "kernel void k(void) {}";
    cl_program unbuilt = clCreateProgramWithSource(own_context(), 1, &text, NULL, NULL);
    assert_grt_error(grtCLImportQueue(&stream, NULL), grtErrorInvalidValue, "queue");
    assert_grt_error(grtCLImportBuffer(&pointer, NULL), grtErrorInvalidValue, "buffer");
    assert_grt_error(grtCLImportProgram(&module, NULL), grtErrorInvalidValue, "program");
    assert_grt_error(grtCLImportProgram(NULL, unbuilt), grtErrorInvalidValue, "module");
    assert_grt_error(grtCLImportProgram(&module, unbuilt), grtErrorInvalidImage, "clBuildProgram");
    clReleaseProgram(unbuilt);
}

TEST_GROUP(imports, cmocka_unit_test(a_queue_in_another_context_is_a_new_device),
           cmocka_unit_test(imports_retain_until_they_are_ended),
           cmocka_unit_test(a_graph_runs_between_raw_commands),
           cmocka_unit_test(a_graph_runs_between_raw_commands_out_of_order),
           cmocka_unit_test(an_unordered_queue_holds_the_stream_and_is_held_by_it),
           cmocka_unit_test(events_are_timed_on_a_queue_without_profiling),
           cmocka_unit_test(a_program_without_argument_info_takes_structs_and_odd_pointers),
           cmocka_unit_test(a_program_from_a_binary_launches_or_names_the_way),
           cmocka_unit_test(overlapping_imports_keep_their_order), cmocka_unit_test(mixing_contexts_says_so),
           cmocka_unit_test(bad_imports_are_refused));
