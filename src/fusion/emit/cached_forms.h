/* The code that runs a program's kernels with their elements in registers. */
#ifndef GRT_FUSION_EMIT_CACHED_FORMS_H
#define GRT_FUSION_EMIT_CACHED_FORMS_H

#include "fusion/emit/entry.h"

/* Defines GRT_SPECIAL_CASES, after the kernels' sections. */
void add_cached_forms(struct text *text, const struct program_shape *shape);

#endif
