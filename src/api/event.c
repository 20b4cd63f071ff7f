/* Entry points for events. */
#include <graphrt/runtime.h>

#include "capture/capture.h"

static grtError_t create_event(grtEvent_t *event, unsigned flags) {
    struct device *device;
    REQUIRE_POINTER(event);
    REQUIRE(!(flags & ~(grtEventBlockingSync | grtEventDisableTiming | grtEventInterprocess)),
            "flags %#x are not grtEvent flags", flags);
    REQUIRE(!(flags & grtEventInterprocess) || (flags & grtEventDisableTiming),
            "grtEventInterprocess needs grtEventDisableTiming among the flags");
    TRY(device_current(&device));
    return event_create(device, flags, event);
}

grtError_t grtEventCreate(grtEvent_t *event) {
    return API(create_event(event, grtEventDefault));
}

grtError_t grtEventCreateWithFlags(grtEvent_t *event, unsigned int flags) {
    return API(create_event(event, flags));
}

grtError_t grtEventDestroy(grtEvent_t event) {
    struct event *found;
    API_TRY(event_from_handle(event, &found));
    capture_forget_event(found);
    event_destroy(found);
    return grtSuccess;
}

typedef grtError_t capture_offer(const char *call, struct stream *stream, struct event *event, bool *taken);

static grtError_t use_in_stream(const char *call, grtEvent_t event_handle, grtStream_t stream_handle,
                                capture_offer *offer, grtError_t (*use)(struct event *, struct stream *)) {
    struct event *event;
    struct stream *stream;
    bool captured;
    TRY(event_from_handle(event_handle, &event));
    TRY(stream_from_handle(stream_handle, &stream));
    TRY(offer(call, stream, event, &captured));
    if (captured) return grtSuccess;
    TRY(stream_begin(stream));
    grtError_t error = use(event, stream);
    stream_end(stream);
    return error;
}

grtError_t grtEventRecord(grtEvent_t event, grtStream_t stream) {
    return API(use_in_stream(__func__, event, stream, capture_event_record, event_record));
}

grtError_t grtStreamWaitEvent(grtStream_t stream, grtEvent_t event, unsigned int flags) {
    API_REQUIRE(flags == 0, "flags are %#x, not 0", flags);
    return API(use_in_stream(__func__, event, stream, capture_event_wait, event_await));
}

static grtError_t find_waitable(const char *call, grtEvent_t handle, struct event **event) {
    TRY(event_from_handle(handle, event));
    return capture_guard_event_wait(call, *event);
}

grtError_t grtEventQuery(grtEvent_t event) {
    struct event *found;
    API_TRY(find_waitable(__func__, event, &found));
    return API(event_query(found));
}

grtError_t grtEventSynchronize(grtEvent_t event) {
    struct event *found;
    API_TRY(find_waitable(__func__, event, &found));
    return API(event_synchronize(found));
}

grtError_t grtEventElapsedTime(float *milliseconds, grtEvent_t start, grtEvent_t stop) {
    struct event *from, *to;
    API_REQUIRE_POINTER(milliseconds);
    API_TRY(find_waitable(__func__, start, &from));
    API_TRY(find_waitable(__func__, stop, &to));
    return API(event_elapsed(from, to, milliseconds));
}
