/* Entry points: adding nodes. */
#include <graphrt/graphrt.h>

#include "graph/node_params.h"

static grtError_t find_place(const grtGraphNode_t *node, grtGraph_t handle,
                             const grtGraphNode_t *dependencies, size_t count, struct placement *place) {
    struct graph *graph;
    REQUIRE_POINTER(node);
    TRY(graph_from_handle(handle, &graph));
    return graph_place(graph, dependencies, count, place);
}

static grtError_t add_node(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                           size_t count, grtGraphNodeParams *params) {
    struct placement place;
    struct node *added;
    TRY(find_place(node, graph, dependencies, count, &place));
    TRY(graph_add_node(place, params, &added));
    *node = added->handle;
    return grtSuccess;
}

grtError_t grtGraphAddNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                           size_t dependencyCount, grtGraphNodeParams *params) {
    API_REQUIRE_POINTER(params);
    return API(add_node(node, graph, dependencies, dependencyCount, params));
}

grtError_t grtGraphAddEmptyNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                size_t dependencyCount) {
    grtGraphNodeParams any = {.type = grtGraphNodeTypeEmpty};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddKernelNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                 size_t dependencyCount, const grtKernelNodeParams *params) {
    API_REQUIRE_POINTER(params);
    grtGraphNodeParams any = {.type = grtGraphNodeTypeKernel, .kernel = *params};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddMemcpyNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                 size_t dependencyCount, const grtMemcpy3DParms *params) {
    API_REQUIRE_POINTER(params);
    grtGraphNodeParams any = {.type = grtGraphNodeTypeMemcpy, .memcpy.copyParams = *params};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddMemcpyNode1D(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                   size_t dependencyCount, void *dst, const void *src, size_t bytes,
                                   grtMemcpyKind kind) {
    grtGraphNodeParams any = {.type = grtGraphNodeTypeMemcpy,
                              .memcpy.copyParams = linear_copy_params(dst, src, bytes, kind)};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddMemsetNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                 size_t dependencyCount, const grtMemsetParams *params) {
    API_REQUIRE_POINTER(params);
    grtGraphNodeParams any = {.type = grtGraphNodeTypeMemset, .memset = *params};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddHostNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                               size_t dependencyCount, const grtHostNodeParams *params) {
    API_REQUIRE_POINTER(params);
    grtGraphNodeParams any = {.type = grtGraphNodeTypeHost, .host = *params};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddChildGraphNode(grtGraphNode_t *node, grtGraph_t graph,
                                     const grtGraphNode_t *dependencies, size_t dependencyCount,
                                     grtGraph_t child) {
    grtGraphNodeParams any = {.type = grtGraphNodeTypeGraph, .graph.graph = child};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddEventRecordNode(grtGraphNode_t *node, grtGraph_t graph,
                                      const grtGraphNode_t *dependencies, size_t dependencyCount,
                                      grtEvent_t event) {
    grtGraphNodeParams any = {.type = grtGraphNodeTypeEventRecord, .eventRecord.event = event};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddEventWaitNode(grtGraphNode_t *node, grtGraph_t graph,
                                    const grtGraphNode_t *dependencies, size_t dependencyCount,
                                    grtEvent_t event) {
    grtGraphNodeParams any = {.type = grtGraphNodeTypeWaitEvent, .eventWait.event = event};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}

grtError_t grtGraphAddMemAllocNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                   size_t dependencyCount, grtMemAllocNodeParams *params) {
    API_REQUIRE_POINTER(params);
    grtGraphNodeParams any = {.type = grtGraphNodeTypeMemAlloc, .alloc = *params};
    API_TRY(add_node(node, graph, dependencies, dependencyCount, &any));
    params->dptr = any.alloc.dptr;
    return grtSuccess;
}

grtError_t grtGraphAddMemFreeNode(grtGraphNode_t *node, grtGraph_t graph, const grtGraphNode_t *dependencies,
                                  size_t dependencyCount, void *pointer) {
    grtGraphNodeParams any = {.type = grtGraphNodeTypeMemFree, .free.dptr = pointer};
    return API(add_node(node, graph, dependencies, dependencyCount, &any));
}
