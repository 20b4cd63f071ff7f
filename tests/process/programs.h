#ifndef GRT_TESTS_PROCESS_PROGRAMS_H
#define GRT_TESTS_PROCESS_PROGRAMS_H

#include "support/support.h"

/* Runs a program that lies beside this one, which must exit with status 0. `second` may be NULL. */
struct ending run_to_success(const char *program, const char *first, const char *second);

#endif
