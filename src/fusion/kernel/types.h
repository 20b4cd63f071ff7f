/* As much of OpenCL C's types as the analysis needs. What is not understood has size 0. */
#ifndef GRT_FUSION_KERNEL_TYPES_H
#define GRT_FUSION_KERNEL_TYPES_H

#include "source/unit.h"

struct type_info {
    uint32_t size, alignment;
    const char *name; /* of a built-in scalar or vector, in its usual spelling; else NULL */
    bool is_scalar;
    bool is_integer; /* and a scalar */
    bool is_signed;
    bool is_record;
    bool may_hold_array, may_hold_pointer;
    /* What a typedef adds to the declarator. */
    uint8_t pointers, dimensions, space;
    bool is_volatile;
};

/* The type that declaration specifiers name. */
struct type_info type_of(const struct unit *unit, struct span specifiers);
/* The end of the specifiers that start at `at`, which is `at` if none do. */
uint32_t specifiers_end(const struct unit *unit, uint32_t at);
/* After an attribute at `at`, or `at` if there is none. */
uint32_t attribute_end(const struct unit *unit, uint32_t at);
/* The number of elements in the [] pairs of a declarator: 1 without any, 0 if they are not literal. */
uint64_t element_count(const struct unit *unit, struct span declarator);
bool integer_literal(const struct token *token, int64_t *value, bool *is_signed);

/* Arithmetic in such a type keeps the low 32 bits of the true result. */
static inline bool is_index_type(const struct type_info *type) {
    return type->is_integer && (type->size == 0 || type->size >= 4);
}

#endif
