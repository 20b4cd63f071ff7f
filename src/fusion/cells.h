/* Cuts memory into cells, so that two extents that overlap share one. */
#ifndef GRT_FUSION_CELLS_H
#define GRT_FUSION_CELLS_H

#include "fusion/kernel/footprint.h"

struct cell_range {
    uint32_t begin, end;
};

/* Gives each extent its cells, numbered from 1 to below *cell_count. Extents that do not overlap share none,
 * unless keeping the sum of the ranges near `count` needs coarser cells. O(count). */
grtError_t cells_assign(const struct extent *extents, size_t count, struct cell_range *ranges,
                        size_t *cell_count);

#endif
