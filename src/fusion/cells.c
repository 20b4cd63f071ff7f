#include "fusion/cells.h"

enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS, CELLS_PER_EXTENT = 16, FREE_CELLS = 1 << 22 };

struct start {
    uint64_t address;
    uint32_t extent;
};

/* A radix sort that skips the bits in which all agree. Returns whichever array holds the result. */
static struct start *sort_starts(struct start *from, struct start *to, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= from[i].address ^ from[0].address;
    while (differing) {
        int shift = __builtin_ctzll(differing);
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(from[i].address >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[next[(from[i].address >> shift) % DIGITS]++] = from[i];
        struct start *sorted = to;
        to = from;
        from = sorted;
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    return from;
}

/* The first cell after `cell` that starts at or beyond `address`. It is usually the next. */
static size_t first_beyond(const struct start *cells, size_t count, size_t cell, uint64_t address) {
    size_t low = cell + 1, high = count;
    if (low == count || cells[low].address >= address) return low;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (cells[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A cell runs from one extent's start to the next start: of two that overlap, one holds the other's start. */
grtError_t cells_assign(const struct extent *extents, size_t count, struct cell_range *ranges,
                        size_t *cell_count) {
    struct start *room = NEW_ARRAY(struct start, 2 * count);
    if (!room) return FAIL_NO_MEMORY();
    size_t used = 0, cells = 0;
    for (size_t i = 0; i < count; i++) {
        ranges[i] = (struct cell_range){0};
        if (extents[i].begin < extents[i].end) room[used++] = (struct start){extents[i].begin, (uint32_t)i};
    }
    struct start *starts = sort_starts(room, room + count, used);
    struct start *distinct = starts == room ? room + count : room;
    for (size_t i = 0; i < used; i++) {
        if (!cells || distinct[cells - 1].address != starts[i].address) distinct[cells++] = starts[i];
        ranges[starts[i].extent].begin = (uint32_t)cells - 1;
    }
    uint64_t total = 0;
    for (size_t i = 0; i < used; i++) {
        struct cell_range *range = &ranges[starts[i].extent];
        range->end = (uint32_t)first_beyond(distinct, cells, range->begin, extents[starts[i].extent].end);
        total += range->end - range->begin;
    }
    heap_free(room);

    int coarseness = 0;
    while (total >> coarseness > CELLS_PER_EXTENT * (uint64_t)count + FREE_CELLS)
        coarseness++;
    for (size_t i = 0; i < count; i++)
        if (ranges[i].end)
            ranges[i] = (struct cell_range){(ranges[i].begin >> coarseness) + 1,
                                            ((ranges[i].end - 1) >> coarseness) + 2};
    *cell_count = (cells >> coarseness) + 2;
    return grtSuccess;
}
