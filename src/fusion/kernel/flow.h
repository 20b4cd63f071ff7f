/* What is known of a value while products are followed; see products.h. */
#ifndef GRT_FUSION_KERNEL_FLOW_H
#define GRT_FUSION_KERNEL_FLOW_H

#include "fusion/kernel/types.h"

enum number { NUMBER_UNKNOWN, NUMBER_INTEGER, NUMBER_REAL };

/* The last step of a value, in order of how much choice it leaves a compiler. */
enum last_step {
    ENDS_SETTLED,
    ENDS_IN_SUM,
    ENDS_IN_SCALING,        /* by a power of two: contracting it changes nothing, but keeps a rival from it */
    ENDS_IN_HIDDEN_PRODUCT, /* inside a division or a built-in function */
    ENDS_IN_PRODUCT,
};

struct flow {
    enum number number;
    enum last_step ending;
    uint32_t stretch; /* of straight code, in which it was made */
    uint32_t loops;   /* it changes in this many of the loops around it, from the outermost */
    bool is_constant, is_power_of_two;
    bool is_written_out; /* a product that is itself the operand */
    bool is_cast;
    bool is_beyond_arguments; /* it depends on memory or an id */
    bool is_merged;           /* it comes by one of several paths */
};

/* What a variable holds. */
struct held {
    struct flow flow;
    bool was_added; /* as a product that was not written in its sum */
    uint32_t arm;   /* the latest one to assign it */
    /* Of a pointer: the latest store through it, its value, and the number of barriers before it. */
    const struct syntax *store;
    struct flow stored;
    uint32_t barriers;
};

/* A value that is computed from both. */
struct flow flow_made_of(struct flow a, struct flow b);
/* A value that is one of the two. */
struct flow flow_either(struct flow a, struct flow b);
struct flow flow_converted(struct flow flow, const struct type_info *type);
struct flow flow_of_literal(const struct token *token);

static inline bool is_product(struct flow flow) {
    return flow.ending >= ENDS_IN_HIDDEN_PRODUCT;
}

#endif
