/* Puts an outline's nodes into plans, in a topological order that is creation order wherever that is one. */
#include "plan/outline.h"

/* A vertex is twice an entry's index; one more than that is the end of a child graph node. */
#define NO_VERTEX UINT32_MAX

/* What is known of a vertex. From PLACED on, the number also holds its step. */
enum { UNSEEN, ON_PATH, PLACED };

struct visit {
    uint32_t vertex, cursor;
};

struct flattening {
    struct outline *outline;
    struct node *const *nodes;
    struct plan **plans;
    uint32_t *state;
    ARRAY(struct visit) path;
    ARRAY(uint32_t) preds;
};

static uint32_t last_vertex(const struct outline *outline, uint32_t entry) {
    return 2 * entry + outline->entries.at[entry].is_child;
}

/* A child ends after its nodes that nothing depends on, or after its start if it has no nodes. */
static uint32_t next_pred_of_end(const struct flattening *flattening, struct visit *visit) {
    const struct part *child = entry_inner(flattening->outline, visit->vertex / 2, 0);
    if (child->count == 0) return visit->cursor++ ? NO_VERTEX : visit->vertex - 1;
    while (visit->cursor < child->count) {
        uint32_t entry = child->first + visit->cursor++;
        if (flattening->nodes[entry]->dependents.count == 0) return last_vertex(flattening->outline, entry);
    }
    return NO_VERTEX;
}

static uint32_t next_pred(const struct flattening *flattening, struct visit *visit) {
    if (visit->vertex % 2) return next_pred_of_end(flattening, visit);
    const struct outline *outline = flattening->outline;
    const struct part *part = entry_part(outline, visit->vertex / 2);
    uint32_t count, index = visit->cursor++;
    const uint32_t *dependencies = entry_dependencies(outline, visit->vertex / 2, &count);
    if (index < count) return last_vertex(outline, part->first + dependencies[index]);
    bool is_root_of_child = count == 0 && part->owner != NO_NODE && outline->entries.at[part->owner].is_child;
    return is_root_of_child && index == 0 ? 2 * part->owner : NO_VERTEX;
}

static grtError_t place(struct flattening *flattening, uint32_t vertex) {
    struct visit visit = {vertex, 0};
    flattening->preds.count = 0;
    for (uint32_t pred = next_pred(flattening, &visit); pred != NO_VERTEX;
         pred = next_pred(flattening, &visit))
        if (!ARRAY_PUSH(flattening->preds, flattening->state[pred] - PLACED)) return FAIL_NO_MEMORY();

    uint32_t entry = vertex / 2;
    struct op *own = flattening->nodes[entry]->op;
    struct step step = {.op = own ? own : op_empty(), .node = own ? entry : NO_NODE};
    struct plan *plan = flattening->plans[entry_part(flattening->outline, entry)->plan];
    uint32_t index = plan_append(plan, step, flattening->preds.at, flattening->preds.count);
    if (!own) op_release(step.op);
    flattening->outline->entries.at[entry].step = index;
    flattening->state[vertex] = PLACED + index;
    return grtSuccess;
}

static grtError_t enter(struct flattening *flattening, uint32_t vertex, grtGraphNode_t *culprit) {
    uint32_t entry = vertex / 2;
    if (flattening->state[vertex] == ON_PATH) {
        const struct node *node = flattening->nodes[entry];
        *culprit = node->handle;
        return FAIL(grtErrorInvalidValue, "the edges form a cycle, through node %zu (%s)%s", node->position,
                    node->op ? op_name(node->op) : "child graph",
                    flattening->outline->entries.at[entry].part ? " of an inner graph" : "");
    }
    if (flattening->state[vertex] != UNSEEN) return grtSuccess;
    flattening->state[vertex] = ON_PATH;
    return ARRAY_PUSH(flattening->path, (struct visit){vertex, 0}) ? grtSuccess : FAIL_NO_MEMORY();
}

static grtError_t place_all(struct flattening *flattening, grtGraphNode_t *culprit) {
    for (uint32_t entry = 0; entry < flattening->outline->entries.count; entry++) {
        if (entry + 2 * PREFETCH_DISTANCE < flattening->outline->entries.count) {
            __builtin_prefetch(&flattening->nodes[entry + 2 * PREFETCH_DISTANCE]->op);
            op_prefetch(flattening->nodes[entry + PREFETCH_DISTANCE]->op);
        }
        TRY(enter(flattening, last_vertex(flattening->outline, entry), culprit));
        while (flattening->path.count) {
            struct visit *visit = &flattening->path.at[flattening->path.count - 1];
            uint32_t pred = next_pred(flattening, visit);
            if (pred == NO_VERTEX) flattening->path.count--;
            TRY(pred == NO_VERTEX ? place(flattening, visit->vertex) : enter(flattening, pred, culprit));
        }
    }
    return grtSuccess;
}

static grtError_t create_plans(const struct outline *outline, struct plan **plans) {
    struct graph_size *sizes = NEW_ARRAY(struct graph_size, outline->plan_count);
    if (!sizes) return FAIL_NO_MEMORY();
    for (const struct part *part = outline->parts.at; part < outline->parts.at + outline->parts.count;
         part++) {
        bool is_child = part->owner != NO_NODE && outline->entries.at[part->owner].is_child;
        sizes[part->plan].nodes += part->count + is_child;
        sizes[part->plan].edges +=
            outline->first_dependency[part->first + part->count] - outline->first_dependency[part->first];
        if (is_child) sizes[part->plan].edges += 2 * (size_t)part->count + 1;
    }
    grtError_t error = grtSuccess;
    for (uint32_t i = 0; i < outline->plan_count && error == grtSuccess; i++)
        error = plan_create(sizes[i].nodes, sizes[i].edges, &plans[i]);
    heap_free(sizes);
    return error;
}

grtError_t outline_flatten(struct outline *outline, struct node *const *nodes, struct plan **plans,
                           grtGraphNode_t *culprit) {
    TRY(create_plans(outline, plans));
    struct flattening flattening = {.outline = outline,
                                    .nodes = nodes,
                                    .plans = plans,
                                    .state = NEW_ARRAY(uint32_t, 2 * outline->entries.count)};
    grtError_t error = flattening.state ? place_all(&flattening, culprit) : FAIL_NO_MEMORY();
    heap_free(flattening.state);
    ARRAY_FREE(flattening.path);
    ARRAY_FREE(flattening.preds);
    return error;
}
