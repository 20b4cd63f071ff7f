/* For the fuzzers that take OpenCL C. */
#ifndef GRT_TESTS_FUZZ_SOURCE_INPUT_H
#define GRT_TESTS_FUZZ_SOURCE_INPUT_H

#include "source/unit.h"

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                                    \
    ((condition) ? (void)0                                                                                   \
                 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A first line that starts with `-` holds the build options. No file is opened. NULL if declined. */
struct unit *read_fuzzed(const uint8_t *data, size_t size);

#endif
