/* Loops that add or multiply floats up. Intel's CPU compiler reorders them, except in code that it has
 * vectorised across work-items. Fusion keeps the author's order, and so must know that the original did. */
#ifndef GRT_FUSION_KERNEL_SUMS_H
#define GRT_FUSION_KERNEL_SUMS_H

#include "fusion/kernel/syntax.h"

/* Returns whether a traced kernel has such a loop. Declines it if one would stay scalar in a vectorised
 * kernel, or may run for a part of a vector that the interior does not show. */
bool sums_check(struct sketch *sketch);

#endif
