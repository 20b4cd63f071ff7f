#include "support/support.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* Long enough for a cold kernel build on a loaded machine. */
enum { PATIENCE_SECONDS = 60 };

struct gate {
    sem_t opened;
    atomic_bool gave_up;
    atomic_int users;
};

static void leave(struct gate *gate) {
    if (atomic_fetch_sub(&gate->users, 1) != 1) return;
    sem_destroy(&gate->opened);
    free(gate);
}

static void hold(void *data) {
    struct gate *gate = data;
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += PATIENCE_SECONDS;
    int status;
    do
        status = sem_timedwait(&gate->opened, &limit);
    while (status != 0 && errno == EINTR);
    gate->gave_up = status != 0;
    leave(gate);
}

struct gate *gate_close(grtStream_t stream) {
    if (device_is_simulated()) skip_because("Oclgrind cannot hold a queue while the host goes on");
    struct gate *gate = calloc(1, sizeof *gate);
    assert_non_null(gate);
    sem_init(&gate->opened, 0, 0);
    gate->users = 2;
    assert_grt(grtLaunchHostFunc(stream, hold, gate));
    return gate;
}

void gate_open(struct gate *gate) {
    bool gave_up = gate->gave_up;
    sem_post(&gate->opened);
    leave(gate);
    if (gave_up) fail_msg("%s", "a call waited for a stream that the test was holding");
}
