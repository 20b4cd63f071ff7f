#include "graph/ledger.h"

#include <utlist.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ledger *ledgers;

void arenas_lock(void) {
    pthread_mutex_lock(&lock);
}

void arenas_unlock(void) {
    pthread_mutex_unlock(&lock);
}

struct ledger *ledger_find(const struct device *device) {
    struct ledger *ledger;
    LL_SEARCH_SCALAR(ledgers, ledger, device, device);
    return ledger;
}

struct ledger *ledger_open(const struct device *device) {
    arenas_lock();
    struct ledger *ledger = ledger_find(device);
    if (!ledger && (ledger = NEW(struct ledger))) {
        ledger->device = device;
        LL_PREPEND(ledgers, ledger);
    }
    arenas_unlock();
    return ledger;
}

void ledger_count(struct ledger *ledger, grtGraphMemAttributeType figure, size_t bytes, bool more) {
    uint64_t *current = &ledger->figures[figure], *high = current + 1;
    *current = more ? *current + bytes : *current - bytes;
    if (more && *current > *high) *high = *current;
}

uint64_t graph_memory_figure(const struct device *device, grtGraphMemAttributeType figure) {
    arenas_lock();
    const struct ledger *ledger = ledger_find(device);
    uint64_t bytes = ledger ? ledger->figures[figure] : 0;
    arenas_unlock();
    return bytes;
}

void graph_memory_reset_high(const struct device *device, grtGraphMemAttributeType figure) {
    arenas_lock();
    struct ledger *ledger = ledger_find(device);
    if (ledger) ledger->figures[figure] = 0;
    arenas_unlock();
}
