/* A Jacobi solver in plain OpenCL. It knows nothing of graphs. */
#ifndef JACOBI_H
#define JACOBI_H

#include "plain_opencl.h"

enum { JACOBI_DEFAULT_SIDE = 32, JACOBI_SWEEPS = 100 };

struct jacobi {
    struct opencl opencl;
    int side;
    size_t points; /* with the border */
    float *load;
    cl_mem device_load, grids[2];
    cl_kernel sweep;
};

struct jacobi jacobi_open(int side);
void jacobi_close(struct jacobi *jacobi);
/* Enqueues an even number of sweeps. */
void jacobi_enqueue(const struct jacobi *jacobi, int sweeps);
/* Waits, and copies out all the points. */
void jacobi_read(const struct jacobi *jacobi, float *solution);

#endif
