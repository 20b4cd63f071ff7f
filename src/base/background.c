#include "base/background.h"

#include "base/exit.h"
#include "base/thread.h"

#include <pthread.h>
#include <utlist.h>

enum task_state { TASK_NEW, TASK_QUEUED, TASK_RUNNING, TASK_DONE };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queued = PTHREAD_COND_INITIALIZER, finished = PTHREAD_COND_INITIALIZER;
static struct task *queue;
static bool worker_exists;
static size_t running;

static _Thread_local size_t running_here;

/* A driver's compiler that meets a fatal error calls exit from inside a task. */
static void wait_until_idle(void) {
    pthread_mutex_lock(&lock);
    while (running > running_here)
        pthread_cond_wait(&finished, &lock);
    pthread_mutex_unlock(&lock);
}

/* Takes a queued task and runs it. The lock is held before and after. */
static void run_queued(struct task *task) {
    DL_DELETE(queue, task);
    task->state = TASK_RUNNING;
    running++;
    pthread_mutex_unlock(&lock);
    running_here++;
    task->run(task);
    running_here--;
    exit_guard(EXIT_COMPILING, wait_until_idle);
    pthread_mutex_lock(&lock);
    if (task->abandoned) {
        pthread_mutex_unlock(&lock);
        task->discard(task);
        pthread_mutex_lock(&lock);
    } else {
        task->state = TASK_DONE;
    }
    running--;
    pthread_cond_broadcast(&finished);
}

static void *work(void *unused) {
    (void)unused;
    pthread_mutex_lock(&lock);
    while (!process_is_exiting()) {
        if (queue)
            run_queued(queue);
        else
            pthread_cond_wait(&queued, &lock);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

void task_start(struct task *task) {
    pthread_mutex_lock(&lock);
    task->state = TASK_QUEUED;
    DL_APPEND(queue, task);
    if (!worker_exists) {
        exit_guard(EXIT_COMPILING, wait_until_idle);
        worker_exists = thread_start("graphrt-compile", work, NULL) == grtSuccess;
    }
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&queued);
}

bool task_done(struct task *task) {
    return task->state == TASK_DONE;
}

void task_wait(struct task *task) {
    pthread_mutex_lock(&lock);
    if (task->state == TASK_QUEUED) run_queued(task);
    while (task->state == TASK_RUNNING)
        pthread_cond_wait(&finished, &lock);
    pthread_mutex_unlock(&lock);
}

void task_abandon(struct task *task) {
    pthread_mutex_lock(&lock);
    bool in_progress = task->state == TASK_RUNNING;
    if (task->state == TASK_QUEUED) DL_DELETE(queue, task);
    task->abandoned = true;
    pthread_mutex_unlock(&lock);
    if (!in_progress) task->discard(task);
}

bool task_should_stop(struct task *task) {
    return task->abandoned || process_is_exiting();
}
