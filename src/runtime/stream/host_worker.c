#include "runtime/stream/host_worker.h"

#include "base/thread.h"

struct host_worker {
    struct stream *stream; /* outlives its steps, since it cannot close before their gates open */
    struct lock lock;
    pthread_cond_t changed;
    struct host_step *first, **last;
    bool stopping;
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

static struct host_step *next_step(struct host_worker *worker) {
    lock_acquire(&worker->lock);
    while (!worker->first && !worker->stopping)
        lock_wait(&worker->lock, &worker->changed);
    struct host_step *step = worker->first;
    if (step) worker->first = step->next;
    if (!worker->first) worker->last = &worker->first;
    lock_release(&worker->lock);
    return step;
}

static void host_worker_free(struct host_worker *worker) {
    pthread_cond_destroy(&worker->changed);
    lock_destroy(&worker->lock);
    heap_free(worker);
}

static void *run_steps(void *argument) {
    struct host_worker *worker = argument;
    for (struct host_step *step = next_step(worker); step; step = next_step(worker))
        perform(worker->stream, step);
    host_worker_free(worker);
    return NULL;
}

static grtError_t start_worker(struct stream *stream) {
    struct host_worker *worker = NEW(struct host_worker);
    if (!worker) return FAIL_NO_MEMORY();
    worker->stream = stream;
    worker->last = &worker->first;
    lock_init(&worker->lock, LOCK_LEAF);
    pthread_cond_init(&worker->changed, NULL);
    grtError_t error = thread_start("graphrt-host", run_steps, worker);
    if (error == grtSuccess)
        stream->host_worker = worker;
    else
        host_worker_free(worker);
    return error;
}

void host_worker_stop(struct host_worker *worker) {
    if (!worker) return;
    lock_acquire(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->changed);
    lock_release(&worker->lock);
}

static grtError_t close_gate(struct stream *stream, struct host_step *step) {
    cl_int status;
    if (!stream->host_worker) TRY(start_worker(stream));
    step->gate = clCreateUserEvent(stream->device->context, &status);
    TRY(cl_result("clCreateUserEvent", status));
    TRY(CL(clEnqueueBarrierWithWaitList, stream->queue, 1, &step->gate, NULL));
    stream_advance(stream);
    return grtSuccess;
}

grtError_t stream_host_step(struct stream *stream, struct host_step *step) {
    bool gated = !stream->device->quirks[QUIRK_NO_HOST_GATE];
    step->gate = NULL;
    step->next = NULL;
    grtError_t error = stream_event_at(stream, stream_ticket(stream), &step->before);
    if (error == grtSuccess && gated) error = close_gate(stream, step);
    if (error != grtSuccess) {
        release_step(step);
    } else if (!gated) {
        perform(stream, step);
    } else {
        struct host_worker *worker = stream->host_worker;
        lock_acquire(&worker->lock);
        *worker->last = step;
        worker->last = &step->next;
        lock_release(&worker->lock);
        pthread_cond_signal(&worker->changed);
    }
    return error;
}
