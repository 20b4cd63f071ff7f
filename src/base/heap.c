#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool product_fits(size_t count, size_t size, size_t *bytes) {
    return !__builtin_mul_overflow(count, size, bytes) && *bytes <= PTRDIFF_MAX;
}

void *heap_alloc(size_t count, size_t size) {
    size_t bytes;
    return product_fits(count, size, &bytes) ? calloc(1, bytes ? bytes : 1) : NULL;
}

void *heap_copy(const void *from, size_t count, size_t size) {
    size_t bytes;
    void *copy = product_fits(count, size, &bytes) ? malloc(bytes ? bytes : 1) : NULL;
    if (copy && bytes) memcpy(copy, from, bytes);
    return copy;
}

char *heap_string(const char *text) {
    return heap_copy(text, strlen(text) + 1, 1);
}

void heap_free(void *block) {
    free(block);
}

bool heap_reserve(void *items, size_t *capacity, size_t wanted, size_t size) {
    size_t grown = *capacity * 2 > wanted ? *capacity * 2 : wanted;
    size_t bytes;
    void *block;
    if (!product_fits(grown, size, &bytes)) return false;
    memcpy(&block, items, sizeof block);
    block = realloc(block, bytes);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
