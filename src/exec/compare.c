#include "exec/compare.h"

static const struct device *source_device(const struct copy *copy) {
    return location_on_device(copy->from.first) ? copy->from.first.allocation->device : NULL;
}

static bool same_fill_shape(const grtMemsetParams *old, const grtMemsetParams *new) {
    return old->height == new->height &&
           (old->height == 1 ||
            (old->width == new->width && old->pitch == new->pitch && old->elementSize == new->elementSize));
}

const char *update_obstacle(const struct op *old, const struct op *new) {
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
    if (old ? !node_is(node, old->kind) : node->op != NULL)
        return refuse(comparison, grtGraphExecUpdateErrorNodeTypeChanged, node, "its type differs");
    if (!same_dependencies(outline, entry, node))
        return refuse(comparison, grtGraphExecUpdateErrorTopologyChanged, node, "its dependencies differ");
    if (old && !op_equals(old, node->op)) {
        const char *why = update_obstacle(old, node->op);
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

grtError_t compare_graphs(struct comparison *comparison, struct pairing outermost) {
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

void comparison_free(struct comparison *comparison) {
    ARRAY_FREE(comparison->pairings);
    ARRAY_FREE(comparison->changes);
}
