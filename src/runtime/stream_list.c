/* The open streams: their lifetime, their handles, and those that the library makes unasked. */
#include "runtime/stream.h"

#include "base/handle.h"
#include "base/thread.h"
#include "base/trace.h"
#include "runtime/gatekeeper.h"

#include <utlist.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stream *open_streams; /* by serial; the list holds a reference */
static uint64_t serials;

/* A driver's threads may be compiling or running kernels, which must end before exit destroys their data.
 * The wait is bounded, since the work may depend on a program that is no longer there to release it. */
static void drain_at_exit(void) {
    const uint64_t patience = 5000000000U, deadline = clock_now() + patience;
    for (struct stream *stream = stream_next(NULL); stream; stream = stream_next(stream)) {
        if (stream->device->quirks & QUIRK_NO_CALLS_AT_EXIT) continue;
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
    pthread_mutex_init(&created->submitting, NULL);
    pthread_mutex_init(&created->lock, NULL);
    created->kind = kind;
    created->device = device;
    grtError_t error = open_queue(created, queue);
    if (error != grtSuccess) {
        stream_release(created);
        return error;
    }
    pthread_mutex_lock(&lock);
    created->serial = ++serials;
    DL_APPEND(open_streams, created);
    pthread_mutex_unlock(&lock);
    if (created->serial == 1) exit_guard(EXIT_STREAMS, drain_at_exit);
    *stream = created;
    return grtSuccess;
}

grtError_t stream_publish(struct stream *stream, grtStream_t *handle) {
    stream->handle = handle_open(HANDLE_STREAM, stream);
    if (!stream->handle) {
        stream_close(stream);
        return FAIL_NO_MEMORY();
    }
    *handle = stream->handle;
    return grtSuccess;
}

static void unlist(struct retiree *retiree) {
    struct stream *stream = CONTAINER_OF(retiree, struct stream, retiree);
    pthread_mutex_lock(&lock);
    DL_DELETE(open_streams, stream);
    stream->prev = NULL;
    pthread_mutex_unlock(&lock);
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
    gatekeeper_dismiss(stream->gatekeeper);
    for (size_t i = 0; i < stream->marks.count; i++)
        clReleaseEvent(stream->marks.at[i].event);
    ARRAY_FREE(stream->marks);
    device_return_queue(stream->device, stream->clock_queue);
    if (stream->unordered_queue) clReleaseCommandQueue(stream->unordered_queue);
    if (stream->queue && stream->exposed)
        clReleaseCommandQueue(stream->queue);
    else
        device_return_queue(stream->device, stream->queue);
    pthread_mutex_destroy(&stream->submitting);
    pthread_mutex_destroy(&stream->lock);
    heap_free(stream);
}

struct stream *stream_next(struct stream *previous) {
    pthread_mutex_lock(&lock);
    struct stream *next = previous && previous->prev ? previous->next : open_streams;
    while (next && previous && next->serial <= previous->serial)
        next = next->next;
    if (next) stream_retain(next);
    pthread_mutex_unlock(&lock);
    stream_release(previous);
    return next;
}

static grtError_t null_stream(struct device *device, struct stream **stream) {
    *stream = device->null_stream;
    if (*stream) return grtSuccess;
    struct stream *earlier = NULL;
    TRY(stream_create(device, STREAM_NULL, NULL, stream));
    if (!atomic_compare_exchange_strong(&device->null_stream, &earlier, *stream)) {
        stream_close(*stream);
        *stream = earlier;
    }
    return grtSuccess;
}

static _Thread_local ARRAY(struct stream *) thread_streams;
static pthread_key_t thread_streams_key;

/* An exiting thread has already lost a driver's thread-local state, so it must not call OpenCL. The next
 * thread that needs a stream closes the ones left behind. */
static void abandon_thread_streams(void *unused) {
    (void)unused;
    for (size_t i = 0; i < thread_streams.count; i++)
        thread_streams.at[i]->abandoned = true;
    ARRAY_FREE(thread_streams);
}

static void close_abandoned_streams(void) {
    for (struct stream *stream = stream_next(NULL); stream; stream = stream_next(stream))
        if (atomic_exchange(&stream->abandoned, false)) stream_close(stream);
}

static void create_thread_streams_key(void) {
    pthread_key_create(&thread_streams_key, abandon_thread_streams);
}

static grtError_t thread_stream(struct device *device, struct stream **stream) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    for (size_t i = 0; i < thread_streams.count; i++) {
        *stream = thread_streams.at[i];
        if ((*stream)->device == device) return grtSuccess;
    }
    if (!ARRAY_RESERVE(thread_streams, thread_streams.count + 1)) return FAIL_NO_MEMORY();
    pthread_once(&once, create_thread_streams_key);
    pthread_setspecific(thread_streams_key, &thread_streams);
    close_abandoned_streams();
    TRY(stream_create(device, STREAM_BLOCKING, NULL, stream));
    thread_streams.at[thread_streams.count++] = *stream;
    return grtSuccess;
}

grtError_t stream_from_handle(grtStream_t handle, struct stream **stream) {
    if (!handle || handle == grtStreamLegacy || handle == grtStreamPerThread) {
        struct device *device;
        TRY(device_current(&device));
        return handle == grtStreamPerThread ? thread_stream(device, stream) : null_stream(device, stream);
    }
    *stream = handle_find(HANDLE_STREAM, handle);
    return *stream ? grtSuccess
                   : FAIL(grtErrorContextIsDestroyed, "the stream handle is %s",
                          handle_fault(HANDLE_STREAM, handle));
}
