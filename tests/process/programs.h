#ifndef GRT_TESTS_PROCESS_PROGRAMS_H
#define GRT_TESTS_PROCESS_PROGRAMS_H

#include "support/support.h"

/* Runs a program that lies beside this one, which must exit with status 0. Returns what it wrote to stdout
 * and stderr, which lasts until the next call. `second` may be NULL. */
const char *output_of(const char *program, const char *first, const char *second);

#endif
