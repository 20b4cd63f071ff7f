#include "subject.h"

#include <string.h>

/* A node's parameters, with the storage that they point to. */
struct call {
    grtGraphNodeParams params;
    void *pointers[MAX_PARAMETERS];
    union {
        void *address;
        grtGraphConditionalHandle condition;
        size_t bytes;
        int number;
    } values[MAX_PARAMETERS];
};

static void do_nothing(void *data) {
    (void)data;
}

static void *address_of(const struct subject *subject, const struct node *node, unsigned position) {
    struct region region = node->arguments[position].region;
    return subject->memory[region.allocation] + region.offset;
}

static void *store_address(struct subject *subject, void *address) {
    if (!subject->address_tables)
        subject->address_tables = device_zeroes(sizeof(void *) * MAX_ROUNDS * MAX_NODES * MAX_PARAMETERS);
    void **slot = subject->address_tables + subject->address_count++;
    upload(slot, &address, sizeof address);
    return slot;
}

static void describe_launch(struct subject *subject, const struct node *node, struct call *call) {
    const struct kernel *kernel = &subject->scenario->program->kernels[node->kernel];
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        call->pointers[i] = &call->values[i];
        switch (parameter->role) {
        case ROLE_BUFFER:
        case ROLE_ADDRESS:
            call->values[i].address = address_of(subject, node, i);
            break;
        case ROLE_ADDRESS_TABLE:
            call->values[i].address = store_address(subject, address_of(subject, node, i));
            break;
        case ROLE_VALUE:
            call->pointers[i] = (void *)node->arguments[i].value;
            break;
        case ROLE_SCRATCH:
            call->values[i].bytes = (size_t)kernel->block[0] * kernel->block[1] * parameter->bytes;
            break;
        case ROLE_CONDITION:
            call->values[i].condition = subject->condition;
            break;
        default:
            call->values[i].number = node_extent(node, parameter->role);
        }
    }
    call->params.kernel =
        (grtKernelNodeParams){.func = subject->functions[node->kernel],
                              .gridDim = {node->grid[0], node->grid[1], node->grid[2]},
                              .blockDim = {kernel->block[0], kernel->block[1], kernel->block[2]},
                              .kernelParams = call->pointers};
}

static grtGraphNodeParams *describe(struct subject *subject, const struct node *node, struct call *call) {
    static const grtGraphNodeType types[] = {[NODE_KERNEL] = grtGraphNodeTypeKernel,
                                             [NODE_COPY] = grtGraphNodeTypeMemcpy,
                                             [NODE_FILL] = grtGraphNodeTypeMemset,
                                             [NODE_HOST] = grtGraphNodeTypeHost,
                                             [NODE_EMPTY] = grtGraphNodeTypeEmpty};
    grtGraphNodeParams *params = memset(&call->params, 0, sizeof call->params);
    struct rows rows = node_rows(node);
    params->type = types[node->kind];
    if (node->kind == NODE_KERNEL) describe_launch(subject, node, call);
    if (node->kind == NODE_HOST) params->host.fn = do_nothing;
    if (node->kind == NODE_COPY)
        params->memcpy.copyParams = (grtMemcpy3DParms){
            .dstPtr = make_grtPitchedPtr(address_of(subject, node, 0), rows.pitch, rows.width, rows.count),
            .srcPtr = make_grtPitchedPtr(address_of(subject, node, 1), rows.pitch, rows.width, rows.count),
            .extent = make_grtExtent(rows.width, rows.count, 1),
            .kind = grtMemcpyDeviceToDevice};
    if (node->kind == NODE_FILL) {
        params->memset = (grtMemsetParams){.dst = address_of(subject, node, 0),
                                           .elementSize = node->pattern_bytes,
                                           .pitch = rows.pitch,
                                           .width = rows.width / node->pattern_bytes,
                                           .height = rows.count};
        memcpy(&params->memset.value, node->arguments[0].value, node->pattern_bytes);
    }
    return params;
}

/* Adds the nodes from `begin` to `end`, with their edges among themselves. Those without any follow `before`.
 */
static void add_nodes(struct subject *subject, grtGraph_t graph, const struct round *round, unsigned begin,
                      unsigned end, grtGraphNode_t before, grtGraphNode_t *nodes) {
    for (unsigned i = begin; i < end; i++) {
        grtGraphNode_t dependencies[MAX_NODES] = {before};
        size_t count = 0;
        struct call call;
        for (unsigned j = begin; j < i; j++)
            if (subject->scenario->edges[i] >> j & 1) dependencies[count++] = nodes[j];
        if (!count && before) count = 1;
        assert_grt(grtGraphAddNode(&nodes[i], graph, dependencies, count,
                                   describe(subject, &round->nodes[i], &call)));
    }
}

static grtGraphNode_t add_inner(struct subject *subject, grtGraph_t graph, const struct round *round,
                                grtGraphNode_t *nodes) {
    const struct scenario *scenario = subject->scenario;
    const grtGraphNode_t *before = scenario->inner_begin ? &nodes[scenario->inner_begin - 1] : NULL;
    grtGraphNode_t node;
    if (scenario->nesting == IN_CHILD) {
        grtGraph_t child;
        assert_grt(grtGraphCreate(&child, 0));
        add_nodes(subject, child, round, scenario->inner_begin, scenario->inner_end, NULL, nodes);
        assert_grt(grtGraphAddChildGraphNode(&node, graph, before, before != NULL, child));
        assert_grt(grtGraphDestroy(child));
        return node;
    }
    assert_grt(grtGraphConditionalHandleCreate(&subject->condition, graph, 1, grtGraphCondAssignDefault));
    grtGraphNodeParams params = {
        .type = grtGraphNodeTypeConditional,
        .conditional = {.handle = subject->condition, .type = grtGraphCondTypeWhile, .size = 1}};
    assert_grt(grtGraphAddNode(&node, graph, before, before != NULL, &params));
    add_nodes(subject, params.conditional.phGraph_out[0], round, scenario->inner_begin, scenario->inner_end,
              NULL, nodes);
    return node;
}

static grtGraph_t build(struct subject *subject, const struct round *round, grtGraphNode_t *nodes) {
    const struct scenario *scenario = subject->scenario;
    grtGraph_t graph;
    assert_grt(grtGraphCreate(&graph, 0));
    add_nodes(subject, graph, round, 0, scenario->inner_begin, NULL, nodes);
    grtGraphNode_t inner = scenario->nesting == FLAT ? NULL : add_inner(subject, graph, round, nodes);
    add_nodes(subject, graph, round, scenario->inner_end, scenario->node_count, inner, nodes);
    return graph;
}

static void enqueue(const grtGraphNodeParams *params, grtStream_t stream) {
    const grtKernelNodeParams *launch = &params->kernel;
    const grtMemsetParams *fill = &params->memset;
    if (params->type == grtGraphNodeTypeKernel) {
        assert_grt(grtLaunchKernel(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams, 0,
                                   stream));
    } else if (params->type == grtGraphNodeTypeMemcpy) {
        assert_grt(grtMemcpy3DAsync(&params->memcpy.copyParams, stream));
    } else if (params->type == grtGraphNodeTypeMemset && fill->elementSize == 1) {
        assert_grt(
            grtMemset2DAsync(fill->dst, fill->pitch, (int)fill->value, fill->width, fill->height, stream));
    } else if (params->type == grtGraphNodeTypeMemset) {
        assert_grt(grtMemsetD32Async(fill->dst, (int)fill->value, fill->width, stream));
    }
}

static grtGraph_t capture(struct subject *subject, const struct round *round, grtGraphNode_t *nodes) {
    struct call calls[MAX_NODES];
    grtGraph_t graph;
    for (unsigned i = 0; i < subject->scenario->node_count; i++)
        describe(subject, &round->nodes[i], &calls[i]);
    assert_grt(grtStreamBeginCapture(subject->stream, grtStreamCaptureModeGlobal));
    for (unsigned i = 0; i < subject->scenario->node_count; i++) {
        grtStreamCaptureStatus status;
        const grtGraphNode_t *latest;
        size_t count;
        enqueue(&calls[i].params, subject->stream);
        assert_grt(grtStreamGetCaptureInfo_v2(subject->stream, &status, NULL, NULL, &latest, &count));
        nodes[i] = count ? latest[0] : NULL;
    }
    assert_grt(grtStreamEndCapture(subject->stream, &graph));
    return graph;
}

static void update_nodes(struct subject *subject, const struct round *round) {
    for (unsigned i = 0; i < subject->scenario->node_count; i++) {
        const struct node *node = &round->nodes[i];
        const struct node *before = &round[-1].nodes[i];
        struct call call;
        if (node->kind >= NODE_HOST || nodes_equal(node, before)) continue;
        assert_grt(
            grtGraphExecNodeSetParams(subject->exec, subject->nodes[i], describe(subject, node, &call)));
        if (node->is_disabled != before->is_disabled)
            assert_grt(grtGraphNodeSetEnabled(subject->exec, subject->nodes[i], !node->is_disabled));
    }
}

void subject_prepare(struct subject *subject, unsigned round) {
    const struct scenario *scenario = subject->scenario;
    if (round > 0 && !scenario->updates_whole_graph) {
        update_nodes(subject, &scenario->rounds[round]);
        return;
    }
    grtGraph_t graph =
        (scenario->is_captured ? capture : build)(subject, &scenario->rounds[round], subject->nodes);
    if (round == 0) {
        subject->graph = graph;
        assert_grt(grtGraphInstantiate(&subject->exec, graph, NULL, NULL, 0));
        return;
    }
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    assert_grt(grtGraphExecUpdate(subject->exec, graph, &culprit, &result));
    assert_grt(grtGraphDestroy(graph));
}

void subject_free(struct subject *subject) {
    assert_grt(grtGraphExecDestroy(subject->exec));
    assert_grt(grtGraphDestroy(subject->graph));
    assert_grt(grtFree(subject->address_tables));
}
