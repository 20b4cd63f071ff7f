#include "exec/feeder.h"

enum { LEAST_BACKLOG = 3 };

/* Only the library knows what its own streams hold, and whether anything lies between two launches. */
static bool can_be_fed(const struct exec *exec, const struct stream *stream) {
    const struct scope *scope = exec->scopes[0];
    /* An update would have to work on a copy of the queued scope, which starts unfused. */
    return !scope->was_updated && !stream->exposed && !stream->device->quirks[QUIRK_NO_HOST_GATE] &&
           !lease_tracks_launches(exec->leases->lease) && scope->is_on_device;
}

static bool follows_feeder(const struct backlog *backlog, struct stream *stream) {
    return backlog->end.stream == stream && backlog->end.ticket == stream->submitted &&
           !stream_is_marked(stream, backlog->end.ticket);
}

bool backlog_take(struct exec *exec, struct stream *stream, grtError_t *error) {
    struct backlog *backlog = &exec->backlog;
    struct scope *scope = exec->scopes[0];
    struct stream_point last = exec->last_launch;
    backlog->unawaited =
        last.stream == stream && stream->completed < last.ticket ? backlog->unawaited + 1 : 0;
    if (backlog->unawaited < LEAST_BACKLOG || !can_be_fed(exec, stream)) return false;
    *error = grtSuccess;
    if (scope->queued_runs) return follows_feeder(backlog, stream) && ref_take_if_live(&backlog->left);
    struct scope_outlook outlook = scope_outlook(scope);
    if (!outlook.awaits_verdict && !outlook.awaits_plan) return false;
    *error = feeder_queue(exec, stream, scope, 1, &backlog->left);
    backlog->end = (struct stream_point){stream, stream->submitted};
    if (*error == grtSuccess) *error = stream_flush(stream);
    return true;
}
