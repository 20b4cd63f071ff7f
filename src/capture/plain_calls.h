/* What capture does for plain OpenCL calls, whose programs wait for the queue in mid-capture. Any thread may
 * call. `call` is the name of the OpenCL function. */
#ifndef GRT_CAPTURE_PLAIN_CALLS_H
#define GRT_CAPTURE_PLAIN_CALLS_H

#include "capture/capture.h"

/* The capturing stream that the program knows by `queue`, for the caller to release; else NULL. */
struct stream *capture_stream_of(cl_command_queue queue);
/* Captures are numbered from 1, in the order that they began. Both give 0 where there is no open one. */
unsigned long long capture_id_of(struct stream *stream);
unsigned long long capture_newest_id(void);

/* Invalidate the capture of a stream or of an event's record, if there is one, with error_cause(). */
void capture_break_stream(const char *call, struct stream *stream);
void capture_break_event(const char *call, struct event *event);

/* Captures a copy to or from host memory that is only the queue's until the host waits for it. `is_set_up`
 * says that it is the first use of a buffer made during the capture. */
grtError_t capture_transfer(const char *call, struct stream *stream, struct op *op, bool is_set_up);
/* Captures `op` after the work of all the capture's streams. */
grtError_t capture_after_all(struct stream *stream, struct op *op);

/* The host waits for the work so far of `stream`, or else of `event`. All that is captured later follows that
 * work. The writes among it keep their data, and a read among it is an error. */
grtError_t capture_host_wait(struct stream *stream, struct event *event);

#endif
