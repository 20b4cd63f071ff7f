/* The graphs of one seed. */
#ifndef GRT_TESTS_DIFFERENTIAL_CAMPAIGN_H
#define GRT_TESTS_DIFFERENTIAL_CAMPAIGN_H

#include "scenario.h"

/* The first graphs are tame, one of each shape that must fuse. */
enum { TAME_GRAPHS = TANGLE, GRAPHS_PER_SEED = TAME_GRAPHS + 3 * SHAPE_COUNT };

struct tally {
    unsigned wrong;   /* graphs whose bytes differ */
    unsigned unfused; /* tame graphs that were left as they were */
    struct {
        unsigned graphs, fused;
        size_t commands, dispatches;
    } shapes[SHAPE_COUNT];
};

/* Runs the graphs from `first` to `last` of a seed's program, and prints each failure with all that it needs.
 */
void run_seed(uint64_t seed, unsigned first, unsigned last, struct tally *tally);
void tally_print(const struct tally *tally);

#endif
