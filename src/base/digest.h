/* xxHash, compiled in, so that the library needs no other at run time. */
#ifndef GRT_BASE_DIGEST_H
#define GRT_BASE_DIGEST_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
