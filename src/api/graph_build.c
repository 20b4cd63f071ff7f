/* Entry points: whole graphs, edges and queries. */
#include <graphrt/graphrt.h>

#include "graph/clone.h"
#include "graph/edges.h"
#include "graph/nesting.h"
#include "graph/node_params.h"
#include "graph/picture.h"

grtError_t grtGraphCreate(grtGraph_t *graph, unsigned int flags) {
    struct graph *made;
    API_REQUIRE_POINTER(graph);
    API_REQUIRE(flags == 0, "flags is 0x%x, and must be 0", flags);
    API_TRY(graph_create(&made));
    *graph = made->handle;
    return grtSuccess;
}

grtError_t grtGraphDestroy(grtGraph_t graph) {
    struct graph *found;
    API_TRY(graph_from_handle(graph, &found));
    API_TRY(graph_check_destroy(found));
    graph_free(found);
    return grtSuccess;
}

grtError_t grtGraphClone(grtGraph_t *clone, grtGraph_t original) {
    struct graph *found, *made;
    API_REQUIRE_POINTER(clone);
    API_TRY(graph_from_handle(original, &found));
    API_TRY(graph_check_clone(found, "be cloned"));
    API_TRY(graph_clone(found, &made));
    *clone = made->handle;
    return grtSuccess;
}

grtError_t grtGraphNodeFindInClone(grtGraphNode_t *node, grtGraphNode_t original, grtGraph_t clone) {
    struct node *source, *copy;
    struct graph *graph;
    API_REQUIRE_POINTER(node);
    API_TRY(node_from_handle(original, &source));
    API_TRY(graph_from_handle(clone, &graph));
    API_TRY(clone_find_node(graph, source, &copy));
    *node = copy->handle;
    return grtSuccess;
}

grtError_t grtGraphDebugDotPrint(grtGraph_t graph, const char *path, unsigned int flags) {
    struct graph *found;
    API_TRY(graph_from_handle(graph, &found));
    API_REQUIRE_POINTER(path);
    return API(graph_draw(found, path, flags));
}

typedef grtError_t edge_editor(struct graph *, const grtGraphNode_t *, const grtGraphNode_t *, size_t);

static grtError_t edit_edges(grtGraph_t graph, const grtGraphNode_t *from, const grtGraphNode_t *to,
                             size_t count, edge_editor *edit) {
    struct graph *found;
    TRY(graph_from_handle(graph, &found));
    if (count == 0) return grtSuccess;
    REQUIRE_POINTER(from);
    REQUIRE_POINTER(to);
    return edit(found, from, to, count);
}

grtError_t grtGraphAddDependencies(grtGraph_t graph, const grtGraphNode_t *from, const grtGraphNode_t *to,
                                   size_t count) {
    return API(edit_edges(graph, from, to, count, graph_add_edges));
}

grtError_t grtGraphRemoveDependencies(grtGraph_t graph, const grtGraphNode_t *from, const grtGraphNode_t *to,
                                      size_t count) {
    return API(edit_edges(graph, from, to, count, graph_remove_edges));
}

grtError_t grtGraphDestroyNode(grtGraphNode_t node) {
    struct node *found;
    API_TRY(node_from_handle(node, &found));
    API_TRY(node_check_destroy(found));
    node_remove(found);
    return grtSuccess;
}

grtError_t grtGraphNodeGetType(grtGraphNode_t node, grtGraphNodeType *type) {
    struct node *found;
    API_TRY(node_from_handle(node, &found));
    API_REQUIRE_POINTER(type);
    *type = node_type(found);
    return grtSuccess;
}

/* The answer of a list getter: it counts every node, and stores those that fit. */
struct listing {
    grtGraphNode_t *entries;
    size_t capacity, total;
};

static struct listing listing_begin(grtGraphNode_t *entries, const size_t *count) {
    return (struct listing){entries, entries ? *count : 0, 0};
}

static void listing_add(struct listing *listing, const struct node *node) {
    if (listing->total < listing->capacity) listing->entries[listing->total] = node->handle;
    listing->total++;
}

static size_t listing_end(const struct listing *listing) {
    for (size_t i = listing->total; i < listing->capacity; i++)
        listing->entries[i] = NULL;
    return listing->entries && listing->capacity < listing->total ? listing->capacity : listing->total;
}

static grtError_t list_nodes(grtGraph_t handle, bool roots_only, grtGraphNode_t *nodes, size_t *count) {
    struct graph *graph;
    TRY(graph_from_handle(handle, &graph));
    REQUIRE_POINTER(count);
    if (!nodes && !roots_only) {
        *count = graph->node_count;
        return grtSuccess;
    }
    struct listing listing = listing_begin(nodes, count);
    for (const struct node *node = graph->first; node; node = node->next)
        if (!roots_only || edges_degree(&node->dependencies) == 0) listing_add(&listing, node);
    *count = listing_end(&listing);
    return grtSuccess;
}

grtError_t grtGraphGetNodes(grtGraph_t graph, grtGraphNode_t *nodes, size_t *count) {
    return API(list_nodes(graph, false, nodes, count));
}

grtError_t grtGraphGetRootNodes(grtGraph_t graph, grtGraphNode_t *nodes, size_t *count) {
    return API(list_nodes(graph, true, nodes, count));
}

grtError_t grtGraphGetEdges(grtGraph_t graph, grtGraphNode_t *from, grtGraphNode_t *to, size_t *count) {
    struct graph *found;
    API_TRY(graph_from_handle(graph, &found));
    API_REQUIRE_POINTER(count);
    API_REQUIRE(!from == !to, "one of from and to is NULL, and the other is not");
    struct listing sources = listing_begin(from, count), targets = listing_begin(to, count);
    for (const struct node *node = found->first; node; node = node->next) {
        for (size_t i = 0; i < node->dependents.count; i++) {
            if (!node->dependents.at[i]) continue;
            listing_add(&sources, node);
            listing_add(&targets, node->dependents.at[i]);
        }
    }
    listing_end(&sources);
    *count = listing_end(&targets);
    return grtSuccess;
}

static grtError_t list_neighbours(const struct edges *edges, grtGraphNode_t *nodes, size_t *count) {
    REQUIRE_POINTER(count);
    struct listing listing = listing_begin(nodes, count);
    for (size_t i = 0; i < edges->count && listing.total < listing.capacity; i++)
        if (edges->at[i]) listing_add(&listing, edges->at[i]);
    *count = nodes ? listing_end(&listing) : edges_degree(edges);
    return grtSuccess;
}

grtError_t grtGraphNodeGetDependencies(grtGraphNode_t node, grtGraphNode_t *dependencies, size_t *count) {
    struct node *found;
    API_TRY(node_from_handle(node, &found));
    return API(list_neighbours(&found->dependencies, dependencies, count));
}

grtError_t grtGraphNodeGetDependentNodes(grtGraphNode_t node, grtGraphNode_t *dependents, size_t *count) {
    struct node *found;
    API_TRY(node_from_handle(node, &found));
    return API(list_neighbours(&found->dependents, dependents, count));
}
