#include "base/exit.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* LLVM registers destructors for its statics in the middle of a first compile, so they run before any atexit
 * handler of ours. Only the exiting thread's thread-local destructors run earlier still. atexit remains for
 * a C library without them, and for an exit from a thread other than the main one. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library)
    __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

enum { MOST_ATEXIT_HANDLERS = 16 };

static void (*_Atomic settlers[EXIT_STEP_COUNT])(void);
static atomic_bool exiting;
static _Atomic pid_t guarded_process;
static atomic_uint atexit_handlers;

static void settle_all(void) {
    /* A forked child has none of the threads that these would wait for. */
    if (getpid() != guarded_process || atomic_exchange(&exiting, true)) return;
    for (int step = 0; step < EXIT_STEP_COUNT; step++) {
        void (*settle)(void) = settlers[step];
        if (settle) settle();
    }
}

static void settle_on_main_thread(void *unused) {
    (void)unused;
    settle_all();
}

__attribute__((constructor)) static void guard_main_thread(void) {
    static _Thread_local bool guarded;
    if (guarded || !__cxa_thread_atexit_impl) return;
    guarded = true;
    if (syscall(SYS_gettid) == getpid()) __cxa_thread_atexit_impl(settle_on_main_thread, NULL, &exiting);
}

void exit_guard(enum exit_step step, void (*settle)(void)) {
    pid_t nobody = 0;
    atomic_compare_exchange_strong(&guarded_process, &nobody, getpid());
    settlers[step] = settle;
    guard_main_thread();
    if (!exiting && atexit_handlers < MOST_ATEXIT_HANDLERS) {
        atexit_handlers++;
        atexit(settle_all);
    }
}

bool process_is_exiting(void) {
    return atomic_load_explicit(&exiting, memory_order_relaxed);
}
