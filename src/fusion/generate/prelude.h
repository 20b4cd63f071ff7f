/* The OpenCL C that every generated program starts with. */
#ifndef GRT_FUSION_GENERATE_PRELUDE_H
#define GRT_FUSION_GENERATE_PRELUDE_H

#include "base/text.h"

/* It expects GRT_WIDTH, GRT_BLOCK, GRT_TEAMS and GRT_BUFFERS to be defined. */
void print_prelude(struct text *text, bool one_thread);

#endif
