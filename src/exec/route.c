#include "exec/route.h"

#include <stdio.h>

/* A fault that makes queue commands the better choice, or NULL. */
static const char *command_buffer_fault(const struct device *device) {
    static const enum quirk faults[] = {QUIRK_COMMAND_BUFFER_LEAKS, QUIRK_BUFFER_RUNS_ONCE};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (device->quirks[faults[i]]) return quirk_find(faults[i])->why;
    return NULL;
}

const struct backend *device_backend(const struct device *device, enum backend_choice choice,
                                     char reason[REASON_BYTES]) {
    cl_version revision = device->command_buffer_revision;
    const char *fault = command_buffer_fault(device);
    if (choice == CHOOSE_EAGER) {
        snprintf(reason, REASON_BYTES, "GRAPHRT_BACKEND=eager asks for queue commands");
    } else if (!command_buffers_available(device)) {
        snprintf(reason, REASON_BYTES, "%s", error_cause());
    } else if (choice != CHOOSE_NATIVE && fault) {
        snprintf(reason, REASON_BYTES, "the driver has a known fault: %s", fault);
    } else {
        snprintf(reason, REASON_BYTES, "%sthe device has cl_khr_command_buffer %u.%u.%u",
                 choice == CHOOSE_NATIVE ? "GRAPHRT_BACKEND=native, and " : "", CL_VERSION_MAJOR(revision),
                 CL_VERSION_MINOR(revision), CL_VERSION_PATCH(revision));
        return &command_buffer_backend;
    }
    return &eager_backend;
}

struct segment route_segment(const struct route *route, const struct stage *stage) {
    return (struct segment){stage->device, route->plan, route->schedule.order + stage->first, stage->count};
}

static void release_programs(struct route *route) {
    for (size_t i = route->programs ? route->schedule.stages.count : 0; i-- > 0;)
        if (route->programs[i]) route->backend->release(route->programs[i]);
    heap_free(route->programs);
    route->programs = NULL;
}

static grtError_t prepare_segments(struct route *route) {
    route->programs = NEW_ARRAY(struct program *, route->schedule.stages.count);
    if (!route->programs) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < route->schedule.stages.count; i++) {
        const struct stage *stage = &route->schedule.stages.at[i];
        struct segment segment = route_segment(route, stage);
        if (stage->is_segment) TRY(route->backend->prepare(&segment, &route->programs[i]));
    }
    return grtSuccess;
}

static grtError_t choose_backend(struct route *route, const struct device *home, enum backend_choice choice) {
    const struct schedule *schedule = &route->schedule;
    const struct device *device = schedule->device ? schedule->device : home;
    grtError_t refusal = grtErrorNotSupported;
    if (schedule->spans_devices) {
        route->tickets = NEW_ARRAY(uint64_t, schedule->stages.count);
        if (!route->tickets) return FAIL_NO_MEMORY();
        snprintf(route->reason, REASON_BYTES,
                 "the graph spans several devices, and a command buffer belongs to one device");
    } else if ((route->backend = device_backend(device, choice, route->reason))->prepare) {
        grtError_t error = prepare_segments(route);
        if (error == grtSuccess) return grtSuccess;
        if (error == grtErrorOutOfMemory) refusal = error;
        snprintf(route->reason, REASON_BYTES, "the recording was refused: %s", error_cause());
        release_programs(route);
        route->backend = &eager_backend;
    }
    return choice == CHOOSE_NATIVE ? FAIL(refusal, "GRAPHRT_BACKEND=native, but %s", route->reason)
                                   : grtSuccess;
}

grtError_t route_build(const struct plan *plan, const struct device *home, enum backend_choice choice,
                       struct route *route) {
    *route = (struct route){.plan = plan, .backend = &eager_backend};
    grtError_t error = schedule_build(plan, &route->schedule);
    if (error == grtSuccess) error = choose_backend(route, home, choice);
    if (error != grtSuccess) route_free(route);
    return error;
}

void route_free(struct route *route) {
    release_programs(route);
    schedule_free(&route->schedule);
    heap_free(route->tickets);
    *route = (struct route){0};
}

void route_count(const struct route *route, size_t *dispatches, size_t *segments) {
    *dispatches = *segments = 0;
    for (size_t i = 0; i < route->schedule.stages.count; i++) {
        const struct stage *stage = &route->schedule.stages.at[i];
        size_t before = *dispatches;
        for (uint32_t j = stage->first; j < stage->first + stage->count; j++)
            *dispatches += step_dispatches(&route->plan->steps[route->schedule.order[j]]);
        *segments += stage->is_segment && *dispatches > before;
    }
}
