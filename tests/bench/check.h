/* Compares what a variant computed with what plain OpenCL did. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "variants.h"

/* Runs the entrant from the first contents, counts a wrong result, and says in words how it compares. */
const char *check_outcome(struct entrant *entrant, struct snapshot expected);
/* The same against a run of plain OpenCL made for the purpose. */
const char *check_against_plain(struct entrant *entrant);

#endif
