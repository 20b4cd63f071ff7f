#include "reference.h"

#include "sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct fields {
    double *ez, *hx, *hy;
    double *old_ez;
};

static void step_interior(const struct fdtd *fdtd, const float *material, const struct fields *f) {
    int n = fdtd->size;
    for (int cell = 0; cell < n * (n - 1); cell++) {
        if (cell % n == n - 1) continue;
        f->hx[cell] -= fdtd->courant * (f->ez[cell + n] - f->ez[cell]);
        f->hy[cell] += fdtd->courant * (f->ez[cell + 1] - f->ez[cell]);
    }
    for (int y = 1; y < n - 1; y++)
        for (int cell = y * n + 1; cell < y * n + n - 1; cell++)
            f->ez[cell] += material[cell] * (f->hy[cell] - f->hy[cell - 1] - f->hx[cell] + f->hx[cell - n]);
}

static void step_edges(const struct fdtd *fdtd, const struct fields *f) {
    int n = fdtd->size;
    for (int i = 1; i < n - 1; i++) {
        const int edges[] = {i, (n - 1) * n + i, i * n, i * n + n - 1};
        const int inwards[] = {n, -n, 1, -1};
        for (int side = 0; side < 4; side++) {
            int inner = edges[side] + inwards[side];
            f->ez[edges[side]] = f->old_ez[inner] + fdtd->mur * (f->ez[inner] - f->old_ez[edges[side]]);
        }
    }
}

double fdtd_error(const struct fdtd *fdtd, const float *material, int steps, const float *ez) {
    size_t cells = (size_t)fdtd->size * (size_t)fdtd->size;
    double *memory = sample_allocate(4 * cells, sizeof(double));
    struct fields fields = {memory, memory + cells, memory + 2 * cells, memory + 3 * cells};
    for (int step = 0; step < steps; step++) {
        memcpy(fields.old_ez, fields.ez, cells * sizeof(double));
        step_interior(fdtd, material, &fields);
        fields.ez[fdtd->source_cell] += sin(2 * M_PI * step / FDTD_PERIOD);
        step_edges(fdtd, &fields);
    }
    double error = 0;
    for (size_t i = 0; i < cells; i++)
        error = sample_worst(error, ez[i], fields.ez[i]);
    free(memory);
    return error;
}
