/* A sparse matrix on the host. */
#ifndef MATRIX_H
#define MATRIX_H

#include <stddef.h>

/* Rows and columns count from 0. */
struct matrix_entry {
    int row, column;
    double value;
};

/* The entries are sorted by row, then column, and no place has two. free() them. */
struct matrix {
    int rows, columns;
    size_t entry_count;
    struct matrix_entry *entries;
};

/* The order of two entries' places, for qsort and bsearch. */
static inline int matrix_compare_places(const void *left, const void *right) {
    const struct matrix_entry *a = left;
    const struct matrix_entry *b = right;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

#endif
