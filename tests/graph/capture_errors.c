/* Calls that captures refuse, the three modes, and recovery. */
#include "fixture.h"

/* Ends the capture in `origin`, which `call` must have invalidated, and checks that the stream works again.
 */
static void assert_broken_by(grtStream_t origin, const char *call) {
    grtGraph_t captured = graph;
    assert_int_equal(capture_status(origin), grtStreamCaptureStatusInvalidated);
    assert_grt_error(grtLaunchHostFunc(origin, host_increment, NULL), grtErrorStreamCaptureInvalidated, call);
    assert_grt_error(grtStreamEndCapture(origin, &captured), grtErrorStreamCaptureInvalidated, call);
    assert_null(captured);
    assert_int_equal(capture_status(origin), grtStreamCaptureStatusNone);
}

TEST(begin_and_end_check_the_streams_state) {
    grtStream_t fork = new_stream(grtStreamDefault), gone = new_stream(grtStreamDefault);
    grtGraph_t captured;
    const grtStreamCaptureMode mode = grtStreamCaptureModeGlobal;
    assert_grt(grtStreamDestroy(gone));
    assert_grt_error(grtStreamBeginCapture(gone, mode), grtErrorContextIsDestroyed, NULL);
    assert_grt_error(grtStreamBeginCapture(NULL, mode), grtErrorStreamCaptureUnsupported, "null stream");
    assert_grt_error(grtStreamBeginCapture(grtStreamLegacy, mode), grtErrorStreamCaptureUnsupported,
                     "null stream");
    assert_invalid(grtStreamBeginCapture(stream, (grtStreamCaptureMode)3), "mode");
    assert_grt_error(grtStreamEndCapture(stream, &captured), grtErrorIllegalState, "not capturing");
    assert_grt_error(grtStreamUpdateCaptureDependencies(stream, NULL, 0, 0), grtErrorIllegalState,
                     "not capturing");
    assert_invalid(grtStreamIsCapturing(stream, NULL), "NULL");
    assert_invalid(grtStreamGetCaptureInfo(stream, NULL, NULL), "NULL");

    begin_capture();
    follow(fork, stream);
    assert_grt_error(grtStreamBeginCapture(stream, mode), grtErrorIllegalState, "already");
    assert_grt_error(grtStreamBeginCapture(fork, mode), grtErrorIllegalState, "already");
    assert_grt_error(grtStreamEndCapture(fork, &captured), grtErrorStreamCaptureUnmatched, NULL);
    assert_invalid(grtStreamEndCapture(stream, NULL), "NULL");
    end_capture();
}

TEST(unjoined_work_gives_no_graph) {
    int *p = new_ints(1);
    for (int destroy_fork = 0; destroy_fork < 2; destroy_fork++) {
        grtStream_t fork = new_stream(grtStreamDefault);
        grtGraph_t captured = graph;
        begin_capture();
        follow(fork, stream);
        assert_grt(launch(fork, CALL("store", p, 1)));
        follow(stream, fork);
        assert_grt(launch(fork, CALL("append", p, 1)));
        if (destroy_fork) assert_grt(grtStreamDestroy(fork));
        assert_grt_error(grtStreamEndCapture(stream, &captured), grtErrorStreamCaptureUnjoined, "append");
        assert_null(captured);
        assert_holds(p, 0);
    }
}

TEST(waiting_for_a_capturing_stream_breaks_the_capture) {
    int *p = new_ints(1);
    grtStream_t fork = new_stream(grtStreamDefault);
    begin_capture();
    assert_grt_error(grtStreamQuery(stream), grtErrorStreamCaptureUnsupported, NULL);
    assert_broken_by(stream, "grtStreamQuery");

    begin_capture();
    follow(fork, stream);
    assert_grt(launch(fork, CALL("append", p, 7)));
    assert_grt_error(grtStreamSynchronize(fork), grtErrorStreamCaptureUnsupported, NULL);
    assert_grt_error(launch(fork, CALL("append", p, 8)), grtErrorStreamCaptureInvalidated,
                     "grtStreamSynchronize");
    assert_grt_error(grtEventRecord(new_event(), fork), grtErrorStreamCaptureInvalidated, NULL);
    assert_grt_error(grtStreamUpdateCaptureDependencies(fork, NULL, 0, 0), grtErrorStreamCaptureInvalidated,
                     NULL);
    assert_broken_by(stream, "grtStreamSynchronize");

    assert_grt(launch(fork, CALL("append", p, 1)));
    assert_grt(grtStreamSynchronize(fork));
    assert_grt(grtStreamSynchronize(stream));
    begin_capture();
    assert_grt(launch(stream, CALL("append", p, 2)));
    run_graph(end_capture());
    assert_holds(p, 12);
}

TEST(waiting_for_the_device_breaks_a_capture_of_any_mode) {
    for (grtStreamCaptureMode mode = grtStreamCaptureModeGlobal; mode <= grtStreamCaptureModeRelaxed;
         mode++) {
        assert_grt(grtStreamBeginCapture(stream, mode));
        assert_grt_error(grtDeviceSynchronize(), grtErrorStreamCaptureUnsupported, NULL);
        assert_broken_by(stream, "grtDeviceSynchronize");
    }
}

TEST(waiting_for_a_captured_event_breaks_the_capture) {
    grtEvent_t event = new_event();
    begin_capture();
    assert_grt(grtEventRecord(event, stream));
    assert_grt_error(grtEventQuery(event), grtErrorCapturedEvent, NULL);
    assert_grt_error(grtEventSynchronize(event), grtErrorCapturedEvent, NULL);
    assert_grt_error(grtStreamWaitEvent(new_stream(grtStreamDefault), event, 0),
                     grtErrorStreamCaptureInvalidated, NULL);
    assert_broken_by(stream, "grtEventQuery");
    assert_grt(grtEventSynchronize(event));
}

TEST(captures_cannot_merge) {
    grtStream_t other = new_stream(grtStreamDefault);
    grtEvent_t event = new_event();
    begin_capture();
    assert_grt(grtStreamBeginCapture(other, grtStreamCaptureModeGlobal));
    assert_grt(grtEventRecord(event, other));
    assert_grt_error(grtStreamWaitEvent(stream, event, 0), grtErrorStreamCaptureMerge, NULL);
    assert_broken_by(stream, "grtStreamWaitEvent");
    assert_broken_by(other, "grtStreamWaitEvent");
}

TEST(a_capture_cannot_wait_for_outside_work) {
    grtStream_t other = new_stream(grtStreamDefault);
    grtEvent_t event = new_event();
    begin_capture();
    assert_grt(grtEventRecord(event, stream));
    assert_grt(grtEventRecord(event, other));
    assert_grt_error(grtStreamWaitEvent(stream, event, 0), grtErrorStreamCaptureIsolation, NULL);
    assert_broken_by(stream, "grtStreamWaitEvent");
}

TEST(the_null_stream_is_barred_beside_a_blocking_capture) {
    int *p = new_ints(1), host = 1;
    grtStreamCaptureStatus status;
    grtGraphExec_t exec = instantiate(graph);
    begin_capture();
    assert_grt_error(grtStreamIsCapturing(NULL, &status), grtErrorStreamCaptureImplicit, NULL);
    assert_grt_error(grtStreamGetCaptureInfo(grtStreamLegacy, &status, NULL), grtErrorStreamCaptureImplicit,
                     NULL);
    assert_int_equal(capture_status(stream), grtStreamCaptureStatusActive);
    assert_grt_error(grtMemcpy(p, &host, sizeof host, grtMemcpyHostToDevice), grtErrorStreamCaptureImplicit,
                     NULL);
    assert_broken_by(stream, "grtMemcpy");

    begin_capture();
    assert_grt_error(grtMemset(p, 1, sizeof *p), grtErrorStreamCaptureImplicit, NULL);
    assert_grt_error(launch(NULL, CALL("store", p, 1)), grtErrorStreamCaptureImplicit, NULL);
    assert_grt_error(grtGraphLaunch(exec, NULL), grtErrorStreamCaptureImplicit, NULL);
    assert_grt_error(grtEventRecord(new_event(), NULL), grtErrorStreamCaptureImplicit, NULL);
    assert_grt_error(grtStreamSynchronize(NULL), grtErrorStreamCaptureImplicit, NULL);
    assert_broken_by(stream, "grtMemset");
    assert_holds(p, 0);
}

TEST(the_null_stream_runs_beside_a_non_blocking_capture_but_cannot_join_it) {
    int *p = new_ints(1);
    grtStream_t origin = new_stream(grtStreamNonBlocking);
    grtEvent_t event = new_event();
    assert_grt(grtStreamBeginCapture(origin, grtStreamCaptureModeRelaxed));
    assert_int_equal(capture_status(NULL), grtStreamCaptureStatusNone);
    assert_grt(launch(NULL, CALL("store", p, 1)));
    assert_holds(p, 1);
    assert_grt(grtEventRecord(event, origin));
    assert_grt_error(grtStreamWaitEvent(NULL, event, 0), grtErrorStreamCaptureImplicit, NULL);
    assert_broken_by(origin, "grtStreamWaitEvent");
}

TEST(unsafe_calls_break_a_capture_that_bars_them) {
    int *p = new_ints(1);
    void *more;
    grtStream_t other = new_stream(grtStreamNonBlocking);
    begin_capture();
    assert_grt_error(grtMalloc(&more, 4), grtErrorStreamCaptureUnsupported, NULL);
    assert_broken_by(stream, "grtMalloc");
    begin_capture();
    assert_grt_error(grtFree(p), grtErrorStreamCaptureUnsupported, NULL);
    assert_broken_by(stream, "grtFree");
    begin_capture();
    assert_grt(launch(other, CALL("store", p, 1)));
    assert_grt_error(grtStreamSynchronize(other), grtErrorStreamCaptureUnsupported, NULL);
    assert_broken_by(stream, "grtStreamSynchronize");
    assert_grt(grtStreamSynchronize(other));
    assert_holds(p, 1);
}

struct attempt {
    grtStreamCaptureMode mode;
    grtEvent_t event;
    grtError_t result;
};

static void query_in_mode(struct worker *worker) {
    struct attempt *attempt = worker->job;
    grtStreamCaptureMode mode = attempt->mode;
    WORKER_TRY(worker, grtThreadExchangeStreamCaptureMode(&mode));
    WORKER_EXPECT(worker, mode == grtStreamCaptureModeGlobal);
    attempt->result = grtEventQuery(attempt->event);
    WORKER_TRY(worker, grtThreadExchangeStreamCaptureMode(&mode));
    WORKER_EXPECT(worker, mode == attempt->mode);
}

TEST(modes_decide_who_is_barred) {
    /* By the capture's mode, then the calling thread's. */
    static const bool own_barred[3][3] = {{true, true, false}, {true, true, false}, {false, false, false}};
    static const bool other_barred[3][3] = {
        {true, false, false}, {false, false, false}, {false, false, false}};
    grtEvent_t event = new_event();
    for (int i = 0; i < 18; i++) {
        int own = i / 9, capture_mode = i / 3 % 3, thread_mode = i % 3;
        struct attempt attempt = {(grtStreamCaptureMode)thread_mode, event, grtErrorUnknown};
        struct worker self = {.job = &attempt};
        assert_grt(grtStreamBeginCapture(stream, (grtStreamCaptureMode)capture_mode));
        if (own)
            query_in_mode(&self);
        else
            run_workers(1, query_in_mode, &attempt);
        assert_string_equal(self.failure, "");
        bool barred = (own ? own_barred : other_barred)[capture_mode][thread_mode];
        assert_int_equal(attempt.result, barred ? grtErrorStreamCaptureUnsupported : grtSuccess);
        if (barred)
            assert_broken_by(stream, "grtEventQuery");
        else
            end_capture();
    }
    assert_invalid(grtThreadExchangeStreamCaptureMode(NULL), "NULL");
    assert_invalid(grtThreadExchangeStreamCaptureMode(&(grtStreamCaptureMode){(grtStreamCaptureMode)3}),
                   "mode");
}

static void end_elsewhere(struct worker *worker) {
    grtGraph_t captured;
    grtError_t *result = worker->job;
    *result = grtStreamEndCapture(stream, &captured);
    if (*result == grtSuccess) WORKER_TRY(worker, grtGraphDestroy(captured));
}

TEST(only_a_relaxed_capture_ends_on_another_thread) {
    for (grtStreamCaptureMode mode = grtStreamCaptureModeGlobal; mode <= grtStreamCaptureModeRelaxed;
         mode++) {
        grtError_t result;
        assert_grt(grtStreamBeginCapture(stream, mode));
        run_workers(1, end_elsewhere, &result);
        assert_int_equal(result,
                         mode == grtStreamCaptureModeRelaxed ? grtSuccess : grtErrorStreamCaptureWrongThread);
        if (result != grtSuccess) end_capture();
    }
}

TEST(destroying_the_origin_abandons_the_capture) {
    grtStream_t fork = new_stream(grtStreamDefault);
    grtEvent_t event = new_event();
    begin_capture();
    follow(fork, stream);
    assert_grt(grtEventRecord(event, fork));
    assert_grt(grtStreamDestroy(stream));
    assert_int_equal(capture_status(fork), grtStreamCaptureStatusNone);
    assert_grt(grtEventQuery(event));
    assert_holds(new_ints(1), 0);
}

TEST_GROUP(capture_errors, CASE(begin_and_end_check_the_streams_state), CASE(unjoined_work_gives_no_graph),
           CASE(waiting_for_a_capturing_stream_breaks_the_capture),
           CASE(waiting_for_the_device_breaks_a_capture_of_any_mode),
           CASE(waiting_for_a_captured_event_breaks_the_capture), CASE(captures_cannot_merge),
           CASE(a_capture_cannot_wait_for_outside_work),
           CASE(the_null_stream_is_barred_beside_a_blocking_capture),
           CASE(the_null_stream_runs_beside_a_non_blocking_capture_but_cannot_join_it),
           CASE(unsafe_calls_break_a_capture_that_bars_them), CASE(modes_decide_who_is_barred),
           CASE(only_a_relaxed_capture_ends_on_another_thread),
           CASE(destroying_the_origin_abandons_the_capture));
