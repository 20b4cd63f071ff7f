/* Finds each op its way into a stream: as a command of the queue, or as a host step. */
#include "runtime/stream/stream.h"

#include "runtime/stream/event.h"
#include "runtime/stream/host_function.h"
#include "runtime/stream/host_memory.h"

enum { LARGEST_SNAPSHOT = 1 << 20 };

struct host_op {
    struct host_step step;
    struct op *op; /* NULL for a step that only holds back what follows */
};

static grtError_t run_host_op(struct host_step *step) {
    const struct op *op = CONTAINER_OF(step, struct host_op, step)->op;
    return op ? op_run_on_host(op) : grtSuccess;
}

static void release_host_op(struct host_step *step) {
    struct host_op *queued = CONTAINER_OF(step, struct host_op, step);
    op_release(queued->op);
    heap_free(queued);
}

static grtError_t enqueue_on_host(struct stream *stream, struct op *op) {
    struct host_op *queued = NEW(struct host_op);
    if (!queued) return FAIL_NO_MEMORY();
    *queued = (struct host_op){{.run = run_host_op, .release = release_host_op}, op ? op_retain(op) : NULL};
    return stream_host_step(stream, &queued->step);
}

static bool queue_can_run(const struct stream *stream, const struct op *op) {
    if (!op->device || (op->as_kernel && op->device != stream->device)) return false;
    for (size_t i = 0; i < op_location_count(op); i++) {
        struct location location = op_location(op, i);
        bool is_buffer = op->kind == OP_FILL || location_on_device(location);
        if (is_buffer && !device_reaches(stream->device, location.allocation)) return false;
    }
    return true;
}

static grtError_t enqueue_command(struct stream *stream, const struct op *op) {
    TRY(op_enqueue(op, stream->queue, NULL));
    stream_advance(stream);
    return grtSuccess;
}

static grtError_t enqueue_copy(struct stream *stream, struct op *op) {
    bool on_queue = queue_can_run(stream, op);
    /* The driver submits nothing that lies behind a closed gate, so it cannot read too early. */
    if (on_queue && stream->device->quirks[QUIRK_EARLY_UPLOADS] && host_write_pending(&op->copy))
        TRY(enqueue_on_host(stream, NULL));
    TRY(on_queue ? enqueue_command(stream, op) : enqueue_on_host(stream, op));
    host_write_note(stream, &op->copy);
    return grtSuccess;
}

grtError_t stream_enqueue(struct stream *stream, struct op *op) {
    struct event *event;
    switch (op->kind) {
    case OP_KERNEL:
        if (op->device == stream->device) return enqueue_command(stream, op);
        return FAIL(grtErrorInvalidDevice, "kernel %s belongs to device %d, but the stream to device %d%s",
                    op_name(op), op->device->number, stream->device->number,
                    op->device->context == stream->device->context ? "" : ", in another OpenCL context");
    case OP_COPY:
        return enqueue_copy(stream, op);
    case OP_FILL:
        return queue_can_run(stream, op) ? enqueue_command(stream, op) : enqueue_on_host(stream, op);
    case OP_HOST:
        return stream_host_function(stream, op->host);
    case OP_EVENT_RECORD:
    case OP_EVENT_WAIT:
        TRY(event_from_handle(op->event, &event));
        return op->kind == OP_EVENT_RECORD ? event_record(event, stream) : event_await(event, stream);
    default:
        return grtSuccess;
    }
}

struct snapshot {
    struct retiree retiree;
    char bytes[];
};

static void free_snapshot(struct retiree *retiree) {
    heap_free(CONTAINER_OF(retiree, struct snapshot, retiree));
}

static grtError_t enqueue_snapshot(struct stream *stream, const struct op *op, size_t bytes) {
    struct snapshot *snapshot = heap_alloc(1, sizeof *snapshot + bytes);
    if (!snapshot) return FAIL_NO_MEMORY();
    memcpy(snapshot->bytes, op->copy.from.first.address, bytes);
    struct op from_snapshot = {.kind = OP_COPY, .device = op->device, .copy = op->copy};
    from_snapshot.copy.from.first.address = snapshot->bytes;
    grtError_t error = enqueue_command(stream, &from_snapshot);
    stream_retire((struct stream_point){stream, stream->submitted}, &snapshot->retiree, free_snapshot);
    return error;
}

/* HIP has read pageable memory by the time an asynchronous upload returns, and programs reuse it at once.
 * That is only wrong where queued work may still write it; then it is read in stream order. */
static bool reads_at_once(struct stream *stream, const struct op *op) {
    return op->kind == OP_COPY && op->copy.direction == grtMemcpyHostToDevice &&
           !op->copy.from.first.allocation && queue_can_run(stream, op) && !host_write_pending(&op->copy) &&
           (!host_code_is_pending() || stream_reached(stream, stream->host_code_until));
}

grtError_t stream_submit(struct stream *stream, struct op *op) {
    TRY(stream_begin(stream));
    size_t bytes = reads_at_once(stream, op) ? pitched_span(&op->copy.from, op->copy.extent) : 0;
    grtError_t error =
        bytes && bytes <= LARGEST_SNAPSHOT ? enqueue_snapshot(stream, op, bytes) : stream_enqueue(stream, op);
    uint64_t ticket = stream->submitted;
    stream_end(stream);
    /* An exposed queue may be held by the program's own user event, so waiting there could hang. */
    return error == grtSuccess && bytes > LARGEST_SNAPSHOT && !stream->exposed ? stream_wait(stream, ticket)
                                                                               : error;
}

grtError_t stream_submit_and_wait(struct stream *stream, struct op *op) {
    TRY(stream_begin(stream));
    grtError_t error = stream_enqueue(stream, op);
    stream_end(stream);
    return error == grtSuccess ? stream_synchronize(stream) : error;
}
