#include "capture/frontier.h"

#include "base/handle.h"

void frontier_tidy(struct frontier *frontier, struct graph *graph) {
    struct walk seen = walk_begin(graph);
    size_t kept = 0;
    for (size_t i = 0; i < frontier->nodes.count; i++) {
        struct node *node = handle_find(HANDLE_NODE, frontier->nodes.at[i]);
        if (node && walk_add(&seen, node)) frontier->nodes.at[kept++] = node->handle;
    }
    frontier->nodes.count = frontier->tidy_count = kept;
}

/* Tidying at every doubling keeps a join of many streams linear. */
grtError_t frontier_add(struct frontier *frontier, struct graph *graph, const grtGraphNode_t *nodes,
                        size_t count) {
    if (count == 0) return grtSuccess;
    /* The user may hand back the array that this frontier lent. */
    if ((uintptr_t)nodes - (uintptr_t)frontier->nodes.at < frontier->nodes.count * sizeof *nodes)
        return grtSuccess;
    if (!ARRAY_RESERVE(frontier->nodes, frontier->nodes.count + count)) return FAIL_NO_MEMORY();
    memcpy(frontier->nodes.at + frontier->nodes.count, nodes, count * sizeof *nodes);
    frontier->nodes.count += count;
    if (frontier->nodes.count > 2 * frontier->tidy_count) frontier_tidy(frontier, graph);
    return grtSuccess;
}

grtError_t frontier_set(struct frontier *frontier, const grtGraphNode_t *nodes, size_t count) {
    if (!ARRAY_RESERVE(frontier->nodes, count)) return FAIL_NO_MEMORY();
    if (count) memmove(frontier->nodes.at, nodes, count * sizeof *nodes);
    frontier->nodes.count = frontier->tidy_count = count;
    return grtSuccess;
}

void frontier_visit(const struct frontier *frontier, struct walk *walk) {
    for (size_t i = 0; i < frontier->nodes.count; i++) {
        struct node *node = handle_find(HANDLE_NODE, frontier->nodes.at[i]);
        if (node) walk_add(walk, node);
    }
}

void frontier_free(struct frontier *frontier) {
    ARRAY_FREE(frontier->nodes);
}

grtError_t frontier_place(struct frontier *frontier, struct graph *graph, struct placement *place) {
    if (!ARRAY_RESERVE(frontier->nodes, 1)) return FAIL_NO_MEMORY();
    frontier_tidy(frontier, graph);
    return graph_place(graph, frontier->nodes.at, frontier->nodes.count, place);
}

void frontier_advance(struct frontier *frontier, const struct node *node) {
    frontier->nodes.at[0] = node->handle;
    frontier->nodes.count = frontier->tidy_count = 1;
}
