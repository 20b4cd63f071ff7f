/* A product that is written in its sum is contracted by the compiler's front end, whatever surrounds the
 * kernel. One that reaches a sum in another way is left to a GPU's later passes, whose choice can change
 * with fusion. */
#ifndef GRT_FUSION_KERNEL_PRODUCTS_H
#define GRT_FUSION_KERNEL_PRODUCTS_H

#include "fusion/kernel/syntax.h"

/* Declines a kernel that leaves those passes more than the plainest choice. With unsafe math they may also
 * reorder sums and products. Returns false if the kernel must leave its elements in memory, because the
 * choice depends on its loads. */
bool products_check(struct sketch *sketch, bool has_unsafe_math);

#endif
