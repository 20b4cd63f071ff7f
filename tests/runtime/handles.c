/* A NULL, destroyed, foreign or made-up handle is an error, however its memory has been reused. */
#include "kernels.h"

static void assert_no_stream(grtStream_t stream, grtError_t code) {
    int *number = device_zeroes(sizeof *number), value = 1;
    void *block;
    grtEvent_t event;
    assert_grt(grtEventCreate(&event));
    grtKernelNodeParams params = linear_launch(kernel("append"), 1, ARGUMENTS(&number, &value));
    assert_grt_error(launch(&params, stream), code, "stream");
    assert_grt_error(grtStreamSynchronize(stream), code, "stream");
    assert_grt_error(grtStreamQuery(stream), code, "stream");
    assert_grt_error(grtStreamGetDevice(stream, &value), code, "stream");
    assert_grt_error(grtStreamWaitEvent(stream, event, 0), code, "stream");
    assert_grt_error(grtEventRecord(event, stream), code, "stream");
    assert_grt_error(grtLaunchHostFunc(stream, negate, &value), code, "stream");
    assert_grt_error(grtMemsetAsync(number, 1, 4, stream), code, "stream");
    assert_grt_error(grtMemcpyAsync(number, &value, 4, grtMemcpyDefault, stream), code, "stream");
    assert_grt_error(grtMallocAsync(&block, 4, stream), code, "stream");
    assert_grt_error(grtFreeAsync(number, stream), code, "stream");
    assert_grt_error(grtStreamDestroy(stream), code, "stream");
    assert_int_equal(download_int(number), 0);
    assert_int_equal(value, 1);
    assert_grt(grtEventDestroy(event));
    assert_grt(grtFree(number));
}

static void assert_no_event(grtEvent_t event) {
    float milliseconds;
    assert_grt_error(grtEventRecord(event, NULL), grtErrorInvalidHandle, "event");
    assert_grt_error(grtEventQuery(event), grtErrorInvalidHandle, "event");
    assert_grt_error(grtEventSynchronize(event), grtErrorInvalidHandle, "event");
    assert_grt_error(grtStreamWaitEvent(NULL, event, 0), grtErrorInvalidHandle, "event");
    assert_grt_error(grtEventElapsedTime(&milliseconds, event, event), grtErrorInvalidHandle, "event");
    assert_grt_error(grtEventDestroy(event), grtErrorInvalidHandle, "event");
}

static void assert_no_module_or_function(void *handle) {
    grtFunction_t function;
    assert_grt_error(grtModuleGetFunction(&function, handle, "add"), grtErrorInvalidHandle, "module");
    assert_grt_error(grtModuleUnload(handle), grtErrorInvalidHandle, "module");
    assert_grt_error(grtLaunchKernel(handle, DIM(1, 1, 1), DIM(1, 1, 1), NULL, 0, NULL),
                     grtErrorInvalidDeviceFunction, "func");
}

TEST(destroyed_handles_stay_dead_while_others_take_their_place) {
    grtStream_t dead_stream = new_stream(0);
    grtEvent_t dead_event, event;
    assert_grt(grtEventCreate(&dead_event));
    assert_grt(grtStreamDestroy(dead_stream));
    assert_grt(grtEventDestroy(dead_event));
    for (int i = 0; i < 70000; i++) {
        assert_grt(grtEventCreate(&event));
        assert_ptr_not_equal(event, dead_event);
        assert_grt(grtEventDestroy(event));
    }
    grtStream_t stream = new_stream(0);
    assert_grt(grtEventCreate(&event));
    assert_no_stream(dead_stream, grtErrorContextIsDestroyed);
    assert_no_event(dead_event);
    assert_contains(grtGetLastErrorDetail(), "destroyed");
    assert_grt(grtStreamDestroy(stream));
    assert_grt(grtEventDestroy(event));
}

TEST(a_handle_of_another_kind_is_refused) {
    grtStream_t stream = new_stream(0);
    grtEvent_t event;
    assert_grt(grtEventCreate(&event));
    assert_no_stream((grtStream_t)event, grtErrorContextIsDestroyed);
    assert_no_event((grtEvent_t)stream);
    assert_no_event((grtEvent_t)kernel("add"));
    assert_no_module_or_function(stream);
    assert_grt(grtStreamDestroy(stream));
    assert_grt(grtEventDestroy(event));
}

TEST(null_and_made_up_handles_are_refused) {
    int local = 0;
    void *made_up[] = {&local, (void *)3, (void *)0xdeadbeef, (void *)UINTPTR_MAX};
    for (size_t i = 0; i < LENGTH(made_up); i++) {
        assert_no_stream(made_up[i], grtErrorContextIsDestroyed);
        assert_no_event(made_up[i]);
        assert_no_module_or_function(made_up[i]);
    }
    assert_no_event(NULL);
    assert_no_module_or_function(NULL);
}

TEST_GROUP(handles, cmocka_unit_test(destroyed_handles_stay_dead_while_others_take_their_place),
           cmocka_unit_test(a_handle_of_another_kind_is_refused),
           cmocka_unit_test(null_and_made_up_handles_are_refused));
