#include "mlir/memory.h"

#include "base/hash_table.h"

#include <pthread.h>
#include <stdatomic.h>

enum { REUSE_SEARCH = 64 };

struct piece {
    void *pointer;
    size_t bytes;
    int device;
    bool is_shared;
    uint64_t born_in; /* a keep's number, or 0 */
    UT_hash_handle hh;
};

/* What one capture has freed. */
struct keep {
    struct keep *next;
    uint64_t number;
    ARRAY(struct piece) pieces;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct piece *live; /* those that mgpuMemFree must know more about than their address */
static struct keep *_Atomic unowned;
static _Thread_local struct keep *keeping;

/* Takes the pointer's entry, if it has one. */
static struct piece forget(void *pointer) {
    struct piece *entry, piece = {.pointer = pointer};
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(live, &pointer, entry);
    if (entry) HASH_DEL(live, entry);
    pthread_mutex_unlock(&lock);
    if (entry) piece = *entry;
    heap_free(entry);
    return piece;
}

static void remember(struct piece piece) {
    /* The host may have given the last memory at this address to grtFree. */
    forget(piece.pointer);
    if (!piece.is_shared && !piece.born_in) return;
    struct piece *entry = heap_copy(&piece, 1, sizeof piece);
    must_have(entry);
    pthread_mutex_lock(&lock);
    HASH_ADD_PTR(live, pointer, entry);
    bool added = HASH_ADDED(entry);
    pthread_mutex_unlock(&lock);
    must_have(added);
}

static void free_piece(const struct piece *piece, grtStream_t stream) {
    must(piece->is_shared ? grtHostFree(piece->pointer) : grtFreeAsync(piece->pointer, stream));
}

/* The graph is one chain, so its temporaries can take turns. Memory from before the capture holds inputs, and
 * shared memory what the host wrote at the time, so those cannot. */
static void *reuse(const struct piece *wanted) {
    size_t count = keeping->pieces.count;
    for (size_t back = 1; back <= count && back <= REUSE_SEARCH; back++) {
        struct piece *piece = &keeping->pieces.at[count - back];
        if (piece->is_shared || piece->born_in != wanted->born_in || piece->bytes != wanted->bytes ||
            piece->device != wanted->device)
            continue;
        void *pointer = piece->pointer;
        *piece = keeping->pieces.at[--keeping->pieces.count];
        return pointer;
    }
    return NULL;
}

void *mgpuMemAlloc(uint64_t bytes, void *stream, uint8_t hostShared) {
    struct piece piece = {.bytes = bytes,
                          .device = device_of(stream),
                          .is_shared = hostShared,
                          .born_in = keeping ? keeping->number : 0};
    if (bytes == 0) return NULL;
    memory_collect();
    if (hostShared) {
        int before = switch_device(piece.device);
        must(grtHostMalloc(&piece.pointer, bytes, grtHostMallocMapped));
        switch_device(before);
    } else if (keeping) {
        piece.pointer = reuse(&piece);
    }
    if (!piece.pointer) must(grtMallocAsync(&piece.pointer, bytes, stream));
    remember(piece);
    return piece.pointer;
}

void mgpuMemFree(void *pointer, void *stream) {
    if (!pointer) return;
    struct piece piece = forget(pointer);
    if (keeping)
        must_have(ARRAY_PUSH(keeping->pieces, piece));
    else
        free_piece(&piece, stream);
}

void memory_begin_keeping(void) {
    static _Atomic uint64_t keeps;
    keeping = NEW(struct keep);
    must_have(keeping);
    keeping->number = ++keeps;
}

static void disown(void *data) {
    struct keep *keep = data;
    struct keep *first = unowned;
    do
        keep->next = first;
    while (!atomic_compare_exchange_weak(&unowned, &first, keep));
}

grtError_t memory_end_keeping(grtGraph_t graph) {
    struct keep *keep = keeping;
    grtUserObject_t object;
    keeping = NULL;
    bool wanted = graph && keep->pieces.count;
    grtError_t error =
        wanted ? grtUserObjectCreate(&object, keep, disown, 1, grtUserObjectNoDestructorSync) : grtSuccess;
    if (!wanted || error != grtSuccess) {
        disown(keep);
        return error;
    }
    error = grtGraphRetainUserObject(graph, object, 1, 0);
    grtUserObjectRelease(object, 1);
    return error;
}

void memory_collect(void) {
    if (!unowned) return;
    grtStream_t stream = mgpuStreamCreate();
    for (struct keep *keep = atomic_exchange(&unowned, NULL), *next; keep; keep = next) {
        next = keep->next;
        for (size_t i = 0; i < keep->pieces.count; i++)
            free_piece(&keep->pieces.at[i], stream);
        ARRAY_FREE(keep->pieces);
        heap_free(keep);
    }
    mgpuStreamDestroy(stream);
}
