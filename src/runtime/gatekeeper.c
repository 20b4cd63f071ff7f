#include "runtime/gatekeeper.h"

#include "base/thread.h"

struct gatekeeper {
    struct stream *stream; /* outlives its steps, since it cannot close before their gates open */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct host_step *first, **last;
    bool dismissed;
};

static grtError_t await(cl_event event) {
    cl_int status = event ? cl_wait(event) : CL_SUCCESS;
    return status == CL_SUCCESS
               ? grtSuccess
               : FAIL(grtErrorLaunchFailure, "the work before a host step failed with %s (%d)",
                      cl_status_name(status), status);
}

/* Drivers abort or hang when a user event fails, so errors travel beside it, in the stream. A gate that stays
 * shut hangs every wait, so a driver that is short of resources is asked again. */
static void open_gate(cl_event gate) {
    enum { TRIES = 1000, PAUSE_MICROSECONDS = 1000 };
    for (int tries = 0; tries < TRIES; tries++) {
        cl_int status = clSetUserEventStatus(gate, CL_COMPLETE);
        if (status != CL_OUT_OF_RESOURCES && status != CL_OUT_OF_HOST_MEMORY) return;
        thread_sleep_us(PAUSE_MICROSECONDS);
    }
}

static void release_step(struct host_step *step) {
    cl_event events[] = {step->before, step->also_after, step->gate}, gate = step->gate;
    step->release(step);
    if (gate) open_gate(gate);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (events[i]) clReleaseEvent(events[i]);
}

static void perform(struct stream *stream, struct host_step *step) {
    grtError_t error = await(step->before);
    if (error == grtSuccess) error = await(step->also_after);
    if (error == grtSuccess && step->run) error = step->run(step);
    if (error != grtSuccess) stream_note_failure(stream, error);
    release_step(step);
}

static struct host_step *next_step(struct gatekeeper *keeper) {
    pthread_mutex_lock(&keeper->lock);
    while (!keeper->first && !keeper->dismissed)
        pthread_cond_wait(&keeper->changed, &keeper->lock);
    struct host_step *step = keeper->first;
    if (step) keeper->first = step->next;
    if (!keeper->first) keeper->last = &keeper->first;
    pthread_mutex_unlock(&keeper->lock);
    return step;
}

static void gatekeeper_free(struct gatekeeper *keeper) {
    pthread_cond_destroy(&keeper->changed);
    pthread_mutex_destroy(&keeper->lock);
    heap_free(keeper);
}

static void *keep_gates(void *argument) {
    struct gatekeeper *keeper = argument;
    for (struct host_step *step = next_step(keeper); step; step = next_step(keeper))
        perform(keeper->stream, step);
    gatekeeper_free(keeper);
    return NULL;
}

static grtError_t hire(struct stream *stream) {
    struct gatekeeper *keeper = NEW(struct gatekeeper);
    if (!keeper) return FAIL_NO_MEMORY();
    keeper->stream = stream;
    keeper->last = &keeper->first;
    pthread_mutex_init(&keeper->lock, NULL);
    pthread_cond_init(&keeper->changed, NULL);
    grtError_t error = thread_start("graphrt-host", keep_gates, keeper);
    if (error == grtSuccess)
        stream->gatekeeper = keeper;
    else
        gatekeeper_free(keeper);
    return error;
}

void gatekeeper_dismiss(struct gatekeeper *keeper) {
    if (!keeper) return;
    pthread_mutex_lock(&keeper->lock);
    keeper->dismissed = true;
    pthread_cond_signal(&keeper->changed);
    pthread_mutex_unlock(&keeper->lock);
}

static grtError_t close_gate(struct stream *stream, struct host_step *step) {
    cl_int status;
    if (!stream->gatekeeper) TRY(hire(stream));
    step->gate = clCreateUserEvent(stream->device->context, &status);
    TRY(cl_result("clCreateUserEvent", status));
    TRY(CL(clEnqueueBarrierWithWaitList, stream->queue, 1, &step->gate, NULL));
    stream_advance(stream);
    return grtSuccess;
}

grtError_t stream_host_step(struct stream *stream, struct host_step *step) {
    bool gated = !(stream->device->quirks & QUIRK_NO_HOST_GATE);
    step->gate = NULL;
    step->next = NULL;
    grtError_t error = stream_event_at(stream, stream_ticket(stream), &step->before);
    if (error == grtSuccess && gated) error = close_gate(stream, step);
    if (error != grtSuccess) {
        release_step(step);
    } else if (!gated) {
        perform(stream, step);
    } else {
        struct gatekeeper *keeper = stream->gatekeeper;
        pthread_mutex_lock(&keeper->lock);
        *keeper->last = step;
        keeper->last = &step->next;
        pthread_mutex_unlock(&keeper->lock);
        pthread_cond_signal(&keeper->changed);
    }
    return error;
}
