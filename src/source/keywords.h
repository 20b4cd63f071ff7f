/* The words of OpenCL C. */
#ifndef GRT_SOURCE_KEYWORDS_H
#define GRT_SOURCE_KEYWORDS_H

#include "source/token.h"

enum keyword keyword_of(const char *text);
/* True for int, unsigned and the like, which combine; false for uint, float4 and other predefined names. */
bool keyword_is_basic_type(const char *text);
/* In bytes; 0 unless `text` names a scalar or vector type whose size the language fixes. */
size_t builtin_type_size(const char *text);
/* From 1 up; 0 for what is not a binary operator. */
size_t binary_precedence(const char *sign);
/* Is `text` one of the space-separated `words`? */
bool is_one_of(const char *text, const char *words);

#endif
