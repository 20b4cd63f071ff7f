/* Reads real matrices in the Matrix Market exchange format. */
#ifndef MATRIX_MARKET_H
#define MATRIX_MARKET_H

#include "matrix.h"

#include <stdbool.h>
#include <stdio.h>

struct matrix_market_error {
    size_t line; /* from 1; 0 if the fault lies in no line */
    char message[200];
};

/* Takes the coordinate and array formats; real, integer and pattern fields; and general, symmetric and
 * skew-symmetric matrices, whose other half it fills in. Entries given twice are summed, and zeros dropped.
 * The memory it takes follows the file's length, whatever size the file claims.
 * On failure it fills `error`, and there is nothing to free. */
bool matrix_market_read(FILE *file, struct matrix *matrix, struct matrix_market_error *error);

#endif
