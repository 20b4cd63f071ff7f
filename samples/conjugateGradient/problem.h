/* The host's part: getting a matrix fit for the solver, and judging the solution. */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "matrix.h"

/* Reads a Matrix Market file, and ends the program if conjugate gradients plainly cannot solve with it.
 * Scales rows and columns alike so that the diagonal is 1: that is Jacobi's preconditioner, and it brings the
 * values into the range of floats. */
struct matrix problem_load(const char *path);

/* |b - A x| / (|A| |x| + |b|) in the maximum norm, where b holds the sums of A's rows. */
double problem_backward_error(const struct matrix *matrix, const float *x);

#endif
