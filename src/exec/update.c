#include "exec/update.h"

#include "base/trace.h"

static size_t first_slot(const struct exec *exec, grtGraphNode_t handle) {
    return (size_t)((uintptr_t)handle * 0x9E3779B97F4A7C15U >> 32) % exec->handle_slots;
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

static const struct device *source_device(const struct copy *copy) {
    return location_on_device(copy->from.first) ? copy->from.first.allocation->device : NULL;
}

static bool same_fill_shape(const grtMemsetParams *old, const grtMemsetParams *new) {
    return old->height == new->height &&
           (old->height == 1 ||
            (old->width == new->width && old->pitch == new->pitch && old->elementSize == new->elementSize));
}

/* Why one op cannot take the place of another of its kind, or NULL. */
static const char *obstacle(const struct op *old, const struct op *new) {
    if (old->kind == OP_COPY && old->copy.direction != new->copy.direction)
        return "a copy cannot change its direction";
    if (old->device != new->device ||
        (old->kind == OP_COPY && source_device(&old->copy) != source_device(&new->copy)))
        return "a node cannot move to another device";
    if (old->kind == OP_FILL && !same_fill_shape(&old->fill.given, &new->fill.given))
        return "a memset cannot change its height, nor a 2-D one its width, pitch or element size";
    if (old->kind == OP_CONDITIONAL && (old->condition.kind != new->condition.kind ||
                                        old->condition.body_count != new->condition.body_count))
        return "a conditional node cannot change its type or size";
    return NULL;
}

static struct scope **scope_of(struct exec *exec, uint32_t node) {
    return &exec->scopes[entry_part(&exec->outline, node)->plan];
}

static void replace(struct exec *exec, uint32_t node, struct op *op, bool disabled) {
    scope_replace_step(*scope_of(exec, node), exec->outline.entries.at[node].step,
                       (struct step){op, node, disabled});
}

grtError_t exec_set_op(struct exec *exec, uint32_t node, struct op *op) {
    uint64_t began = trace_begin();
    const struct op *old = exec_step(exec, node)->op;
    const char *why = obstacle(old, op);
    REQUIRE(!why, "%s", why);
    REQUIRE(op->kind != OP_COPY || (old->copy.one_dimensional && op->copy.one_dimensional),
            "only a 1-D copy can be updated in an executable, and only to another 1-D copy");
    if (!op_equals(old, op)) {
        TRY(scope_make_private(scope_of(exec, node)));
        replace(exec, node, op, exec_step(exec, node)->disabled);
    }
    trace_end(began, "update", op_name(op));
    return grtSuccess;
}

grtError_t exec_set_enabled(struct exec *exec, uint32_t node, bool enabled) {
    if (exec_step(exec, node)->disabled != enabled) return grtSuccess;
    uint64_t began = trace_begin();
    TRY(scope_make_private(scope_of(exec, node)));
    struct op *op = exec_step(exec, node)->op;
    replace(exec, node, op, !enabled);
    if (enabled && op_check_live(op) != grtSuccess) exec->memory_checked = 0;
    trace_end(began, "update", enabled ? "enable" : "disable");
    return grtSuccess;
}

struct pairing {
    const struct part *part;
    struct graph *graph;
};

struct change {
    uint32_t node;
    struct op *op;
};

struct comparison {
    struct exec *exec;
    ARRAY(struct pairing) pairings;
    ARRAY(struct change) changes;
    struct refusal *refusal;
};

static grtError_t refuse(struct comparison *comparison, grtGraphExecUpdateResult result,
                         const struct node *node, const char *why) {
    *comparison->refusal = (struct refusal){result, node->handle};
    return FAIL(grtErrorGraphExecUpdateFailure, "node %zu of the new graph: %s", node->position, why);
}

static bool same_dependencies(const struct outline *outline, uint32_t entry, const struct node *node) {
    uint32_t count;
    const uint32_t *positions = entry_dependencies(outline, entry, &count);
    if (count != node->dependencies.count) return false;
    for (uint32_t i = 0; i < count; i++)
        if (positions[i] != node->dependencies.at[i]->position) return false;
    return true;
}

static grtError_t compare_node(struct comparison *comparison, uint32_t entry, const struct node *node) {
    const struct outline *outline = &comparison->exec->outline;
    const struct op *old =
        outline->entries.at[entry].is_child ? NULL : exec_step(comparison->exec, entry)->op;
    if (!same_dependencies(outline, entry, node))
        return refuse(comparison, grtGraphExecUpdateErrorTopologyChanged, node, "its dependencies differ");
    if (old ? !node_is(node, old->kind) : node->op != NULL)
        return refuse(comparison, grtGraphExecUpdateErrorNodeTypeChanged, node, "its type differs");
    if (old && !op_equals(old, node->op)) {
        const char *why = obstacle(old, node->op);
        if (why)
            return refuse(comparison,
                          old->kind == OP_KERNEL ? grtGraphExecUpdateErrorUnsupportedFunctionChange
                                                 : grtGraphExecUpdateErrorParametersChanged,
                          node, why);
        if (!ARRAY_PUSH(comparison->changes, (struct change){entry, node->op})) return FAIL_NO_MEMORY();
    }
    for (uint32_t i = 0; i < node->subgraphs.count; i++)
        if (!ARRAY_PUSH(comparison->pairings,
                        (struct pairing){entry_inner(outline, entry, i), node->subgraphs.at[i]}))
            return FAIL_NO_MEMORY();
    return grtSuccess;
}

/* Returns the next node. */
static const struct node *prefetch_pair(const struct exec *exec, uint32_t entry, const struct node *node) {
    __builtin_prefetch(node->next);
    __builtin_prefetch(node->dependencies.at);
    op_prefetch_whole(node->op);
    op_prefetch_whole(exec_step(exec, entry)->op);
    return node->next;
}

static grtError_t compare(struct comparison *comparison, struct pairing outermost) {
    if (!ARRAY_PUSH(comparison->pairings, outermost)) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < comparison->pairings.count; i++) {
        struct pairing pairing = comparison->pairings.at[i];
        if (pairing.graph->node_count != pairing.part->count) {
            *comparison->refusal = (struct refusal){grtGraphExecUpdateErrorTopologyChanged,
                                                    i ? pairing.graph->parent->handle : NULL};
            return FAIL(grtErrorGraphExecUpdateFailure, "%s has %zu nodes where the executable has %u",
                        i ? "a graph inside the new one" : "the new graph", pairing.graph->node_count,
                        pairing.part->count);
        }
        graph_number_nodes(pairing.graph);
        uint32_t entry = pairing.part->first;
        const struct node *ahead = pairing.graph->first;
        for (size_t lead = 0; ahead && lead < PREFETCH_DISTANCE; lead++)
            ahead = ahead->next;
        for (const struct node *node = pairing.graph->first; node; node = node->next) {
            if (ahead) ahead = prefetch_pair(comparison->exec, entry + PREFETCH_DISTANCE, ahead);
            TRY(compare_node(comparison, entry++, node));
        }
    }
    return grtSuccess;
}

/* The body of a while node, which knows its condition; else NULL. */
static struct scope **loop_body(struct exec *exec, struct change change) {
    bool is_loop = change.op->kind == OP_CONDITIONAL && change.op->condition.kind == CONDITION_WHILE;
    return is_loop ? &exec->scopes[entry_inner(&exec->outline, change.node, 0)->plan] : NULL;
}

static grtError_t make_room(struct exec *exec, const struct change *changes, size_t count) {
    for (size_t i = 0; exec->outline.plan_count > 1 && i < count; i++) {
        struct scope **body = loop_body(exec, changes[i]);
        TRY(scope_make_private(scope_of(exec, changes[i].node)));
        if (body) TRY(scope_make_private(body));
    }
    return grtSuccess;
}

static void apply(struct exec *exec, const struct change *changes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) {
            op_prefetch(changes[i + PREFETCH_DISTANCE].op);
            op_prefetch(exec_step(exec, changes[i + PREFETCH_DISTANCE].node)->op);
        }
        struct scope **body = loop_body(exec, changes[i]);
        replace(exec, changes[i].node, changes[i].op, exec_step(exec, changes[i].node)->disabled);
        if (body) scope_replace_loop(*body, changes[i].op);
    }
    /* Unlike a setter's parameters, the graph's may be older than a free. */
    if (count) exec->memory_checked = 0;
    scope_refresh(exec->scopes[0]);
}

/* The whole executable's lease stays first. A new one ends those of children that were set on their own. */
static void swap_lease(struct exec *exec, struct held_lease *taken) {
    struct held_lease **link = &exec->leases;
    while (*link) {
        struct held_lease *held = *link;
        if (taken->node == NO_NODE || held->node == taken->node) {
            *link = held->next;
            held_lease_drop(exec, held);
        } else {
            link = &held->next;
        }
    }
    *link = taken;
    if (taken->node == NO_NODE) exec->follows_predecessor = false;
}

grtError_t exec_update(struct exec *exec, uint32_t node, struct graph *graph, struct refusal *refusal) {
    uint64_t began = trace_begin();
    struct comparison comparison = {.exec = exec, .refusal = refusal};
    struct held_lease *taken = NULL;
    const struct part *part = node == NO_NODE ? exec->outline.parts.at : entry_inner(&exec->outline, node, 0);
    *refusal = (struct refusal){grtGraphExecUpdateError, NULL};
    grtError_t error = compare(&comparison, (struct pairing){part, graph});
    if (error == grtSuccess) error = make_room(exec, comparison.changes.at, comparison.changes.count);
    if (error == grtSuccess) error = held_lease_take(graph, exec->leases->lease, node, &taken);
    if (error == grtSuccess) {
        apply(exec, comparison.changes.at, comparison.changes.count);
        swap_lease(exec, taken);
        refusal->result = grtGraphExecUpdateSuccess;
    }
    ARRAY_FREE(comparison.pairings);
    ARRAY_FREE(comparison.changes);
    trace_end(began, "update", "graph");
    return error;
}
