#include "plain_opencl.h"

#include "sample.h"

#include <graphrt/opencl.h>
#include <stdlib.h>

void check_cl(cl_int status, const char *file, int line) {
    if (status != CL_SUCCESS) sample_fail("%s:%d: OpenCL error %d", file, line, status);
}

struct opencl opencl_open(const char *source) {
    struct opencl opencl;
    cl_device_id device;
    cl_int status;
    CHECK(grtCLGetContext(0, NULL, &device));
    opencl.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK_CL(status);
    opencl.queue = clCreateCommandQueue(opencl.context, device, 0, &status);
    CHECK_CL(status);
    opencl.program = clCreateProgramWithSource(opencl.context, 1, &source, NULL, &status);
    CHECK_CL(status);
    CHECK_CL(clBuildProgram(opencl.program, 1, &device, NULL, NULL, NULL));
    return opencl;
}

void opencl_close(struct opencl *opencl) {
    CHECK_CL(clReleaseProgram(opencl->program));
    CHECK_CL(clReleaseCommandQueue(opencl->queue));
    CHECK_CL(clReleaseContext(opencl->context));
}

cl_mem opencl_floats(const struct opencl *opencl, const float *values, size_t count) {
    cl_int status;
    float *zeroes = values ? NULL : sample_allocate(count, sizeof *zeroes);
    cl_mem buffer = clCreateBuffer(opencl->context, CL_MEM_COPY_HOST_PTR, count * sizeof(float),
                                   values ? (void *)values : zeroes, &status);
    CHECK_CL(status);
    free(zeroes);
    return buffer;
}

cl_kernel opencl_kernel(const struct opencl *opencl, const char *name) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(opencl->program, name, &status);
    CHECK_CL(status);
    return kernel;
}
