/* SplitMix64. Draw at most once in an expression: compilers differ in their order of evaluation, and a seed
 * must mean the same everywhere. */
#ifndef GRT_TESTS_DIFFERENTIAL_RANDOM_H
#define GRT_TESTS_DIFFERENTIAL_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint32_t random_bits(struct random *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((mixed ^ mixed >> 31) >> 32);
}

static inline unsigned random_below(struct random *random, unsigned bound) {
    return random_bits(random) % bound;
}

static inline unsigned random_between(struct random *random, unsigned least, unsigned most) {
    return least + random_below(random, most - least + 1);
}

static inline bool random_chance(struct random *random, unsigned percent) {
    return random_below(random, 100) < percent;
}

/* From 0.5 to 1.25 in size, with a full mantissa, so that every rounding shows. */
static inline float random_float(struct random *random) {
    uint32_t bits = random_bits(random);
    float size = 0.5F + 0.75F * (float)(bits >> 8) / (float)(1 << 24);
    return bits & 1 ? size : -size;
}

#define RANDOM_ITEM(random, array) ((array)[random_below(random, sizeof(array) / sizeof((array)[0]))])

#endif
