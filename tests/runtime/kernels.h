/* The kernels that these suites share, in one module, because building a module is slow. */
#ifndef GRT_TESTS_RUNTIME_KERNELS_H
#define GRT_TESTS_RUNTIME_KERNELS_H

#include "support/support.h"

#define ARGUMENTS(...) ((void *[]){__VA_ARGS__})
#define DIM(x, y, z) ((grtDim3){x, y, z})

enum { BLOCK = 16 };

grtFunction_t kernel(const char *name);
/* Enough blocks of BLOCK for `count` work-items. */
grtKernelNodeParams linear_launch(grtFunction_t function, int count, void **arguments);
grtError_t launch(const grtKernelNodeParams *params, grtStream_t stream);
/* Launches `append`: *number = *number * 10 + digit, which shows the order in which work ran. */
void append_digit(int *number, int digit, grtStream_t stream);

/* Host functions. The first takes an int. */
void negate(void *number);
void do_nothing(void *unused);

grtStream_t new_stream(unsigned flags);
/* A graph whose node i adds i + 1 to data[i], through a kernel with the parameters of `add`. */
grtGraph_t independent_adds(grtFunction_t add, int *data, int count);
/* Instantiates, uploads and destroys the graph. */
grtGraphExec_t make_exec(grtGraph_t graph);
/* Launches on the null stream, and waits. */
void run_exec(grtGraphExec_t exec);

#endif
