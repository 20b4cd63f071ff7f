/* Events: a movable name for a point in a stream. Any thread may call. */
#ifndef GRT_RUNTIME_EVENT_H
#define GRT_RUNTIME_EVENT_H

#include "runtime/stream.h"

struct captured_record;

struct event {
    grtEvent_t handle;
    unsigned flags;
    struct device *device; /* of its creation, then of its latest record */
    struct captured_record
        *_Atomic captured; /* for the capture layer; set while its latest record is captured */

    /* Private. */
    pthread_mutex_t lock;
    cl_event latest;
};

/* A bad handle is grtErrorInvalidHandle. The event is borrowed. */
grtError_t event_from_handle(grtEvent_t handle, struct event **event);

#endif
