#include "graph/lease.h"

#include "graph/arena.h"
#include "graph/conditional.h"
#include "graph/graph_memory.h"
#include "graph/user_object.h"

/* Shared by a graph that allows one executable and by its leases. */
struct claim {
    refcount refs;
    pthread_mutex_t lock;
    size_t holders; /* 2 while an update from the same graph is under way */
    cl_event last_launch;
};

struct lease {
    struct user_objects user_objects;
    ARRAY(struct condition_value *) conditions;
    ARRAY(struct op *) resets;
    ARRAY(struct arena *) arenas;     /* retained */
    ARRAY(struct tenant *) outliving; /* allocated by a launch and not freed by it */
    ARRAY(struct tenant *) foreign;   /* freed by a launch and not allocated by it; arenas retained */
    struct claim *claim;
    bool holds_claim;
    cl_event predecessor;
};

void claim_release(struct claim *claim) {
    if (!claim || !ref_drop(&claim->refs)) return;
    if (claim->last_launch) clReleaseEvent(claim->last_launch);
    pthread_mutex_destroy(&claim->lock);
    heap_free(claim);
}

static grtError_t take_claim(struct lease *lease, struct graph *graph, const struct lease *replaces) {
    if (!graph->claim) {
        graph->claim = NEW(struct claim);
        if (!graph->claim) return FAIL_NO_MEMORY();
        ref_init(&graph->claim->refs);
        pthread_mutex_init(&graph->claim->lock, NULL);
    }
    struct claim *claim = lease->claim = graph->claim;
    ref_take(&claim->refs);
    bool succeeds_holder = replaces && replaces->claim == claim && replaces->holds_claim;
    pthread_mutex_lock(&claim->lock);
    lease->holds_claim = claim->holders == 0 || succeeds_holder;
    claim->holders += lease->holds_claim;
    grtError_t error = claim->last_launch ? CL(clRetainEvent, claim->last_launch) : grtSuccess;
    if (error == grtSuccess) lease->predecessor = claim->last_launch;
    pthread_mutex_unlock(&claim->lock);
    if (lease->holds_claim) return error;
    return FAIL(grtErrorNotSupported,
                "a graph with %s nodes can have one executable at a time, and this one has one",
                graph->memory ? "memory" : "conditional");
}

static grtError_t take_conditions(struct lease *lease, const struct graph *graph) {
    for (size_t i = 0; i < graph->conditions.count; i++) {
        struct condition_value *value = graph->conditions.at[i];
        if (!ARRAY_PUSH(lease->conditions, value)) return FAIL_NO_MEMORY();
        ref_take(&value->refs);
        if (value->reset && !ARRAY_PUSH(lease->resets, value->reset)) return FAIL_NO_MEMORY();
    }
    return grtSuccess;
}

static grtError_t take_memory(struct lease *lease, const struct graph_memory *memory) {
    for (size_t i = 0; i < memory->arenas.count; i++) {
        if (!ARRAY_PUSH(lease->arenas, memory->arenas.at[i])) return FAIL_NO_MEMORY();
        ref_take(&memory->arenas.at[i]->refs);
    }
    for (size_t i = 0; i < memory->foreign.count; i++) {
        if (!ARRAY_PUSH(lease->foreign, memory->foreign.at[i])) return FAIL_NO_MEMORY();
        ref_take(&memory->foreign.at[i]->arena->refs);
    }
    for (size_t i = 0; i < memory->allocated.count; i++) {
        struct tenant *tenant = memory->allocated.at[i];
        if (!tenant->free_node && !ARRAY_PUSH(lease->outliving, tenant)) return FAIL_NO_MEMORY();
    }
    return grtSuccess;
}

static grtError_t fill_lease(struct lease *lease, struct graph *graph, const struct lease *replaces) {
    /* A body can be instantiated by itself, and then uses the condition values of the graph around it. */
    const struct graph *top = graph_outermost(graph);
    if (graph->memory || graph->conditions.count) TRY(take_claim(lease, graph, replaces));
    if (graph->memory) TRY(take_memory(lease, graph->memory));
    TRY(take_conditions(lease, top));
    if (top != graph) lease->resets.count = 0;
    for (const struct graph *inner = graph; inner; inner = graph_next_inside(graph, inner))
        TRY(user_objects_gather(&lease->user_objects, inner));
    return grtSuccess;
}

grtError_t lease_take(struct graph *graph, const struct lease *replaces, struct lease **lease) {
    struct lease *made = NEW(struct lease);
    if (!made) return FAIL_NO_MEMORY();
    grtError_t error = fill_lease(made, graph, replaces);
    if (error == grtSuccess)
        *lease = made;
    else
        lease_release(made);
    return error;
}

void lease_end(struct lease *lease) {
    if (!lease || !lease->holds_claim) return;
    lease->holds_claim = false;
    pthread_mutex_lock(&lease->claim->lock);
    lease->claim->holders--;
    pthread_mutex_unlock(&lease->claim->lock);
}

void lease_release(struct lease *lease) {
    if (!lease) return;
    lease_end(lease);
    claim_release(lease->claim);
    if (lease->predecessor) clReleaseEvent(lease->predecessor);
    for (size_t i = 0; i < lease->conditions.count; i++)
        condition_release(lease->conditions.at[i]);
    for (size_t i = 0; i < lease->foreign.count; i++)
        arena_release(lease->foreign.at[i]->arena);
    for (size_t i = 0; i < lease->arenas.count; i++)
        arena_release(lease->arenas.at[i]);
    user_objects_drop(&lease->user_objects);
    ARRAY_FREE(lease->conditions);
    ARRAY_FREE(lease->resets);
    ARRAY_FREE(lease->arenas);
    ARRAY_FREE(lease->outliving);
    ARRAY_FREE(lease->foreign);
    heap_free(lease);
}

bool lease_is_empty(const struct lease *lease) {
    return !lease->claim && !lease->conditions.count && !lease->user_objects.held.count;
}

bool lease_tracks_launches(const struct lease *lease) {
    return lease->claim != NULL;
}

grtError_t lease_share_user_objects(const struct lease *lease, struct graph *graph) {
    for (size_t i = 0; i < lease->user_objects.held.count; i++)
        TRY(graph_retain_user_object(graph, lease->user_objects.held.at[i], 1));
    return grtSuccess;
}

struct op *const *lease_resets(const struct lease *lease, size_t *count) {
    *count = lease->resets.count;
    return lease->resets.at;
}

cl_event lease_predecessor(const struct lease *lease) {
    return lease->predecessor;
}

static grtError_t check_tenants(const struct lease *lease, bool auto_free) {
    for (size_t i = 0; !auto_free && i < lease->outliving.count; i++)
        REQUIRE(!lease->outliving.at[i]->live,
                "the last launch allocated %p, which has not been freed; free it, or instantiate with "
                "grtGraphInstantiateFlagAutoFreeOnLaunch",
                lease->outliving.at[i]->params.dptr);
    for (size_t i = 0; i < lease->foreign.count; i++)
        REQUIRE(lease->foreign.at[i]->live, "the graph frees %p, which is not allocated now",
                lease->foreign.at[i]->params.dptr);
    return grtSuccess;
}

grtError_t lease_check_launch(const struct lease *lease, bool auto_free) {
    if (!lease->outliving.count && !lease->foreign.count) return grtSuccess;
    arenas_lock();
    grtError_t error = check_tenants(lease, auto_free);
    arenas_unlock();
    return error;
}

static void account_for_launch(const struct lease *lease) {
    arenas_lock();
    for (size_t i = 0; i < lease->outliving.count; i++)
        tenant_set_live(lease->outliving.at[i], false);
    for (size_t i = 0; i < lease->arenas.count; i++)
        arena_count_in_use(lease->arenas.at[i], true);
    for (size_t i = 0; i < lease->arenas.count; i++)
        arena_count_in_use(lease->arenas.at[i], false);
    for (size_t i = 0; i < lease->outliving.count; i++)
        tenant_set_live(lease->outliving.at[i], true);
    for (size_t i = 0; i < lease->foreign.count; i++)
        tenant_set_live(lease->foreign.at[i], false);
    arenas_unlock();
}

void lease_note_launch(struct lease *lease, cl_event done) {
    if (lease->arenas.count || lease->foreign.count) account_for_launch(lease);
    if (!done) return;
    pthread_mutex_lock(&lease->claim->lock);
    cl_event earlier = lease->claim->last_launch;
    lease->claim->last_launch = done;
    pthread_mutex_unlock(&lease->claim->lock);
    if (earlier) clReleaseEvent(earlier);
}
