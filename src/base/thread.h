/* The library's threads. */
#ifndef GRT_BASE_THREAD_H
#define GRT_BASE_THREAD_H

#include "base/error.h"

/* Starts a detached thread that leaves the program's signals to the program. */
grtError_t thread_start(const char *name, void *(*run)(void *), void *argument);
void thread_sleep_us(unsigned microseconds);

#endif
