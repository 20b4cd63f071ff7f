#include "base/thread.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

/* Drivers' compilers and users' host functions run on these threads, whatever the program's own default. */
enum { STACK_BYTES = 16 << 20 };

grtError_t thread_start(const char *name, void *(*run)(void *), void *argument) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int status = pthread_create(&thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (status != 0) return FAIL(grtErrorOperatingSystem, "cannot start a thread (error %d)", status);
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return grtSuccess;
}

void thread_sleep_us(unsigned microseconds) {
    struct timespec pause = {microseconds / 1000000, (long)(microseconds % 1000000) * 1000};
    nanosleep(&pause, NULL);
}
