/* What each operation makes of its operands, and which leave the rounding to a compiler. */
#ifndef GRT_FUSION_KERNEL_ROUNDINGS_H
#define GRT_FUSION_KERNEL_ROUNDINGS_H

#include "fusion/kernel/syntax.h"

struct roundings {
    struct sketch *sketch;
    bool has_unsafe_math;

    /* The walk keeps these up to date. */
    bool is_rehearsal;  /* the first pass over a loop, which only learns what it changes */
    bool wants_integer; /* in an index, or in a value for an integer */
    uint32_t stretch, loops;
    uint32_t loop_stretch; /* the first of the innermost loop; 0 outside loops */

    const struct syntax *open_sum; /* one that takes a product which is not written in it */
    bool has_merges;               /* a float comes by one of several paths */
};

/* A binary operator, or an assignment that has one. May decline the kernel. */
struct flow roundings_operate(struct roundings *state, const struct syntax *node, struct flow a,
                              struct flow b);
/* For each read of a variable. May decline the kernel. */
void roundings_reuse(struct roundings *state, const struct syntax *use);
/* For each two neighbouring arguments of a built-in function. May decline the kernel. */
void roundings_pass(struct roundings *state, const struct syntax *call, struct flow a, struct flow b);
/* What it returns, for a value made of all its arguments. */
struct flow roundings_call(struct roundings *state, const struct syntax *call, struct flow arguments);

#endif
