/* Work that fails on the device is reported by the next wait, and hangs nothing. */
#include "runtime/kernels.h"
#include "spy.h"

#include <unistd.h>

struct scene {
    grtStream_t stream;
    grtEvent_t event;
    int *number, copy;
};

static grtError_t wait_for_stream(struct scene *scene) {
    return grtStreamSynchronize(scene->stream);
}

static grtError_t wait_for_null_stream(struct scene *scene) {
    return grtMemcpy(&scene->copy, scene->number, sizeof scene->copy, grtMemcpyDeviceToHost);
}

static grtError_t wait_for_device(struct scene *scene) {
    (void)scene;
    return grtDeviceSynchronize();
}

static grtError_t wait_for_event(struct scene *scene) {
    return grtEventSynchronize(scene->event);
}

static grtError_t poll_stream(struct scene *scene) {
    grtError_t error;
    while ((error = grtStreamQuery(scene->stream)) == grtErrorNotReady)
        usleep(100);
    return error;
}

static grtError_t poll_event(struct scene *scene) {
    grtError_t error;
    while ((error = grtEventQuery(scene->event)) == grtErrorNotReady)
        usleep(100);
    return error;
}

TEST(every_wait_reports_failed_work) {
    grtError_t (*const waits[])(struct scene *) = {wait_for_stream, wait_for_null_stream, wait_for_device,
                                                   wait_for_event,  poll_stream,          poll_event};
    struct scene scene = {.stream = new_stream(grtStreamDefault), .number = device_zeroes(sizeof(int))};
    grtGraph_t graph;
    assert_grt(grtEventCreate(&scene.event));
    assert_grt(grtStreamBeginCapture(scene.stream, grtStreamCaptureModeGlobal));
    assert_grt(grtMemsetAsync(scene.number, 0, sizeof(int), scene.stream));
    assert_grt(grtLaunchHostFunc(scene.stream, do_nothing, NULL));
    append_digit(scene.number, 7, scene.stream);
    assert_grt(grtStreamEndCapture(scene.stream, &graph));
    grtGraphExec_t exec = make_exec(graph);

    for (size_t i = 0; i < LENGTH(waits); i++) {
        spy_fail_work(true);
        assert_grt(grtGraphLaunch(exec, scene.stream));
        assert_grt(grtEventRecord(scene.event, scene.stream));
        grtError_t error = waits[i](&scene);
        spy_fail_work(false);
        if (error != grtErrorLaunchFailure) fail_msg("wait %zu gave %s", i, grtGetErrorName(error));
        assert_contains(grtGetLastErrorDetail(), "CL_");

        /* The library's own threads may have seen the failure too, and keep it for one more wait. */
        grtDeviceSynchronize();
        run_exec(exec);
        assert_int_equal(download_int(scene.number), 7);
    }
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtEventDestroy(scene.event));
    assert_grt(grtStreamDestroy(scene.stream));
    assert_grt(grtFree(scene.number));
}

/* Without an event to go by, the library must neither wait for the work nor free what it uses. */
TEST(destroying_returns_at_once_though_nothing_can_be_had) {
    for (enum fault_kind kind = FAULT_LIBC; kind <= FAULT_OPENCL; kind++) {
        grtStream_t stream = new_stream(grtStreamDefault);
        int *data = device_zeroes(4 * sizeof *data);
        grtGraphExec_t exec = make_exec(independent_adds(kernel("add"), data, 4));
        struct gate *gate = gate_close(stream);
        assert_grt(grtGraphLaunch(exec, stream));
        fault_arm(kind, 0, true);
        grtError_t errors[] = {grtGraphExecDestroy(exec), grtStreamDestroy(stream)};
        fault_disarm();
        gate_open(gate);
        assert_grt(errors[0]);
        assert_grt(errors[1]);
        /* The stream's host thread may have met the fault too. */
        grtDeviceSynchronize();
        assert_device_equal(data, ((int[]){1, 2, 3, 4}), 4 * sizeof *data);
        assert_grt(grtFree(data));
    }
}

TEST_GROUP(device_errors, cmocka_unit_test(every_wait_reports_failed_work),
           cmocka_unit_test(destroying_returns_at_once_though_nothing_can_be_had));
