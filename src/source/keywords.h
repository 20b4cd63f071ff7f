/* The words of OpenCL C. */
#ifndef GRT_SOURCE_KEYWORDS_H
#define GRT_SOURCE_KEYWORDS_H

#include "source/token.h"

enum keyword keyword_of(const char *text);
/* True for int, unsigned and the like, which combine; false for uint, float4 and other predefined names. */
bool keyword_is_basic_type(const char *text);
/* Is `text` one of the space-separated `words`? */
bool is_one_of(const char *text, const char *words);

#endif
