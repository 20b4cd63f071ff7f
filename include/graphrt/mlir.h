/* Records the GPU work of code that MLIR compiled, as a graph. Link with graphrt_mlir. */
#ifndef GRAPHRT_MLIR_H
#define GRAPHRT_MLIR_H

#include <graphrt/graphrt.h>

#ifdef __cplusplus
extern "C" {
#endif

/* From now on, this thread's launches, copies and fills through the mgpu functions become nodes, in the order
 * of the calls, and do not run. Its waits return at once. Host code runs now, and is not recorded. A second
 * capture on one thread gives grtErrorIllegalState. */
GRT_API grtError_t grtMlirBeginCapture(void);
/* Ends this thread's capture, also on failure. The caller destroys *graph. Memory that was freed during the
 * capture lasts as long as the graph, its copies and its executables; host memory that a copy names stays
 * borrowed. A copy that names a stack frame which has ended gives grtErrorStreamCaptureUnsupported, and a
 * line on stderr. */
GRT_API grtError_t grtMlirEndCapture(grtGraph_t *graph);

#ifdef __cplusplus
}
#endif

#endif
