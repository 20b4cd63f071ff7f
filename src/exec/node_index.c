/* Finds an executable's entry for a node's handle. */
#include "exec/update.h"

#include "base/numbers.h"

static size_t first_slot(const struct exec *exec, grtGraphNode_t handle) {
    return pointer_hash(handle) % exec->handle_slots;
}

/* Open addressing over indices takes 8 bytes a node, where a general table would take 60. */
static grtError_t index_handles(struct exec *exec) {
    exec->handle_slots = 2 * exec->outline.entries.count + 1;
    exec->entries_by_handle = NEW_ARRAY(uint32_t, exec->handle_slots);
    if (!exec->entries_by_handle) return FAIL_NO_MEMORY();
    for (uint32_t i = 0; i < exec->outline.entries.count; i++) {
        size_t slot = first_slot(exec, exec->outline.entries.at[i].handle);
        while (exec->entries_by_handle[slot])
            slot = (slot + 1) % exec->handle_slots;
        exec->entries_by_handle[slot] = i + 1;
    }
    return grtSuccess;
}

grtError_t exec_find_node(struct exec *exec, grtGraphNode_t handle, uint32_t *node) {
    struct node *live;
    TRY(node_from_handle(handle, &live));
    if (!exec->entries_by_handle) TRY(index_handles(exec));
    for (size_t slot = first_slot(exec, handle); exec->entries_by_handle[slot];
         slot = (slot + 1) % exec->handle_slots) {
        *node = exec->entries_by_handle[slot] - 1;
        if (exec->outline.entries.at[*node].handle == handle) return grtSuccess;
    }
    return FAIL(grtErrorInvalidValue,
                "the node was not in the graph that this executable was instantiated from");
}
