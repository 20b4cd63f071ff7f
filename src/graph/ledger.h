/* Each device's account of graph memory. Any thread may call. */
#ifndef GRT_GRAPH_LEDGER_H
#define GRT_GRAPH_LEDGER_H

#include "runtime/device.h"

#include <graphrt/graph_types.h>

enum { FIGURE_COUNT = grtGraphMemAttrReservedMemHigh + 1 };

/* Lasts as long as its device. */
struct ledger {
    const struct device *device;
    uint64_t figures[FIGURE_COUNT]; /* each current one is followed by its high-water mark */
    struct arena *with_live;        /* the arenas that have live tenants */
    struct ledger *next;
};

/* Guards the ledgers, the arenas in them, and the `owner` of every ALLOCATION_GRAPH allocation. */
void arenas_lock(void);
void arenas_unlock(void);

/* NULL when memory runs out. */
struct ledger *ledger_open(const struct device *device);
/* These two need the lock. A device that has had no arena has no ledger. */
struct ledger *ledger_find(const struct device *device);
void ledger_count(struct ledger *ledger, grtGraphMemAttributeType figure, size_t bytes, bool more);

uint64_t graph_memory_figure(const struct device *device, grtGraphMemAttributeType figure);
void graph_memory_reset_high(const struct device *device, grtGraphMemAttributeType figure);

#endif
