/* OpenCL as the library sees it: the headers, and the one place where its errors become ours. */
#ifndef GRT_RUNTIME_OPENCL_H
#define GRT_RUNTIME_OPENCL_H

#include "base/error.h"

/* The 1.2 entry points are the ones that every driver has. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

const char *cl_status_name(cl_int status);
/* Notes that `call` failed with `status`, and yields the matching code, never grtSuccess. */
grtError_t cl_failure(const char *call, cl_int status);

static inline grtError_t cl_result(const char *call, cl_int status) {
    return status == CL_SUCCESS ? grtSuccess : cl_failure(call, status);
}

/* Calls an OpenCL function that returns its status: TRY(CL(clFinish, queue)). */
#define CL(function, ...) cl_result(#function, function(__VA_ARGS__))

#endif
