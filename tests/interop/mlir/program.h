/* The functions of program.mlir. */
#ifndef GRT_TESTS_MLIR_PROGRAM_H
#define GRT_TESTS_MLIR_PROGRAM_H

#include <graphrt/mgpu.h>
#include <graphrt/mlir.h>

#include <stdbool.h>

enum { COUNT = 8, BYTES = COUNT * sizeof(int) };

struct memref {
    int *allocated, *aligned;
    intptr_t offset, size, stride;
};

#define MEMREF(pointer) (&(struct memref){(pointer), (pointer), 0, COUNT, 1})
/* first, first + step, ... */
#define RAMP(first, step)                                                                                    \
    ((int[COUNT]){(first), (first) + (step), (first) + 2 * (step), (first) + 3 * (step),                     \
                  (first) + 4 * (step), (first) + 5 * (step), (first) + 6 * (step), (first) + 7 * (step)})

/* y = x * factor + term, in memory that kernels can take. */
void _mlir_ciface_affine(struct memref *x, struct memref *y, int factor, int term);
/* Adds 2 in each round, which has four operations on three streams, and two temporaries. */
void _mlir_ciface_forks(struct memref *host, intptr_t rounds);
/* flag ? a + b : 0 */
int through_shared_memory(bool flag, short a, double b);
/* host = host * 2 + 1 */
void _mlir_ciface_in_registered_memory(struct memref *host);
void _mlir_ciface_download_to_the_stack(struct memref *x);
void use_device(int device);

#endif
