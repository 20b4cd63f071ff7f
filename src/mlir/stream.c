/* Streams and events. Compiled code makes a stream for every `gpu.wait async` and never destroys most of
 * them, so each device has a few, which are shared. Sharing only adds order, and every wait is for earlier
 * work. */
#include "mlir/capture.h"

#include <pthread.h>

enum { LANES = 8 };

struct lanes {
    struct lanes *next;
    int device;
    size_t turn;
    grtStream_t streams[LANES];
    size_t users[LANES];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct lanes *all_lanes;

/* NULL if memory has run out. */
static struct lanes *lanes_of(int device) {
    struct lanes *lanes = all_lanes;
    while (lanes && lanes->device != device)
        lanes = lanes->next;
    if (lanes) return lanes;
    lanes = NEW(struct lanes);
    if (!lanes) return NULL;
    *lanes = (struct lanes){.next = all_lanes, .device = device};
    return all_lanes = lanes;
}

static grtError_t lend(struct lanes *lanes, grtStream_t *stream) {
    size_t lane = 0;
    while (lane < LANES && lanes->users[lane])
        lane++;
    if (lane == LANES) lane = lanes->turn++ % LANES;
    if (!lanes->streams[lane]) TRY(grtStreamCreate(&lanes->streams[lane]));
    lanes->users[lane]++;
    *stream = lanes->streams[lane];
    return grtSuccess;
}

void *mgpuStreamCreate(void) {
    int device = current_device();
    grtStream_t stream = NULL;
    pthread_mutex_lock(&lock);
    struct lanes *lanes = lanes_of(device);
    grtError_t error = lanes ? lend(lanes, &stream) : grtSuccess;
    pthread_mutex_unlock(&lock);
    must_have(lanes);
    must(error);
    return stream;
}

static bool take_back(grtStream_t stream) {
    for (struct lanes *lanes = all_lanes; lanes; lanes = lanes->next)
        for (size_t lane = 0; lane < LANES; lane++) {
            if (lanes->streams[lane] != stream) continue;
            if (lanes->users[lane]) lanes->users[lane]--;
            return true;
        }
    return false;
}

void mgpuStreamDestroy(void *stream) {
    if (!stream) return;
    pthread_mutex_lock(&lock);
    bool was_lent = take_back(stream);
    pthread_mutex_unlock(&lock);
    if (!was_lent) must(grtStreamDestroy(stream));
}

void *mgpuEventCreate(void) {
    grtEvent_t event;
    must(grtEventCreateWithFlags(&event, grtEventDisableTiming));
    return event;
}

void mgpuEventDestroy(void *event) {
    must(grtEventDestroy(event));
}

/* A capture puts all work in one chain, which already holds whatever order these four ask for. */

void mgpuStreamSynchronize(void *stream) {
    if (!is_capturing()) must(grtStreamSynchronize(stream));
}

void mgpuStreamWaitEvent(void *stream, void *event) {
    if (!is_capturing()) must(grtStreamWaitEvent(stream, event, 0));
}

void mgpuEventRecord(void *event, void *stream) {
    if (!is_capturing()) must(grtEventRecord(event, stream));
}

void mgpuEventSynchronize(void *event) {
    if (!is_capturing()) must(grtEventSynchronize(event));
}
