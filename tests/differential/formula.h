/* Random kernels of floating-point arithmetic, whose values pass through variables, branches, loops and
 * helpers. They give a compiler every choice of what to contract. */
#ifndef GRT_TESTS_DIFFERENTIAL_FORMULA_H
#define GRT_TESTS_DIFFERENTIAL_FORMULA_H

#include "random.h"

#include <stdio.h>

enum element { ELEMENT_FLOAT, ELEMENT_FLOAT4, ELEMENT_DOUBLE, ELEMENT_COUNT };

/* Writes what the formulas of one element type share, and a kernel `feed_N(to, from, n)`, with N the type. */
void write_formula_helpers(FILE *to, enum element element);
/* Writes `formula_NUMBER(out, x, y, n, a, b, pair)`. The last three are of the element's scalar type. It has
 * no races, and takes exactly n work-items in groups of 64. */
void write_formula(struct random *random, FILE *to, enum element element, unsigned number, bool has_doubles);

#endif
