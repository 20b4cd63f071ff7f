/* The library's host allocations. Sizes are checked for overflow; NULL means no memory. */
#ifndef GRT_BASE_HEAP_H
#define GRT_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed. A count of 0 still gives a block. */
void *heap_alloc(size_t count, size_t size);
void *heap_copy(const void *from, size_t count, size_t size);
char *heap_string(const char *text);
void heap_free(void *block);

#define NEW(type) ((type *)heap_alloc(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)heap_alloc((count), sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* A growing array. All zeroes is an empty one. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *at;                                                                                            \
        size_t count, capacity;                                                                              \
    }

/* `items` is the address of the array's pointer. On failure the array is unchanged. */
bool heap_reserve(void *items, size_t *capacity, size_t wanted, size_t size);

/* These two yield false when memory runs out. */
#define ARRAY_RESERVE(array, wanted)                                                                         \
    ((wanted) <= (array).capacity ||                                                                         \
     heap_reserve(&(array).at, &(array).capacity, (wanted), sizeof(__typeof__(*(array).at))))
#define ARRAY_PUSH(array, ...)                                                                               \
    (ARRAY_RESERVE(array, (array).count + 1) && ((array).at[(array).count] = (__VA_ARGS__), ++(array).count))
#define ARRAY_FREE(array) (heap_free((array).at), (array).at = NULL, (array).count = (array).capacity = 0)

#endif
