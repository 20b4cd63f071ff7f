/* libgraphrt: CUDA Graphs for OpenCL. This is the one header a program includes.
 *
 * Rules for every function, unless its own comment says otherwise:
 *  - It needs no initialisation call, and returns grtSuccess or an error. A call that fails changes
 *    nothing, and grtGetLastErrorDetail() names the cause.
 *  - It copies what its arguments point to before it returns.
 *  - Different objects may be used from different threads. Calls on one graph must not overlap.
 *  - A NULL, destroyed or foreign handle is an error, never a crash. */
#ifndef GRAPHRT_GRAPHRT_H
#define GRAPHRT_GRAPHRT_H

#include <graphrt/graph.h>
#include <graphrt/runtime.h>
#include <graphrt/types.h>

#endif
