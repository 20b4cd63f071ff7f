#ifndef FDTD_REFERENCE_H
#define FDTD_REFERENCE_H

#include "fdtd.h"

/* The largest distance between `ez` and the field that the host computes, in double, for that many steps. */
double fdtd_error(const struct fdtd *fdtd, const float *material, int steps, const float *ez);

#endif
