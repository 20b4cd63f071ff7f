/* uthash, set to allocate from the library's heap and to survive running out of it. */
#ifndef GRT_BASE_HASH_TABLE_H
#define GRT_BASE_HASH_TABLE_H

#include "base/heap.h"

#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) heap_alloc(1, size)
#define uthash_free(block, size) heap_free(block)
#include <uthash.h>

/* After adding an item whose handle is named hh: false if there was no memory for it. */
#define HASH_ADDED(item) ((item)->hh.tbl != NULL)

#endif
