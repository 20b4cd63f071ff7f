#include "support/support.h"

#include <pthread.h>
#include <stdio.h>

enum { MOST_WORKERS = 16 };

struct thread {
    pthread_t id;
    pthread_barrier_t *start;
    void (*work)(struct worker *worker);
    struct worker worker;
};

static void *begin(void *data) {
    struct thread *thread = data;
    pthread_barrier_wait(thread->start);
    thread->work(&thread->worker);
    return NULL;
}

static void run_threads(int count, const pthread_attr_t *attributes, void (*work)(struct worker *worker),
                        void *job) {
    struct thread threads[MOST_WORKERS];
    pthread_barrier_t start;
    assert_in_range(count, 1, MOST_WORKERS);
    pthread_barrier_init(&start, NULL, (unsigned)count);
    for (int i = 0; i < count; i++) {
        threads[i] = (struct thread){.start = &start, .work = work, .worker = {.index = i, .job = job}};
        assert_int_equal(pthread_create(&threads[i].id, attributes, begin, &threads[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i].id, NULL);
    pthread_barrier_destroy(&start);
    for (int i = 0; i < count; i++)
        if (threads[i].worker.failure[0]) fail_msg("thread %d, %s", i, threads[i].worker.failure);
}

void run_workers(int count, void (*work)(struct worker *worker), void *job) {
    run_threads(count, NULL, work, job);
}

void run_worker_on_stack(size_t stack_bytes, void (*work)(struct worker *worker), void *job) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
    run_threads(1, &attributes, work, job);
    pthread_attr_destroy(&attributes);
}

void worker_fail(struct worker *worker, int line, const char *why) {
    if (!worker->failure[0]) snprintf(worker->failure, sizeof worker->failure, "line %d: %s", line, why);
}
