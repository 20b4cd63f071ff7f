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

#endif
