/* Stream capture: building a graph from ordinary stream calls. Include <graphrt/graphrt.h>.
 *
 * While a stream captures, its asynchronous calls become nodes and do not run. A stream that waits for an
 * event recorded in a capture joins that capture, and the first stream must wait for it before the end. A
 * call that cannot be captured invalidates the capture, and grtGetLastErrorDetail() then names that call.
 * Several threads may submit to the streams of one capture. */
#ifndef GRAPHRT_GRAPH_CAPTURE_H
#define GRAPHRT_GRAPH_CAPTURE_H

#include <graphrt/graph_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts capturing into a new graph. The null stream cannot capture. */
GRT_API grtError_t grtStreamBeginCapture(grtStream_t stream, grtStreamCaptureMode mode);
/* Starts capturing into the caller's graph, after `dependencies`. The graph is borrowed until the capture
 * ends, and keeps what was captured even if that fails. edgeData is NULL. */
GRT_API grtError_t grtStreamBeginCaptureToGraph(grtStream_t stream, grtGraph_t graph,
                                                const grtGraphNode_t *dependencies,
                                                const grtGraphEdgeData *edgeData, size_t dependencyCount,
                                                grtStreamCaptureMode mode);
/* Ends the capture that began on this stream and, unless it is relaxed, on this thread. The caller destroys
 * *graph, which is NULL if the capture was invalid or unjoined; the streams are usable again either way.
 * After grtStreamBeginCaptureToGraph, `graph` may be NULL. */
GRT_API grtError_t grtStreamEndCapture(grtStream_t stream, grtGraph_t *graph);
/* Whether the stream is capturing. */
GRT_API grtError_t grtStreamIsCapturing(grtStream_t stream, grtStreamCaptureStatus *status);
/* The same, with a number that is unique to the capture. `id` may be NULL. */
GRT_API grtError_t grtStreamGetCaptureInfo(grtStream_t stream, grtStreamCaptureStatus *status,
                                           unsigned long long *id GRT_DEFAULT(nullptr));
/* The same, and of an active capture lends the graph, to which nodes may be added, and the nodes that the
 * stream's next one will follow. That array lasts until the next call on the stream. All but `status` may
 * be NULL. */
GRT_API grtError_t grtStreamGetCaptureInfo_v2(grtStream_t stream, grtStreamCaptureStatus *status,
                                              unsigned long long *id GRT_DEFAULT(nullptr),
                                              grtGraph_t *graph GRT_DEFAULT(nullptr),
                                              const grtGraphNode_t **dependencies GRT_DEFAULT(nullptr),
                                              size_t *dependencyCount GRT_DEFAULT(nullptr));
/* Adds to, or with grtStreamSetCaptureDependencies replaces, the nodes that the stream's next one will
 * follow. Nodes dropped in this way need no joining. */
GRT_API grtError_t grtStreamUpdateCaptureDependencies(grtStream_t stream, grtGraphNode_t *dependencies,
                                                      size_t count, unsigned int flags GRT_DEFAULT(0));
/* Swaps *mode with this thread's mode, which is global at first. A global thread is barred from unsafe calls
 * by its own captures and others' global ones, a thread-local one by its own, and a relaxed one never. */
GRT_API grtError_t grtThreadExchangeStreamCaptureMode(grtStreamCaptureMode *mode);

#ifdef __cplusplus
}
#endif

#endif
