#include "graph/arena.h"

#include <utlist.h>

grtError_t graph_allocation_create(struct device *device, size_t size, struct allocation_owner owner,
                                   struct allocation **allocation) {
    struct allocation_owner *kept = heap_copy(&owner, 1, sizeof owner);
    if (!kept) return FAIL_NO_MEMORY();
    grtError_t error = allocation_create(device, ALLOCATION_GRAPH, size, allocation);
    if (error != grtSuccess) {
        heap_free(kept);
        return error;
    }
    arenas_lock();
    (*allocation)->owner = kept;
    arenas_unlock();
    return grtSuccess;
}

void graph_allocation_destroy(struct allocation *allocation) {
    if (!allocation) return;
    arenas_lock();
    heap_free(allocation->owner);
    allocation->owner = NULL;
    arenas_unlock();
    allocation_free(allocation);
}

static struct allocation_owner owner_of(const struct allocation *allocation) {
    bool owned = allocation && allocation->kind == ALLOCATION_GRAPH && allocation->owner;
    return owned ? *(const struct allocation_owner *)allocation->owner : (struct allocation_owner){0};
}

struct allocation_owner graph_allocation_owner(const struct allocation *allocation) {
    arenas_lock();
    struct allocation_owner owner = owner_of(allocation);
    arenas_unlock();
    return owner;
}

static void arena_free(struct arena *arena) {
    graph_allocation_destroy(arena->allocation);
    for (struct tenant *tenant = arena->newest, *older; tenant; tenant = older) {
        older = tenant->older;
        heap_free((void *)tenant->params.accessDescs);
        heap_free(tenant);
    }
    ARRAY_FREE(arena->pieces);
    heap_free(arena);
}

grtError_t arena_create(struct device *device, size_t size, struct arena **arena) {
    struct arena *made = NEW(struct arena);
    if (!made) return FAIL_NO_MEMORY();
    ref_init(&made->refs);
    made->ledger = ledger_open(device);
    grtError_t error = made->ledger && ARRAY_PUSH(made->pieces, (struct piece){.size = size})
                           ? graph_allocation_create(device, size, (struct allocation_owner){.arena = made},
                                                     &made->allocation)
                           : FAIL_NO_MEMORY();
    if (error != grtSuccess) {
        arena_free(made);
        return error;
    }
    arenas_lock();
    ledger_count(made->ledger, grtGraphMemAttrReservedMemCurrent, size, true);
    arenas_unlock();
    *arena = made;
    return grtSuccess;
}

/* The count drops under the lock, so that a look-up by pointer never revives an arena. */
void arena_release(struct arena *arena) {
    arenas_lock();
    bool last = ref_drop(&arena->refs);
    if (last) ledger_count(arena->ledger, grtGraphMemAttrReservedMemCurrent, arena->allocation->size, false);
    arenas_unlock();
    if (last) arena_free(arena);
}

static struct arena *arena_at(struct location pointer) {
    struct arena *arena = owner_of(pointer.allocation).arena;
    return arena && arena->refs > 0 ? arena : NULL;
}

struct tenant *tenant_find(const void *pointer) {
    struct location location = memory_locate(pointer);
    struct tenant *found = NULL;
    arenas_lock();
    struct arena *arena = arena_at(location);
    for (size_t i = 0; arena && !found && i < arena->pieces.count; i++) {
        struct tenant *tenant = arena->pieces.at[i].tenant;
        if (tenant && tenant->params.dptr == pointer) found = tenant;
    }
    if (found) ref_take(&arena->refs);
    arenas_unlock();
    allocation_release(location.allocation);
    return found;
}

void tenant_set_live(struct tenant *tenant, bool live) {
    struct arena *arena = tenant->arena;
    if (tenant->live == live) return;
    tenant->live = live;
    ledger_count(arena->ledger, grtGraphMemAttrUsedMemCurrent, tenant->params.bytesize, live);
    if (live) {
        if (!arena->live) DL_APPEND(arena->ledger->with_live, arena);
        DL_APPEND(arena->live, tenant);
        ref_take(&arena->refs);
    } else {
        DL_DELETE(arena->live, tenant);
        if (!arena->live) DL_DELETE(arena->ledger->with_live, arena);
        ref_drop(&arena->refs);
    }
}

void arena_count_in_use(const struct arena *arena, bool in_use) {
    ledger_count(arena->ledger, grtGraphMemAttrUsedMemCurrent, arena->allocation->size, in_use);
}

/* Keeps an arena until the work before a free is done. */
struct pending_free {
    struct retiree retiree;
    struct arena *arena;
};

static void finish_free(struct retiree *retiree) {
    struct pending_free *pending = CONTAINER_OF(retiree, struct pending_free, retiree);
    arena_release(pending->arena);
    heap_free(pending);
}

grtError_t graph_memory_free(struct location pointer, struct stream_point after) {
    struct pending_free *pending = NEW(struct pending_free);
    if (!pending) return FAIL_NO_MEMORY();
    struct tenant *tenant = NULL;
    arenas_lock();
    pending->arena = arena_at(pointer);
    if (pending->arena) DL_SEARCH_SCALAR(pending->arena->live, tenant, params.dptr, pointer.address);
    if (tenant) {
        ref_take(&pending->arena->refs);
        tenant_set_live(tenant, false);
    }
    arenas_unlock();
    if (!tenant) {
        heap_free(pending);
        return FAIL(grtErrorInvalidValue, "%p belongs to a graph, and no launch has left it allocated",
                    (void *)pointer.address);
    }
    stream_retire(after, &pending->retiree, finish_free);
    return grtSuccess;
}

void graph_memory_free_all(const struct device *device) {
    for (;;) {
        arenas_lock();
        const struct ledger *ledger = ledger_find(device);
        struct arena *arena = ledger ? ledger->with_live : NULL;
        if (arena) {
            ref_take(&arena->refs);
            tenant_set_live(arena->live, false);
        }
        arenas_unlock();
        if (!arena) return;
        arena_release(arena);
    }
}
