#include "api/submit.h"

#include "capture/capture.h"

static grtError_t route(const char *call, grtStream_t handle, struct op *op, enum submit_mode mode) {
    struct stream *stream;
    bool captured;
    TRY(stream_from_handle(handle, &stream));
    TRY(capture_op(call, stream, op, &captured));
    if (captured) return grtSuccess;
    return mode == SUBMIT_AND_WAIT ? stream_submit_and_wait(stream, op) : stream_submit(stream, op);
}

grtError_t submit(const char *call, grtStream_t stream, struct op *op, enum submit_mode mode) {
    grtError_t error = route(call, stream, op, mode);
    op_release(op);
    return error;
}
