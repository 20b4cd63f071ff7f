/* The values of an access map's terms in one launch.
 *
 * They are exact integers, while the kernel computes in types of 32 bits or more that may wrap. Adding and
 * multiplying keep the two equal in their low 32 bits. They are wholly equal if no step went negative or
 * beyond `int`, or if the kernel's result is an `int`; only then are they divided or compared. */
#ifndef GRT_FUSION_KERNEL_VALUES_H
#define GRT_FUSION_KERNEL_VALUES_H

#include "fusion/kernel/footprint.h"

/* Something from `low` to `high`, plus the sum of id times step. */
struct value {
    int64_t low, high, step[AXIS_COUNT];
    int64_t least, most; /* over the whole launch */
    bool is_known;
    bool is_natural; /* neither it nor anything it was computed from is ever negative */
};

struct values {
    struct box launch;
    struct value of[MAX_TERMS];
};

/* The argument that a term names, read as signed; too large to use if it has another size than 4 or 8. */
int64_t argument_value(const struct kernel_call *call, const struct term *term);
/* Fills in the terms that the map needs. */
void values_compute(struct values *values, const struct access_map *map, const struct kernel_call *call);
void value_bounds(const struct value *value, const struct box *box, int64_t *least, int64_t *most);
/* Narrows the box to exactly where the comparison holds. Returns false, changing nothing, if that is unknown.
 */
bool box_narrow(struct box *box, const struct values *values, const struct comparison *comparison);

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Rounds down. `divisor` is positive. */
static inline int64_t floor_divide(int64_t dividend, int64_t divisor) {
    return divisor == 1 ? dividend : dividend / divisor - (dividend % divisor < 0);
}

#endif
