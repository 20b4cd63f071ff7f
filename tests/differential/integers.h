/* Random integer expressions over an index i and a count n, which mix signs and widths and never overflow
 * `int`. */
#ifndef GRT_TESTS_DIFFERENTIAL_INTEGERS_H
#define GRT_TESTS_DIFFERENTIAL_INTEGERS_H

#include "random.h"

#include <stdio.h>

void write_integer(struct random *random, FILE *to);
void write_condition(struct random *random, FILE *to);

#endif
