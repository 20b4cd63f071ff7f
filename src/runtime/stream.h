/* Streams: in-order queues under HIP's null-stream rules. They know nothing of capture. */
#ifndef GRT_RUNTIME_STREAM_H
#define GRT_RUNTIME_STREAM_H

#include "runtime/op.h"
#include "runtime/retire.h"

struct capture_member;
struct gatekeeper;

enum stream_kind {
    STREAM_NULL,         /* a device's legacy stream */
    STREAM_BLOCKING,     /* ordered against it */
    STREAM_NON_BLOCKING, /* also every imported queue */
    STREAM_INTERNAL,     /* the library's own; its work is always awaited by a stream of another kind */
};

struct stream {
    refcount refs;
    enum stream_kind kind;
    struct device *device;
    grtStream_t handle; /* NULL for the null stream, per-thread and internal streams */
    cl_command_queue queue;
    cl_command_queue_properties properties;
    struct capture_member *_Atomic capture; /* for the capture layer; NULL unless capturing */

    /* Private. */
    pthread_mutex_t lock;
    struct gatekeeper *gatekeeper;
};

/* Resolves NULL, grtStreamLegacy and grtStreamPerThread too. The stream is borrowed. */
grtError_t stream_from_handle(grtStream_t handle, struct stream **stream);
struct stream *stream_retain(struct stream *stream);
/* Accepts NULL. */
void stream_release(struct stream *stream);

/* Runs any op but a conditional, in stream order. */
grtError_t stream_submit(struct stream *stream, struct op *op);
/* Waits for the stream's work, and reports what failed in it. */
grtError_t stream_synchronize(struct stream *stream);
/* Waits for every stream of the device. */
grtError_t streams_synchronize(struct device *device);

#endif
