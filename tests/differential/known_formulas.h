/* Formulas that a driver is known to round differently, or to crash on, once fused, and everyday ones beside
 * them that must still fuse. */
#ifndef GRT_TESTS_DIFFERENTIAL_KNOWN_FORMULAS_H
#define GRT_TESTS_DIFFERENTIAL_KNOWN_FORMULAS_H

#include <stdbool.h>
#include <stdio.h>

struct known_formula {
    const char *body;         /* of a formula of floats, with i defined */
    const char *gpu_obstacle; /* a phrase of the reason for which a GPU declines it, or "" */
    bool needs_its_loads;
};

extern const struct known_formula known_formulas[];
extern const size_t known_formula_count;

/* As write_formula does. */
void write_known_formula(FILE *to, const struct known_formula *formula, unsigned number);

#endif
