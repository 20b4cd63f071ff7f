/* Segments on the device's track of the trace. A command buffer's own event spans almost no time on any
 * driver, so a segment is timed by a marker on each side. */
#include "exec/launch.h"

#include "base/trace.h"

enum { LONGEST_LIST = 2000 };

struct device_span {
    struct retiree retiree;
    const struct device *device;
    uint64_t queued_at; /* on the host's clock */
    cl_event begin, end;
    struct text name, nodes;
};

/* Lists names, with a run of one name as "name x 3". */
struct name_list {
    struct text *text;
    const char *current;
    size_t repeats;
};

static void add_name(struct name_list *list, const char *name) {
    if (name && list->current && strcmp(name, list->current) == 0) {
        list->repeats++;
        return;
    }
    if (list->current && list->text->length <= LONGEST_LIST) {
        text_printf(list->text, "%s%s", list->text->length ? ", " : "", list->current);
        if (list->repeats > 1) text_printf(list->text, " x %zu", list->repeats);
        if (list->text->length > LONGEST_LIST) text_add(list->text, ", ...");
    }
    *list = (struct name_list){list->text, name, 1};
}

static void describe(struct device_span *span, const struct scope *scope, struct way way,
                     const struct segment *segment) {
    struct name_list list = {.text = &span->nodes};
    size_t dispatches = 0;
    for (size_t i = 0; i < segment->count; i++) {
        size_t count;
        const char *pass;
        if (!step_dispatches(&segment->plan->steps[segment->order[i]])) continue;
        dispatches++;
        const uint32_t *members = scope_members(scope, way, &segment->order[i], &count, &pass);
        for (size_t j = 0; j < count; j++)
            if (step_dispatches(&scope->plan->steps[members[j]]))
                add_name(&list, op_name(scope->plan->steps[members[j]].op));
    }
    add_name(&list, NULL);
    text_printf(&span->name, "segment: %zu %s, %s", dispatches, dispatches == 1 ? "dispatch" : "dispatches",
                way.native ? "native" : "eager");
}

static bool read_clock(cl_event event, cl_profiling_info moment, cl_ulong *time) {
    return event && clGetEventProfilingInfo(event, moment, sizeof *time, time, NULL) == CL_SUCCESS;
}

static void write_span(struct retiree *retiree) {
    struct device_span *span = CONTAINER_OF(retiree, struct device_span, retiree);
    cl_ulong queued, begin, end;
    /* The first marker was queued at a known moment, which ties the device's clock to the host's. */
    if (read_clock(span->begin, CL_PROFILING_COMMAND_QUEUED, &queued) &&
        read_clock(span->begin, CL_PROFILING_COMMAND_END, &begin) &&
        read_clock(span->end, CL_PROFILING_COMMAND_END, &end)) {
        uint64_t start = span->queued_at + (queued && begin > queued ? begin - queued : 0);
        trace_device_span(span->device->number, span->device->name, start,
                          start + (end > begin ? end - begin : 0), text_view(&span->name),
                          text_view(&span->nodes));
    }
    if (span->begin) clReleaseEvent(span->begin);
    if (span->end) clReleaseEvent(span->end);
    text_free(&span->name);
    text_free(&span->nodes);
    heap_free(span);
}

struct device_span *device_span_begin(struct stream *stream, const struct scope *scope, struct way way,
                                      const struct segment *segment) {
    struct device_span *span = NEW(struct device_span);
    if (!span) return NULL;
    describe(span, scope, way, segment);
    span->device = stream->device;
    span->queued_at = clock_now();
    if (stream_timestamp(stream, &span->begin) != grtSuccess) span->begin = NULL;
    return span;
}

void device_span_end(struct device_span *span, struct stream *stream) {
    if (stream_timestamp(stream, &span->end) != grtSuccess) span->end = NULL;
    retire(&span->retiree, span->end, write_span);
}
