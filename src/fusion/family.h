/* Which kernels may share a program: those that are built alike. */
#ifndef GRT_FUSION_FAMILY_H
#define GRT_FUSION_FAMILY_H

#include "fusion/facts.h"

/* Sets the flags and the family of facts that have their digest. */
grtError_t family_find(struct facts *facts, const struct unit *unit, bool needs_its_version);

#endif
