/* The leases that an executable holds, which queued launches keep from going. */
#include "exec/exec.h"

grtError_t held_lease_take(struct graph *graph, const struct lease *replaces, uint32_t node,
                           struct held_lease **held) {
    struct held_lease *created = NEW(struct held_lease);
    grtError_t error = created ? lease_take(graph, replaces, &created->lease) : FAIL_NO_MEMORY();
    if (error != grtSuccess) {
        heap_free(created);
        return error;
    }
    created->node = node;
    *held = created;
    return grtSuccess;
}

static void free_held_lease(struct retiree *retiree) {
    struct held_lease *held = CONTAINER_OF(retiree, struct held_lease, retiree);
    lease_release(held->lease);
    heap_free(held);
}

/* Gives it up once the launches so far are done. */
static void drop(struct exec *exec, struct held_lease *held) {
    lease_end(held->lease);
    if (lease_is_empty(held->lease))
        free_held_lease(&held->retiree);
    else
        stream_retire(exec->last_launch, &held->retiree, free_held_lease);
}

/* The whole executable's lease stays first. A new one ends those of children that were set on their own. */
void held_lease_swap(struct exec *exec, struct held_lease *taken) {
    struct held_lease **link = &exec->leases;
    while (*link) {
        struct held_lease *held = *link;
        if (taken->node == NO_NODE || held->node == taken->node) {
            *link = held->next;
            drop(exec, held);
        } else {
            link = &held->next;
        }
    }
    *link = taken;
    if (taken->node == NO_NODE) exec->follows_predecessor = false;
}

void held_leases_free(struct exec *exec) {
    for (struct held_lease *held = exec->leases, *next; held; held = next) {
        next = held->next;
        free_held_lease(&held->retiree);
    }
}
