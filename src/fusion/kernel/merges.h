/* Intel's CPU compiler crashes when it vectorises a built-in function whose argument comes from one of
 * several paths. */
#ifndef GRT_FUSION_KERNEL_MERGES_H
#define GRT_FUSION_KERNEL_MERGES_H

#include "fusion/kernel/syntax.h"

bool calls_library(const struct syntax *node);
/* Whether `node` calls such a function after paths have met. `have_met` carries that from node to node. */
bool calls_library_after_merge(const struct sketch *sketch, const struct syntax *node, bool *have_met);

#endif
