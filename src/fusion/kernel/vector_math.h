/* Built-in functions that Intel's CPU compiler rounds differently in scalar, vectorised and masked code. */
#ifndef GRT_FUSION_KERNEL_VECTOR_MATH_H
#define GRT_FUSION_KERNEL_VECTOR_MATH_H

#include "fusion/kernel/syntax.h"

/* Declines a kernel that calls one, since fusion changes which of those it becomes. */
void vector_math_check(struct sketch *sketch, bool uses_doubles);

#endif
