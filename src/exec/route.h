/* A plan made ready to run: its schedule, and its recordings if it gets the native back end. */
#ifndef GRT_EXEC_ROUTE_H
#define GRT_EXEC_ROUTE_H

#include "backends/backend.h"
#include "base/settings.h"

enum { REASON_BYTES = 320 };

struct route {
    const struct plan *plan; /* borrowed */
    struct schedule schedule;
    struct program **programs; /* for each stage that is a segment; NULL on the eager back end */
    uint64_t *tickets;         /* for each stage, during a launch that spans devices */
    bool is_native;
    char reason[REASON_BYTES]; /* why this back end */
};

static inline const struct backend *backend_of(bool native) {
    return native ? &command_buffer_backend : &eager_backend;
}

/* Whether graphs on this device alone get the native back end, and why. */
bool device_goes_native(const struct device *device, enum backend_choice choice, char reason[REASON_BYTES]);

/* `home` decides for a plan with no device work. Under CHOOSE_NATIVE, fails rather than fall back. */
grtError_t route_build(const struct plan *plan, const struct device *home, enum backend_choice choice,
                       struct route *route);
/* Launches may still be queued. Accepts one that is zeroed. */
void route_free(struct route *route);

struct segment route_segment(const struct route *route, const struct stage *stage);
/* Counts what one launch does, as the steps are now. */
void route_count(const struct route *route, size_t *dispatches, size_t *segments);

#endif
