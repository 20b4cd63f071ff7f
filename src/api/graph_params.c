/* Entry points: reading and changing the parameters of nodes. */
#include <graphrt/graphrt.h>

#include "graph/kernel_node.h"
#include "graph/memory/arena.h"
#include "graph/node_params.h"
#include "hip/call.h"

static grtError_t set_params(grtGraphNode_t handle, const grtGraphNodeParams *params) {
    struct node *node;
    TRY(node_of_type(handle, params->type, &node));
    struct hip_call bound;
    TRY(hip_node_bind(params, &bound));
    return hip_call_finish(
        &bound, node_set_params(node, bound.is_hip ? NODE_PARAMS(Kernel, .kernel = bound.params) : params));
}

grtError_t grtGraphNodeSetParams(grtGraphNode_t node, grtGraphNodeParams *params) {
    API_REQUIRE_POINTER(params);
    return API(set_params(node, params));
}

grtError_t grtGraphKernelNodeGetParams(grtGraphNode_t node, grtKernelNodeParams *params) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeKernel, &found));
    API_REQUIRE_POINTER(params);
    API_TRY(kernel_node_get_params(found, params));
    const void *address = found->op->kernel.function->host_address;
    if (address) params->func = (void *)address;
    return grtSuccess;
}

grtError_t grtGraphKernelNodeSetParams(grtGraphNode_t node, const grtKernelNodeParams *params) {
    API_REQUIRE_POINTER(params);
    return API(set_params(node, NODE_PARAMS(Kernel, .kernel = *params)));
}

grtError_t grtGraphKernelNodeSetAttribute(grtGraphNode_t node, grtKernelNodeAttrID attribute,
                                          const grtKernelNodeAttrValue *value) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeKernel, &found));
    API_REQUIRE_POINTER(value);
    return API(kernel_node_set_attribute(found, attribute, value));
}

grtError_t grtGraphKernelNodeGetAttribute(grtGraphNode_t node, grtKernelNodeAttrID attribute,
                                          grtKernelNodeAttrValue *value) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeKernel, &found));
    API_REQUIRE_POINTER(value);
    return API(kernel_node_get_attribute(found, attribute, value));
}

grtError_t grtGraphKernelNodeCopyAttributes(grtGraphNode_t from, grtGraphNode_t to) {
    struct node *source, *target;
    API_TRY(node_of_type(from, grtGraphNodeTypeKernel, &source));
    API_TRY(node_of_type(to, grtGraphNodeTypeKernel, &target));
    return API(kernel_node_copy_attributes(source, target));
}

grtError_t grtGraphMemcpyNodeGetParams(grtGraphNode_t node, grtMemcpy3DParms *params) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeMemcpy, &found));
    API_REQUIRE_POINTER(params);
    *params = found->op->copy.given;
    return grtSuccess;
}

/* HIP's tests expect a fault of the copy to be reported before one of the node. */
grtError_t grtGraphMemcpyNodeSetParams(grtGraphNode_t node, const grtMemcpy3DParms *params) {
    struct node *found;
    struct op *op;
    API_TRY(op_from_copy_params(params, &op));
    grtError_t error = node_of_type(node, grtGraphNodeTypeMemcpy, &found);
    if (error == grtSuccess) error = node_set_op(found, op);
    op_release(op);
    return API(error);
}

grtError_t grtGraphMemcpyNodeSetParams1D(grtGraphNode_t node, void *dst, const void *src, size_t bytes,
                                         grtMemcpyKind kind) {
    API_TRY(check_distinct_sides(dst, src));
    return API(set_params(
        node, NODE_PARAMS(Memcpy, .memcpy.copyParams = linear_copy_params(dst, src, bytes, kind))));
}

grtError_t grtGraphMemsetNodeGetParams(grtGraphNode_t node, grtMemsetParams *params) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeMemset, &found));
    API_REQUIRE_POINTER(params);
    *params = found->op->fill.given;
    return grtSuccess;
}

grtError_t grtGraphMemsetNodeSetParams(grtGraphNode_t node, const grtMemsetParams *params) {
    API_REQUIRE_POINTER(params);
    return API(set_params(node, NODE_PARAMS(Memset, .memset = *params)));
}

grtError_t grtGraphHostNodeGetParams(grtGraphNode_t node, grtHostNodeParams *params) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeHost, &found));
    API_REQUIRE_POINTER(params);
    *params = found->op->host;
    return grtSuccess;
}

grtError_t grtGraphHostNodeSetParams(grtGraphNode_t node, const grtHostNodeParams *params) {
    API_REQUIRE_POINTER(params);
    return API(set_params(node, NODE_PARAMS(Host, .host = *params)));
}

grtError_t grtGraphChildGraphNodeGetGraph(grtGraphNode_t node, grtGraph_t *child) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeGraph, &found));
    API_REQUIRE_POINTER(child);
    *child = found->subgraphs.at[0]->handle;
    return grtSuccess;
}

grtError_t grtGraphEventRecordNodeGetEvent(grtGraphNode_t node, grtEvent_t *event) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeEventRecord, &found));
    API_REQUIRE_POINTER(event);
    *event = found->op->event;
    return grtSuccess;
}

grtError_t grtGraphEventRecordNodeSetEvent(grtGraphNode_t node, grtEvent_t event) {
    return API(set_params(node, NODE_PARAMS(EventRecord, .eventRecord.event = event)));
}

grtError_t grtGraphEventWaitNodeGetEvent(grtGraphNode_t node, grtEvent_t *event) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeWaitEvent, &found));
    API_REQUIRE_POINTER(event);
    *event = found->op->event;
    return grtSuccess;
}

grtError_t grtGraphEventWaitNodeSetEvent(grtGraphNode_t node, grtEvent_t event) {
    return API(set_params(node, NODE_PARAMS(WaitEvent, .eventWait.event = event)));
}

grtError_t grtGraphMemAllocNodeGetParams(grtGraphNode_t node, grtMemAllocNodeParams *params) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeMemAlloc, &found));
    API_REQUIRE_POINTER(params);
    *params = found->suballocation->params;
    return grtSuccess;
}

grtError_t grtGraphMemFreeNodeGetParams(grtGraphNode_t node, void *pointer) {
    struct node *found;
    API_TRY(node_of_type(node, grtGraphNodeTypeMemFree, &found));
    API_REQUIRE_POINTER(pointer);
    memcpy(pointer, &found->suballocation->params.dptr, sizeof(void *));
    return grtSuccess;
}
