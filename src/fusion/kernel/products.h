/* A GPU compiler contracts a product into a sum only within a basic block. Whether it first moves a product
 * past a branch, down to its sum, depends on the code around the kernel. */
#ifndef GRT_FUSION_KERNEL_PRODUCTS_H
#define GRT_FUSION_KERNEL_PRODUCTS_H

#include "fusion/kernel/syntax.h"

/* Declines a kernel in which a branch lies between a product of floats and the sum that takes it. */
void products_check(struct sketch *sketch);

#endif
