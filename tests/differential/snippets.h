/* The pieces that kernels are generated from.
 *
 * In a piece, `one~other` is a random choice, and $ with a letter is a variable:
 *   $p a parameter   $v the value being read   $a $b values that were read   $t the type of the index
 *   $B $X $Y the block's items, width and height      $E $C a random integer and a random condition
 *   $S a random statement of a kernel with barriers
 * A kernel has an index i below its count n, reads values, computes a float r from them, and writes it. */
#ifndef GRT_TESTS_DIFFERENTIAL_SNIPPETS_H
#define GRT_TESTS_DIFFERENTIAL_SNIPPETS_H

#include "program.h"

enum need {
    NEEDS_EXACT_GRID = 1 << 0,
    NEEDS_FEW_ITEMS = 1 << 1,
    NEEDS_STORED_POINTERS = 1 << 2,
    NEEDS_PROGRAM_VARIABLES = 1 << 3,
    NEEDS_SCRATCH = 1 << 4,
    ALLOWS_ANY_GRID = 1 << 5,
    ALLOWS_SPARE_ROWS = 1 << 6,
    ALLOWS_CONSTANT = 1 << 7,
    NEEDS_SOUND_COMPILER = 1 << 8,
    NESTS = 1 << 9,
    OWN = 1 << 10,
};

struct snippet {
    enum temper temper;
    unsigned flags;
    const char *text;
    /* Of a read or a write: the declared type, and the bytes and alignment of an item. */
    const char *type;
    unsigned bytes, alignment;
    /* Of an index or a cooperative body. `text` holds an @ where the rest of the kernel goes. */
    unsigned dimensions;
};

#define INDEX(temper, flags, dimensions, text)                                                               \
    { temper, flags, text, NULL, 0, 0, dimensions }

struct snippets {
    const struct snippet *at;
    unsigned count;
};

extern const struct snippets index_snippets, read_snippets, formula_snippets, write_snippets,
    cooperative_snippets, statement_snippets;
/* Every module declares the same names, with other meanings. */
extern const char module_preamble[];

#endif
