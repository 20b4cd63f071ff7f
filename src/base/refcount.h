/* Reference counts that any thread may change. */
#ifndef GRT_BASE_REFCOUNT_H
#define GRT_BASE_REFCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef atomic_size_t refcount;

static inline void ref_init(refcount *count) {
    atomic_init(count, 1);
}

static inline void ref_take(refcount *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* For a table that lists objects without keeping them. False if the last reference is already gone. */
static inline bool ref_take_if_live(refcount *count) {
    size_t seen = atomic_load_explicit(count, memory_order_relaxed);
    while (seen && !atomic_compare_exchange_weak(count, &seen, seen + 1)) {
    }
    return seen != 0;
}

/* True for the caller that dropped the last reference. */
static inline bool ref_drop(refcount *count) {
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

#endif
