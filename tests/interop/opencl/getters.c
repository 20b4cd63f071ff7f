/* The library's own objects in plain OpenCL calls. */
#include "program.h"

TEST(raw_commands_reach_small_and_large_allocations) {
    grtStream_t stream;
    cl_command_queue queue;
    assert_grt(grtStreamCreate(&stream));
    assert_grt(grtCLGetQueue(stream, &queue));
    int *before = device_zeroes(BYTES);
    for (size_t bytes = BYTES; bytes <= 1 << 20; bytes <<= 12) {
        int *numbers = device_zeroes(bytes), seven = 7;
        cl_mem buffer;
        size_t offset;
        assert_grt(grtCLGetBuffer(numbers + 1, &buffer, &offset));
        assert_grt(grtMemsetD32Async(numbers, 3, 4, stream));
        assert_cl(clEnqueueFillBuffer(queue, buffer, &seven, sizeof seven, offset, 2 * sizeof seven, 0, NULL,
                                      NULL));
        assert_device_equal(numbers, ((int[]){3, 7, 7, 3, 0}), 5 * sizeof(int));
        assert_grt(grtFree(numbers));
    }
    assert_int_equal(download_int(before + 1), 0);
    assert_grt(grtFree(before));
    assert_grt(grtStreamDestroy(stream));
}

TEST(objects_of_the_library_s_context_make_no_new_device) {
    cl_context context;
    cl_device_id id;
    int before, after, device;
    void *pointer;
    assert_grt(grtGetDeviceCount(&before));
    assert_grt(grtCLGetContext(0, &context, &id));
    struct lane lane = {clCreateCommandQueue(context, id, 0, NULL), NULL};
    cl_mem buffer = clCreateBuffer(context, 0, BYTES, NULL, NULL);
    assert_grt(grtCLImportQueue(&lane.stream, lane.queue));
    assert_grt(grtCLImportBuffer(&pointer, buffer));
    assert_grt(grtStreamGetDevice(lane.stream, &device));
    assert_grt(grtGetDeviceCount(&after));
    assert_int_equal(device, 0);
    assert_int_equal(after, before);
    assert_grt(grtFree(pointer));
    clReleaseMemObject(buffer);
    lane_close(lane);
}

TEST(an_import_of_a_lent_buffer_keeps_its_memory) {
    int *numbers = device_zeroes(1 << 20);
    char *window;
    cl_mem buffer;
    size_t offset;
    upload(numbers, &(int){5}, sizeof(int));
    assert_grt(grtCLGetBuffer(numbers, &buffer, &offset));
    assert_grt(grtCLImportBuffer((void **)&window, buffer));
    assert_grt(grtFree(numbers));
    assert_int_equal(download_int(window + offset), 5);
    assert_grt(grtFree(window));
}

TEST(bad_requests_are_refused) {
    cl_context context;
    cl_mem buffer;
    size_t offset;
    int on_host, *freed = device_zeroes(BYTES);
    assert_grt(grtFree(freed));
    assert_grt_error(grtCLGetContext(-1, &context, NULL), grtErrorInvalidDevice, "-1");
    assert_grt_error(grtCLGetContext(0, NULL, NULL), grtErrorInvalidValue, "NULL");
    assert_grt_error(grtCLGetQueue(NULL, NULL), grtErrorInvalidValue, "queue");
    assert_grt_error(grtCLGetBuffer(&on_host, &buffer, &offset), grtErrorInvalidValue, "live allocation");
    assert_grt_error(grtCLGetBuffer(freed, &buffer, &offset), grtErrorInvalidValue, "live allocation");
}

TEST_GROUP(getters, cmocka_unit_test(raw_commands_reach_small_and_large_allocations),
           cmocka_unit_test(objects_of_the_library_s_context_make_no_new_device),
           cmocka_unit_test(an_import_of_a_lent_buffer_keeps_its_memory),
           cmocka_unit_test(bad_requests_are_refused));
