/* Updates of an executable, which is locked. Each is checked in full and then applied, so it happens wholly
 * or not at all. Recordings and fused plans catch up at the next launch, once for any number of updates. */
#ifndef GRT_EXEC_UPDATE_H
#define GRT_EXEC_UPDATE_H

#include "exec/exec.h"

/* The entry of a node that was in the graph when it was instantiated, and still is. */
grtError_t exec_find_node(struct exec *exec, grtGraphNode_t handle, uint32_t *node);

/* `op` is of the node's kind, and stays the caller's. */
grtError_t exec_set_op(struct exec *exec, uint32_t node, struct op *op);
grtError_t exec_set_enabled(struct exec *exec, uint32_t node, bool enabled);

struct refusal {
    grtGraphExecUpdateResult result; /* grtGraphExecUpdateError for a failure that is no difference */
    grtGraphNode_t node;             /* of the new graph */
};

/* Takes all parameters inside the child graph node `node`, or inside the whole executable for NO_NODE.
 * A graph that differs too much is grtErrorGraphExecUpdateFailure. */
grtError_t exec_update(struct exec *exec, uint32_t node, struct graph *graph, struct refusal *refusal);

#endif
