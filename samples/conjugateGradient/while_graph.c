#include "while_graph.h"

#include "sample.h"

#include <stdint.h>

grtGraph_t while_graph_create(struct loaded_list *loaded) {
    const struct launch_list *list = loaded->list;
    grtStream_t stream = loaded->stream;
    grtGraph_t graph;
    CHECK(grtGraphCreate(&graph, 0));

    /* A handle is a device pointer: the kernels take it in place of the flag that a host loop would read. */
    grtGraphConditionalHandle again;
    CHECK(grtGraphConditionalHandleCreate(&again, graph, 0, 0));
    void *flag = loaded->arrays[list->condition];
    loaded->arrays[list->condition] = (void *)(uintptr_t)again;

    CHECK(grtStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, grtStreamCaptureModeGlobal));
    loaded_launch(loaded, 0, list->loop_start);

    /* The while node follows what has been captured so far, and ends the graph. */
    grtStreamCaptureStatus status;
    const grtGraphNode_t *captured;
    size_t captured_count;
    CHECK(grtStreamGetCaptureInfo_v2(stream, &status, NULL, NULL, &captured, &captured_count));
    grtGraphNodeParams params = {.type = grtGraphNodeTypeConditional,
                                 .conditional = {.handle = again, .type = grtGraphCondTypeWhile, .size = 1}};
    grtGraphNode_t loop;
    CHECK(grtGraphAddNode(&loop, graph, captured, captured_count, &params));
    CHECK(grtStreamUpdateCaptureDependencies(stream, &loop, 1, grtStreamSetCaptureDependencies));
    CHECK(grtStreamEndCapture(stream, &graph));

    grtGraph_t body = params.conditional.phGraph_out[0];
    CHECK(grtStreamBeginCaptureToGraph(stream, body, NULL, NULL, 0, grtStreamCaptureModeGlobal));
    loaded_launch(loaded, list->loop_start, list->launch_count);
    CHECK(grtStreamEndCapture(stream, &body));

    loaded->arrays[list->condition] = flag;
    return graph;
}
