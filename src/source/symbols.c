#include "source/symbols.h"

#include "base/hash_table.h"
#include "source/keywords.h"

#include <stdalign.h>

enum { CHUNK_BYTES = 1 << 15 };

struct entry {
    struct symbol symbol;
    UT_hash_handle hh;
    char text[];
};

struct symbols {
    struct entry *table;
    ARRAY(char *) chunks;
    char *room;
    size_t room_bytes;
};

struct symbols *symbols_new(void) {
    return NEW(struct symbols);
}

void *symbols_allocate(struct symbols *symbols, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) return NULL;
    bytes += alignof(max_align_t) - bytes % alignof(max_align_t);
    if (bytes > symbols->room_bytes) {
        size_t chunk_bytes = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        char *chunk = heap_alloc(1, chunk_bytes);
        if (!chunk || !ARRAY_PUSH(symbols->chunks, chunk)) {
            heap_free(chunk);
            return NULL;
        }
        symbols->room = chunk;
        symbols->room_bytes = chunk_bytes;
    }
    void *block = symbols->room;
    symbols->room += bytes;
    symbols->room_bytes -= bytes;
    return block;
}

static struct entry *find(const struct symbols *symbols, const char *text, size_t length) {
    struct entry *entry;
    HASH_FIND(hh, symbols->table, text, (unsigned)length, entry);
    return entry;
}

struct symbol *symbols_intern(struct symbols *symbols, const char *text, size_t length) {
    struct entry *entry = find(symbols, text, length);
    if (entry) return &entry->symbol;
    entry = symbols_allocate(symbols, 1, sizeof *entry + length + 1);
    if (!entry) return NULL;
    memcpy(entry->text, text, length);
    entry->symbol = (struct symbol){.text = entry->text,
                                    .length = (uint32_t)length,
                                    .id = HASH_COUNT(symbols->table),
                                    .keyword = (uint8_t)keyword_of(entry->text)};
    HASH_ADD_KEYPTR(hh, symbols->table, entry->text, (unsigned)length, entry);
    return HASH_ADDED(entry) ? &entry->symbol : NULL;
}

const struct symbol *symbols_find(const struct symbols *symbols, const char *text) {
    const struct entry *entry = find(symbols, text, strlen(text));
    return entry ? &entry->symbol : NULL;
}

size_t symbols_count(const struct symbols *symbols) {
    return HASH_COUNT(symbols->table);
}

void symbols_free(struct symbols *symbols) {
    if (!symbols) return;
    HASH_CLEAR(hh, symbols->table);
    for (size_t i = 0; i < symbols->chunks.count; i++)
        heap_free(symbols->chunks.at[i]);
    ARRAY_FREE(symbols->chunks);
    heap_free(symbols);
}
