/* The open streams, and their lifetime. */
#include "runtime/stream/stream.h"

#include "base/clock.h"
#include "base/exit.h"
#include "base/handle.h"
#include "base/thread.h"
#include "runtime/memory/svm_lists.h"
#include "runtime/stream/host_function.h"
#include "runtime/stream/host_worker.h"

#include <utlist.h>

static struct lock lock = LOCK_INITIALIZER(LOCK_LEAF);
static struct stream *open_streams; /* by serial; the list holds a reference */
static uint64_t serials;

/* A driver's threads may be compiling or running kernels, which must end before exit destroys their data.
 * The wait is bounded, since the work may depend on a program that is no longer there to release it. */
static void drain_at_exit(void) {
    const uint64_t patience = 5000000000U, deadline = clock_now() + patience;
    for (struct stream *stream = stream_next(NULL); stream; stream = stream_next(stream)) {
        if (stream->device->quirks[QUIRK_NO_CALLS_AT_EXIT]) continue;
        uint64_t ticket = stream->submitted;
        while (stream_poll(stream, ticket) == grtErrorNotReady && clock_now() < deadline &&
               !host_code_is_stuck())
            thread_sleep_us(200);
    }
}

static grtError_t open_queue(struct stream *stream, cl_command_queue queue) {
    stream->properties = QUEUE_PROPERTIES;
    if (!queue) return device_create_queue(stream->device, &stream->queue);
    cl_command_queue_properties properties;
    TRY(CL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    TRY(CL(clRetainCommandQueue, queue));
    stream->exposed = true;
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
        stream->unordered_queue = queue;
        return device_create_queue(stream->device, &stream->queue);
    }
    stream->queue = queue;
    stream->properties = properties;
    return grtSuccess;
}

grtError_t stream_create(struct device *device, enum stream_kind kind, cl_command_queue queue,
                         struct stream **stream) {
    struct stream *created = NEW(struct stream);
    if (!created) return FAIL_NO_MEMORY();
    ref_init(&created->refs);
    lock_init(&created->submitting, LOCK_STREAM_SUBMIT);
    lock_init(&created->lock, LOCK_STREAM_STATE);
    created->kind = kind;
    created->device = device;
    grtError_t error = open_queue(created, queue);
    if (error != grtSuccess) {
        stream_release(created);
        return error;
    }
    lock_acquire(&lock);
    created->serial = ++serials;
    DL_APPEND(open_streams, created);
    lock_release(&lock);
    if (created->serial == 1) exit_guard(EXIT_STREAMS, drain_at_exit);
    *stream = created;
    return grtSuccess;
}

static void unlist(struct retiree *retiree) {
    struct stream *stream = CONTAINER_OF(retiree, struct stream, retiree);
    lock_acquire(&lock);
    DL_DELETE(open_streams, stream);
    stream->prev = NULL;
    lock_release(&lock);
    svm_lists_forget(stream->queue);
    stream_release(stream);
}

void stream_close(struct stream *stream) {
    if (!stream) return;
    handle_close(stream->handle);
    stream_retire((struct stream_point){stream, stream_ticket(stream)}, &stream->retiree, unlist);
}

struct stream *stream_retain(struct stream *stream) {
    ref_take(&stream->refs);
    return stream;
}

void stream_release(struct stream *stream) {
    if (!stream || !ref_drop(&stream->refs)) return;
    host_worker_stop(stream->host_worker);
    for (size_t i = 0; i < stream->marks.count; i++)
        clReleaseEvent(stream->marks.at[i].event);
    ARRAY_FREE(stream->marks);
    device_return_queue(stream->device, stream->clock_queue);
    if (stream->unordered_queue) clReleaseCommandQueue(stream->unordered_queue);
    if (stream->queue && stream->exposed)
        clReleaseCommandQueue(stream->queue);
    else
        device_return_queue(stream->device, stream->queue);
    lock_destroy(&stream->submitting);
    lock_destroy(&stream->lock);
    heap_free(stream);
}

struct stream *stream_next(struct stream *previous) {
    lock_acquire(&lock);
    struct stream *next = previous && previous->prev ? previous->next : open_streams;
    while (next && previous && next->serial <= previous->serial)
        next = next->next;
    if (next) stream_retain(next);
    lock_release(&lock);
    stream_release(previous);
    return next;
}
