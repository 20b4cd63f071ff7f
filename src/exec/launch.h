/* A launch in progress, shared by the code that walks stages, runs conditionals and traces. */
#ifndef GRT_EXEC_LAUNCH_H
#define GRT_EXEC_LAUNCH_H

#include "exec/exec.h"

struct launch {
    struct exec *exec;           /* outlives its launches; only its outline and lanes may be read late */
    struct scope *const *scopes; /* as they were when the launch was asked for */
    uint32_t first_plan;         /* of those */
    struct stream *stream;
    /* Set on a host thread that is running a conditional of this device, and may block. */
    const struct device *driven_from;
};

/* The executable's own stream for a device, made at first use. */
grtError_t launch_lane(const struct launch *launch, struct device *device, struct stream **lane);
/* Runs a scope once. Needs its lock. */
grtError_t launch_way(const struct launch *launch, struct scope *scope, struct way way);
/* Runs `body` on the scope's own device, with the launch's stream ordered around it. */
grtError_t launch_on_device(const struct launch *launch, struct scope *scope,
                            grtError_t (*body)(const struct launch *, struct scope *));
/* One run, as the scope chooses. Needs its lock. */
grtError_t launch_scope(const struct launch *launch, struct scope *scope);

/* conditional.c */
grtError_t launch_conditional(const struct launch *launch, const struct step *step);

/* device_trace.c. These go around a segment. Failing to trace is no error, and leaves the span NULL. */
struct device_span;
struct device_span *device_span_begin(struct stream *stream, const struct scope *scope, struct way way,
                                      const struct segment *segment);
void device_span_end(struct device_span *span, struct stream *stream);

#endif
