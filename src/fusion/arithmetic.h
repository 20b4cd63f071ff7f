/* A result must not depend on how the compiler arranges the fused code around it. */
#ifndef GRT_FUSION_ARITHMETIC_H
#define GRT_FUSION_ARITHMETIC_H

#include "fusion/facts.h"
#include "fusion/kernel/mentions.h"

/* Declines a traced kernel whose results might, on this device. Else notes in the facts what it needs. */
grtError_t arithmetic_check(struct facts *facts, struct sketch *sketch, const struct mentions *mentions,
                            const struct device *device);

#endif
