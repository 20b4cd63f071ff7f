/* The set-up of an ordinary OpenCL program, for the samples that add a graph to one. */
#ifndef PLAIN_OPENCL_H
#define PLAIN_OPENCL_H

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ends the program if the call fails. */
#define CHECK_CL(status) check_cl((status), __FILE__, __LINE__)
void check_cl(cl_int status, const char *file, int line);

#define SET_ARGUMENT(kernel, index, value)                                                                   \
    CHECK_CL(clSetKernelArg((kernel), (index), sizeof(value), &(value)))

struct opencl {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

/* A context of the program's own, on the device that the other samples use. */
struct opencl opencl_open(const char *source);
void opencl_close(struct opencl *opencl);

/* The caller releases these. `values` may be NULL, for zeroes. */
cl_mem opencl_floats(const struct opencl *opencl, const float *values, size_t count);
cl_kernel opencl_kernel(const struct opencl *opencl, const char *name);

#ifdef __cplusplus
}
#endif

#endif
