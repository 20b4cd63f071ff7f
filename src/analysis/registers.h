/* Which of a kernel's arrays could have the work-item's element in a register instead of in memory. */
#ifndef GRT_ANALYSIS_REGISTERS_H
#define GRT_ANALYSIS_REGISTERS_H

#include "analysis/access_map.h"

/* By pointer, as the access map counts them. */
struct registers {
    char types[MAX_POINTERS][12]; /* empty where it could not */
    uint8_t bytes[MAX_POINTERS];
    uint64_t overwritten; /* every work-item of the interior assigns a whole element */
    bool any;
    bool reads_come_first; /* nothing is read after the first store */
    /* It only does arithmetic on floats that are unknown to the compiler. One that contracts only within an
     * expression then has nothing to fold between two such kernels, not even the sign of a zero or a NaN. */
    bool has_nothing_to_fold;
};

void registers_find(struct registers *registers, const struct access_map *map, const struct ir_node *body);

#endif
