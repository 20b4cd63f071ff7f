/* Integer arithmetic that several layers need. */
#ifndef GRT_BASE_NUMBERS_H
#define GRT_BASE_NUMBERS_H

#include <stdint.h>

static inline uint64_t round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

/* Fibonacci hashing: the high bits are the best mixed. */
static inline uint32_t pointer_hash(const void *pointer) {
    return (uint32_t)((uint64_t)(uintptr_t)pointer * 0x9E3779B97F4A7C15U >> 32);
}

#endif
