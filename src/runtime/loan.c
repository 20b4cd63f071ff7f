#include "runtime/loan.h"

#include "base/hash_table.h"
#include "base/numbers.h"

struct loan {
    uintptr_t key[2];
    refcount *refs;
    UT_hash_handle hh;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct loan *loans; /* a key occurs twice if two threads made a record at once, which is harmless */

grtError_t loan_begin(const struct device *device, const void *object, refcount *refs, struct loan **loan) {
    struct loan *made = NEW(struct loan);
    if (!made) return FAIL_NO_MEMORY();
    *made = (struct loan){.key = {(uintptr_t)device, (uintptr_t)object}, .refs = refs};
    pthread_mutex_lock(&lock);
    HASH_ADD_BYHASHVALUE(hh, loans, key, sizeof made->key, pointer_hash(object), made);
    bool added = HASH_ADDED(made);
    pthread_mutex_unlock(&lock);
    if (!added) {
        heap_free(made);
        return FAIL_NO_MEMORY();
    }
    *loan = made;
    return grtSuccess;
}

refcount *loan_find(const struct device *device, const void *object) {
    const uintptr_t key[2] = {(uintptr_t)device, (uintptr_t)object};
    struct loan *loan;
    pthread_mutex_lock(&lock);
    HASH_FIND_BYHASHVALUE(hh, loans, key, sizeof key, pointer_hash(object), loan);
    refcount *refs = loan && ref_take_if_live(loan->refs) ? loan->refs : NULL;
    pthread_mutex_unlock(&lock);
    return refs;
}

void loan_end(struct loan *loan) {
    if (!loan) return;
    pthread_mutex_lock(&lock);
    HASH_DEL(loans, loan);
    pthread_mutex_unlock(&lock);
    heap_free(loan);
}
