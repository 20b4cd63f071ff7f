/* The library's device 0 as plain OpenCL sees it, in a context that the library does not share. */
#ifndef BENCH_DEVICE_H
#define BENCH_DEVICE_H

#include "plain_opencl.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The drivers that have targets of their own. */
enum driver { POCL_3_1, POCL_7_1, INTEL_CPU, NVIDIA, POCL_REMOTE, OTHER_DRIVER, DRIVER_COUNT };

struct bench_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    char name[256];
    char driver_name[256]; /* with its version */
    enum driver driver;
    unsigned compute_units;
    bool is_cpu;
};

/* Opens the device at the first call. */
const struct bench_device *bench_device(void);

#ifdef __cplusplus
}
#endif

#endif
