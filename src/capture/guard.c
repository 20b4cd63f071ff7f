/* Calls that an open capture bars. */
#include "capture/capture.h"

#include "capture/control.h"
#include "capture/state.h"

static _Thread_local grtStreamCaptureMode thread_mode = grtStreamCaptureModeGlobal;

grtStreamCaptureMode capture_exchange_mode(grtStreamCaptureMode mode) {
    grtStreamCaptureMode before = thread_mode;
    thread_mode = mode;
    return before;
}

static bool bars_this_thread(const struct capture *capture) {
    if (thread_mode == grtStreamCaptureModeRelaxed || capture->mode == grtStreamCaptureModeRelaxed)
        return false;
    if (capture->thread == capture_thread_id()) return true;
    return thread_mode == grtStreamCaptureModeGlobal && capture->mode == grtStreamCaptureModeGlobal;
}

static grtError_t check_unsafe(const char *call) {
    grtError_t error = grtSuccess;
    for (struct capture *capture = captures_first(); capture; capture = capture->next) {
        if (!bars_this_thread(capture)) continue;
        error = FAIL(
            grtErrorStreamCaptureUnsupported,
            "the call would not be replayed, so %s bars it; make it outside the capture, or use relaxed mode",
            capture->thread == capture_thread_id() ? "this thread's capture"
                                                   : "another thread's global capture");
        capture_invalidate(capture, call);
    }
    return error;
}

grtError_t capture_guard_unsafe(const char *call) {
    if (!captures_exist()) return grtSuccess;
    captures_lock();
    return captures_unlock(check_unsafe(call));
}

static grtError_t check_stream_wait(const char *call, const struct stream *stream) {
    const struct capture_member *member = stream->capture;
    if (member) {
        error_note("a capturing stream runs nothing, so it cannot be waited for");
        capture_invalidate(member->capture, call);
        return grtErrorStreamCaptureUnsupported;
    }
    TRY(captures_check_null_stream(call, stream));
    return check_unsafe(call);
}

grtError_t capture_guard_stream_wait(const char *call, struct stream *stream) {
    if (!captures_exist()) return grtSuccess;
    captures_lock();
    return captures_unlock(check_stream_wait(call, stream));
}

static grtError_t check_event_wait(const char *call, const struct event *event) {
    const struct captured_record *record = event->captured;
    if (!record) return check_unsafe(call);
    error_note("the event was recorded in a capturing stream, which runs nothing");
    capture_invalidate(record->capture, call);
    return grtErrorCapturedEvent;
}

grtError_t capture_guard_event_wait(const char *call, struct event *event) {
    if (!captures_exist()) return grtSuccess;
    captures_lock();
    return captures_unlock(check_event_wait(call, event));
}

static bool has_stream_on(const struct capture *capture, const struct device *device) {
    for (const struct capture_member *member = capture->members; member; member = member->next)
        if (member->stream && member->stream->device == device) return true;
    return false;
}

static grtError_t check_device_wait(const char *call, const struct device *device) {
    grtError_t error = grtSuccess;
    for (struct capture *capture = captures_first(); capture; capture = capture->next) {
        if (!has_stream_on(capture, device)) continue;
        error = FAIL(grtErrorStreamCaptureUnsupported,
                     "a stream of the device is capturing, and cannot be waited for");
        capture_invalidate(capture, call);
    }
    return error;
}

grtError_t capture_guard_device_wait(const char *call, struct device *device) {
    if (!captures_exist()) return grtSuccess;
    captures_lock();
    return captures_unlock(check_device_wait(call, device));
}
