/* What every fuzzer has: libFuzzer's entry point, and a check that says where it failed. */
#ifndef GRT_TESTS_FUZZ_FUZZER_H
#define GRT_TESTS_FUZZ_FUZZER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                                    \
    ((condition) ? (void)0                                                                                   \
                 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
