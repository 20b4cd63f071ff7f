#include "jacobi.h"

#include "jacobi.cl.h"
#include "sample.h"

#include <stdlib.h>

struct jacobi jacobi_open(int side) {
    struct jacobi jacobi = {.opencl = opencl_open(jacobi_cl), .side = side};
    unsigned seed = 1;
    jacobi.points = (size_t)(side + 2) * (size_t)(side + 2);
    jacobi.load = sample_allocate(jacobi.points, sizeof(float));
    for (size_t i = 0; i < jacobi.points; i++)
        jacobi.load[i] = sample_random(&seed) / (float)jacobi.points;
    jacobi.device_load = opencl_floats(&jacobi.opencl, jacobi.load, jacobi.points);
    jacobi.grids[0] = opencl_floats(&jacobi.opencl, NULL, jacobi.points);
    jacobi.grids[1] = opencl_floats(&jacobi.opencl, NULL, jacobi.points);
    jacobi.sweep = opencl_kernel(&jacobi.opencl, "sweep");
    SET_ARGUMENT(jacobi.sweep, 2, jacobi.device_load);
    SET_ARGUMENT(jacobi.sweep, 3, side);
    return jacobi;
}

void jacobi_close(struct jacobi *jacobi) {
    CHECK_CL(clReleaseKernel(jacobi->sweep));
    CHECK_CL(clReleaseMemObject(jacobi->grids[0]));
    CHECK_CL(clReleaseMemObject(jacobi->grids[1]));
    CHECK_CL(clReleaseMemObject(jacobi->device_load));
    opencl_close(&jacobi->opencl);
    free(jacobi->load);
}

void jacobi_enqueue(const struct jacobi *jacobi, int sweeps) {
    const size_t range[2] = {(size_t)jacobi->side, (size_t)jacobi->side};
    for (int i = 0; i < sweeps; i++) {
        SET_ARGUMENT(jacobi->sweep, 0, jacobi->grids[1 - i % 2]);
        SET_ARGUMENT(jacobi->sweep, 1, jacobi->grids[i % 2]);
        CHECK_CL(
            clEnqueueNDRangeKernel(jacobi->opencl.queue, jacobi->sweep, 2, NULL, range, NULL, 0, NULL, NULL));
    }
}

void jacobi_read(const struct jacobi *jacobi, float *solution) {
    CHECK_CL(clEnqueueReadBuffer(jacobi->opencl.queue, jacobi->grids[0], CL_TRUE, 0,
                                 jacobi->points * sizeof(float), solution, 0, NULL, NULL));
}
