/* A driver may hold commands back until their queue is flushed, but HIP's programs expect a launch to start
 * by itself. A flush can cost more than the launch, so a burst of launches shares a few. */
#include "runtime/stream/stream.h"

#include "base/clock.h"

enum { FLUSH_INTERVAL_NANOSECONDS = 200000 };

/* On such a driver the program's own clFinish waits only if something is left to flush. */
static bool must_leave_a_marker(const struct stream *stream) {
    return stream->exposed && stream->device->quirks[QUIRK_EARLY_FINISH];
}

grtError_t stream_flush(struct stream *stream) {
    uint64_t ticket = stream->submitted;
    TRY(CL(clFlush, stream->queue));
    atomic_store_explicit(&stream->flushed, ticket, memory_order_relaxed);
    return must_leave_a_marker(stream) ? CL(clEnqueueMarkerWithWaitList, stream->queue, 0, NULL, NULL)
                                       : grtSuccess;
}

static bool has_started(const struct stream *stream) {
    uint64_t ticket = stream->submitted;
    return stream->flushed >= ticket || stream->completed >= ticket;
}

static bool may_flush_again(const struct stream *stream) {
    return clock_now() - stream->flush_time >= FLUSH_INTERVAL_NANOSECONDS;
}

static bool burst_has_ended(struct retiree *retiree, cl_event *after) {
    *after = NULL;
    return has_started(retiree->source) || may_flush_again(retiree->source);
}

static void flush_after_burst(struct retiree *retiree) {
    struct stream *stream = retiree->source;
    stream->flush_is_deferred = false;
    if (!has_started(stream)) stream_flush(stream);
    stream_release(stream);
}

void stream_flush_soon(struct stream *stream) {
    /* Such a driver runs the work inside the flush, and would hang there on a user event. */
    if (has_started(stream) || stream->device->quirks[QUIRK_NO_HOST_GATE]) return;
    if ((may_flush_again(stream) || must_leave_a_marker(stream)) && stream_flush(stream) == grtSuccess) {
        stream->flush_time = clock_now();
    } else if (!stream->flush_is_deferred && !atomic_exchange(&stream->flush_is_deferred, true)) {
        stream->deferred_flush = (struct retiree){
            .finish = flush_after_burst, .find_event = burst_has_ended, .source = stream_retain(stream)};
        retire_later(&stream->deferred_flush);
    }
}
