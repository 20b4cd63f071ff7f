#include "graph/vacancy.h"

#include "base/numbers.h"
#include "graph/graph_memory.h"
#include "graph/walk.h"

enum {
    /* A tenant takes at least this share of its arena. So a small one never pins down a large arena, and an
     * arena has few pieces. */
    SMALLEST_SHARE = 64,
    /* All searches in a graph together visit this many nodes and edges for each that it has. That keeps
     * building linear; a search that is cut short only misses a reuse. */
    SEARCH_ALLOWANCE = 256,
};

struct search {
    struct walk upstream;
    size_t bytes;
    struct vacancy best;
    size_t best_size;
    size_t pieces_seen;
};

static bool freed_upstream(const struct search *search, const struct piece *piece) {
    return piece->tenant->free_node && walk_has(&search->upstream, piece->tenant->free_node);
}

static void consider_runs(struct search *search, struct arena *arena) {
    const struct piece *pieces = arena->pieces.at;
    for (size_t first = 0, end; first < arena->pieces.count; first = end + 1) {
        size_t size = 0, needed = 0;
        for (end = first; end < arena->pieces.count && freed_upstream(search, &pieces[end]); end++) {
            needed += size < search->bytes;
            size += pieces[end].size;
        }
        if (size < search->bytes || size >= search->best_size) continue;
        search->best = (struct vacancy){arena, first, needed};
        search->best_size = size;
    }
}

static void consider_free_node(struct search *search, const struct node *node, const struct device *device) {
    struct arena *arena = node->tenant->arena;
    size_t pieces = 0;
    for (size_t i = 0; i < arena->pieces.count; i++)
        pieces += arena->pieces.at[i].tenant == node->tenant;
    search->pieces_seen += pieces;
    if (pieces && arena->allocation->device == device && !arena->allocation->freed &&
        search->bytes >= arena->allocation->size / SMALLEST_SHARE)
        consider_runs(search, arena);
}

struct vacancy vacancy_find(struct placement place, const struct device *device, size_t bytes) {
    struct graph_memory *memory = place.graph->memory;
    size_t allowance = SEARCH_ALLOWANCE * (place.graph->total.nodes + place.graph->total.edges);
    struct search search = {.upstream = walk_begin(place.graph), .bytes = bytes, .best_size = SIZE_MAX};
    for (size_t i = 0; i < place.count; i++)
        walk_add(&search.upstream, place.after[i]);
    while (search.pieces_seen < memory->vacant_pieces && search.best_size != bytes &&
           memory->searched < allowance) {
        const struct node *node = walk_upstream(&search.upstream);
        if (!node) break;
        memory->searched += 1 + node->dependencies.count;
        if (node_is(node, OP_FREE) && node->tenant->free_node == node)
            consider_free_node(&search, node, device);
    }
    return search.best;
}

size_t vacancy_fill(struct vacancy vacancy, struct tenant *tenant) {
    struct arena *arena = vacancy.arena;
    struct piece *first = &arena->pieces.at[vacancy.first], last = first[vacancy.count - 1];
    size_t end = last.offset + last.size;
    size_t taken = round_up(tenant->params.bytesize, ALLOCATION_ALIGNMENT);
    if (taken > end - first->offset) taken = end - first->offset;
    struct piece rest = {first->offset + taken, end - first->offset - taken, last.tenant};
    size_t kept = rest.size ? 2 : 1, following = arena->pieces.count - vacancy.first - vacancy.count;
    size_t were_vacant = last.tenant ? vacancy.count : 0;

    tenant->arena = arena;
    tenant->params.dptr = vacancy_address(vacancy);
    arenas_lock();
    tenant->older = arena->newest;
    arena->newest = tenant;
    memmove(first + kept, first + vacancy.count, following * sizeof *first);
    first->size = taken;
    first->tenant = tenant;
    if (rest.size) first[1] = rest;
    arena->pieces.count = vacancy.first + kept + following;
    arenas_unlock();
    return were_vacant - (kept - 1);
}
