#include "problem.h"

#include "matrix_market.h"
#include "sample.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct matrix read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) sample_fail("%s: %s", path, strerror(errno));
    struct matrix matrix;
    struct matrix_market_error error;
    bool read = matrix_market_read(file, &matrix, &error);
    fclose(file);
    if (!read && error.line) sample_fail("%s:%zu: %s", path, error.line, error.message);
    if (!read) sample_fail("%s: %s", path, error.message);
    return matrix;
}

static double value_at(const struct matrix *matrix, int row, int column) {
    struct matrix_entry place = {.row = row, .column = column};
    const struct matrix_entry *entry =
        bsearch(&place, matrix->entries, matrix->entry_count, sizeof place, matrix_compare_places);
    return entry ? entry->value : 0;
}

static void require_positive_diagonal(const char *path, const struct matrix *matrix) {
    for (int i = 0; i < matrix->rows; i++)
        if (value_at(matrix, i, i) <= 0)
            sample_fail("%s: the matrix is not positive definite: entry (%d, %d) is %g", path, i + 1, i + 1,
                        value_at(matrix, i, i));
}

static double *diagonal_roots(const struct matrix *matrix) {
    double *roots = sample_allocate((size_t)matrix->rows, sizeof *roots);
    for (int i = 0; i < matrix->rows; i++)
        roots[i] = sqrt(value_at(matrix, i, i));
    return roots;
}

static void require_symmetric_and_bounded(const char *path, const struct matrix *matrix,
                                          const double *roots) {
    for (const struct matrix_entry *e = matrix->entries; e < matrix->entries + matrix->entry_count; e++) {
        double scale = roots[e->row] * roots[e->column];
        double mirror = value_at(matrix, e->column, e->row);
        if (fabs(e->value - mirror) > 1e-7 * scale)
            sample_fail(
                "%s: the matrix is not symmetric: entry (%d, %d) is %.9g, and its mirror image is %.9g", path,
                e->row + 1, e->column + 1, e->value, mirror);
        if (e->row != e->column && fabs(e->value) >= scale)
            sample_fail(
                "%s: the matrix is not positive definite: entry (%d, %d) is too large for the diagonal", path,
                e->row + 1, e->column + 1);
    }
}

struct matrix problem_load(const char *path) {
    struct matrix matrix = read_file(path);
    if (matrix.rows != matrix.columns)
        sample_fail("%s: the matrix is %d by %d, not square", path, matrix.rows, matrix.columns);
    if (matrix.entry_count > INT_MAX) sample_fail("%s: the kernels take at most %d entries", path, INT_MAX);
    require_positive_diagonal(path, &matrix);
    double *roots = diagonal_roots(&matrix);
    require_symmetric_and_bounded(path, &matrix, roots);
    for (struct matrix_entry *e = matrix.entries; e < matrix.entries + matrix.entry_count; e++)
        e->value /= roots[e->row] * roots[e->column];
    free(roots);
    return matrix;
}

double problem_backward_error(const struct matrix *matrix, const float *x) {
    double residual = 0;
    double a_norm = 0;
    double x_norm = 0;
    double b_norm = 0;
    const struct matrix_entry *e = matrix->entries;
    for (int row = 0; row < matrix->rows; row++) {
        double product = 0;
        double b = 0;
        double magnitude = 0;
        for (; e < matrix->entries + matrix->entry_count && e->row == row; e++) {
            product += e->value * x[e->column];
            b += e->value;
            magnitude += fabs(e->value);
        }
        residual = sample_worst(residual, product, b);
        a_norm = fmax(a_norm, magnitude);
        x_norm = fmax(x_norm, fabsf(x[row]));
        b_norm = fmax(b_norm, fabs(b));
    }
    return residual == 0 ? 0 : residual / (a_norm * x_norm + b_norm);
}
