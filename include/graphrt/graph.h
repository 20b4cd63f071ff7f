/* Graphs, their edges and their user objects, and through the headers below the rest of the graph API.
 * Include <graphrt/graphrt.h>, which states the rules on ownership and threads for every function. A call on
 * a node, a child graph or a conditional body counts as a call on the graph that holds it. */
#ifndef GRAPHRT_GRAPH_H
#define GRAPHRT_GRAPH_H

#include <graphrt/graph_capture.h>
#include <graphrt/graph_exec.h>
#include <graphrt/graph_nodes.h>
#include <graphrt/graph_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Graphs ---- */

/* Creates an empty graph, which the caller destroys. flags is 0. */
GRT_API grtError_t grtGraphCreate(grtGraph_t *graph, unsigned int flags);
/* Destroys the graph and its nodes. Its executables keep working. A graph that a node owns, or that a
 * capture is filling, cannot be destroyed. */
GRT_API grtError_t grtGraphDestroy(grtGraph_t graph);
/* Makes an independent copy, children included, which the caller destroys. A graph with memory or
 * conditional nodes gives grtErrorNotSupported. */
GRT_API grtError_t grtGraphClone(grtGraph_t *clone, grtGraph_t original);
/* Finds the node of `clone` that grtGraphClone made from `original`. */
GRT_API grtError_t grtGraphNodeFindInClone(grtGraphNode_t *node, grtGraphNode_t original, grtGraph_t clone);
/* Writes a picture for Graphviz. flags are grtGraphDebugDotFlags. */
GRT_API grtError_t grtGraphDebugDotPrint(grtGraph_t graph, const char *path, unsigned int flags);

/* ---- Edges and queries ---- */

/* Makes each to[i] run after from[i]. Adds all the edges or none. A cycle is refused at instantiation. */
GRT_API grtError_t grtGraphAddDependencies(grtGraph_t graph, const grtGraphNode_t *from,
                                           const grtGraphNode_t *to, size_t count);
/* Removes all the edges from[i] to to[i], or none. Not supported in a graph with memory nodes. */
GRT_API grtError_t grtGraphRemoveDependencies(grtGraph_t graph, const grtGraphNode_t *from,
                                              const grtGraphNode_t *to, size_t count);
/* Destroys the node and its edges; its neighbours are not joined up. Not supported in a graph with
 * memory nodes. */
GRT_API grtError_t grtGraphDestroyNode(grtGraphNode_t node);
/* The node's type, which never changes. */
GRT_API grtError_t grtGraphNodeGetType(grtGraphNode_t node, grtGraphNodeType *type);

/* The list getters share one rule. With a NULL array, *count receives the total. Otherwise *count is the
 * array's length on entry and the number written on return, and spare entries become NULL. */

/* Lists the nodes in the order they were added. */
GRT_API grtError_t grtGraphGetNodes(grtGraph_t graph, grtGraphNode_t *nodes, size_t *count);
/* Lists the nodes that depend on none. */
GRT_API grtError_t grtGraphGetRootNodes(grtGraph_t graph, grtGraphNode_t *nodes, size_t *count);
/* Lists the edges. `from` and `to` are both arrays or both NULL. */
GRT_API grtError_t grtGraphGetEdges(grtGraph_t graph, grtGraphNode_t *from, grtGraphNode_t *to,
                                    size_t *count);
/* Lists the nodes that this one waits for, in the order the edges were added. */
GRT_API grtError_t grtGraphNodeGetDependencies(grtGraphNode_t node, grtGraphNode_t *dependencies,
                                               size_t *count);
/* Lists the nodes that wait for this one, in the order the edges were added. */
GRT_API grtError_t grtGraphNodeGetDependentNodes(grtGraphNode_t node, grtGraphNode_t *dependents,
                                                 size_t *count);

/* ---- User objects ---- */

/* Creates a counted reference to something of the caller's, who holds `count` references at first. When
 * the last one goes, destroy(pointer) runs once, on any thread. flags is grtUserObjectNoDestructorSync. */
GRT_API grtError_t grtUserObjectCreate(grtUserObject_t *object, void *pointer, grtHostFn_t destroy,
                                       unsigned int count, unsigned int flags);
/* Gives the caller more references. Any thread may call. */
GRT_API grtError_t grtUserObjectRetain(grtUserObject_t object, unsigned int count GRT_DEFAULT(1));
/* Drops references of the caller's, at most as many as it holds. Any thread may call. */
GRT_API grtError_t grtUserObjectRelease(grtUserObject_t object, unsigned int count GRT_DEFAULT(1));
/* Gives the graph references: new ones, or with grtGraphUserObjectMove the caller's. Clones, parents and
 * executables made from it later hold their own, an executable's until its launches are done. */
GRT_API grtError_t grtGraphRetainUserObject(grtGraph_t graph, grtUserObject_t object,
                                            unsigned int count GRT_DEFAULT(1),
                                            unsigned int flags GRT_DEFAULT(0));
/* Drops references of the graph's, at most as many as it holds. */
GRT_API grtError_t grtGraphReleaseUserObject(grtGraph_t graph, grtUserObject_t object,
                                             unsigned int count GRT_DEFAULT(1));

#ifdef __cplusplus
}
#endif

#endif
