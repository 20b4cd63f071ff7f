/* A result must not depend on how the compiler arranges the fused code around it. */
#ifndef GRT_FUSION_ARITHMETIC_H
#define GRT_FUSION_ARITHMETIC_H

#include "fusion/facts.h"
#include "fusion/kernel/mentions.h"

/* Declines a traced kernel whose results might, on this device. Sets facts->sum_width. */
grtError_t arithmetic_check(struct facts *facts, struct sketch *sketch, const struct mentions *mentions,
                            const struct device *device);

#endif
