/* Turns an executable back into a graph, so that its launch can be captured. */
#include "exec/exec.h"

static grtError_t copy_steps(const struct plan *plan, struct graph *graph, struct node **nodes,
                             struct node **after) {
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct step *step = &plan->steps[i];
        if (step->op->kind == OP_ALLOC || step->op->kind == OP_FREE || step->op->kind == OP_CONDITIONAL)
            return FAIL(grtErrorNotSupported,
                        "a graph with %s nodes cannot be a child, so its launch cannot be captured",
                        op_name(step->op));
        size_t count;
        const uint32_t *preds = plan_preds(plan, i, &count);
        for (size_t j = 0; j < count; j++)
            after[j] = nodes[preds[j]];
        struct op *op = step->disabled ? op_empty() : op_retain(step->op);
        grtError_t error = graph_add_op(graph, op, after, count, &nodes[i]);
        op_release(op);
        TRY(error);
    }
    return grtSuccess;
}

grtError_t exec_to_graph(void *exec, struct graph **graph) {
    const struct exec *source = exec;
    const struct plan *plan = source->scopes[0]->plan;
    struct graph *created;
    TRY(graph_create(&created));
    struct node **nodes = NEW_ARRAY(struct node *, 2 * (size_t)plan->count);
    grtError_t error = nodes ? copy_steps(plan, created, nodes, nodes + plan->count) : FAIL_NO_MEMORY();
    for (const struct held_lease *held = source->leases; held && error == grtSuccess; held = held->next)
        error = lease_share_user_objects(held->lease, created);
    heap_free(nodes);
    if (error == grtSuccess)
        *graph = created;
    else
        graph_free(created);
    return error;
}
