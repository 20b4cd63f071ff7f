#include "spy.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(free);
WRAP(pthread_create);

static void *held(void *block) {
    spy_hold(block != NULL, 0);
    return block;
}

void *__wrap_malloc(size_t size) {
    return fault_strikes(FAULT_LIBC, "malloc") ? NULL : held(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fault_strikes(FAULT_LIBC, "calloc") ? NULL : held(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (fault_strikes(FAULT_LIBC, "realloc")) return NULL;
    return block ? __real_realloc(block, size) : held(__real_realloc(NULL, size));
}

void __wrap_free(void *block) {
    spy_hold(-(block != NULL), 0);
    __real_free(block);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *data) {
    if (fault_strikes(FAULT_LIBC, "pthread_create")) return EAGAIN;
    return __real_pthread_create(thread, attributes, run, data);
}
