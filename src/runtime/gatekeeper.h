/* The thread that runs one stream's host steps. It waits for the work before a step, runs it, and completes
 * the user event that holds back the work after it. A native kernel would be quicker, but one that blocks
 * takes a CPU driver's worker with it, and enough of those stop the device. */
#ifndef GRT_RUNTIME_GATEKEEPER_H
#define GRT_RUNTIME_GATEKEEPER_H

#include "runtime/stream.h"

/* Lets the thread end. Its stream has no steps left. Accepts NULL. */
void gatekeeper_dismiss(struct gatekeeper *gatekeeper);

/* Queues a user's host function, between stream_begin and stream_end. */
grtError_t stream_host_function(struct stream *stream, grtHostNodeParams call);
/* Whether any is queued or running, on any stream. */
bool host_code_is_pending(void);
/* Whether one has been running for longer than an exiting process should wait. */
bool host_code_is_stuck(void);

#endif
