#include "spy.h"

#include <stdatomic.h>

enum { DISARMED = -1 };

static atomic_int armed_kind = DISARMED;
static atomic_long calls_to_spare;
static atomic_bool keeps_failing;
static const char *_Atomic victim;
static atomic_long held_blocks, held_references;

void fault_arm(enum fault_kind kind, long spared, bool persistent) {
    victim = NULL;
    calls_to_spare = spared;
    keeps_failing = persistent;
    armed_kind = (int)kind;
}

void fault_disarm(void) {
    armed_kind = DISARMED;
}

const char *fault_victim(void) {
    return victim;
}

bool fault_strikes(enum fault_kind kind, const char *call) {
    if (armed_kind != (int)kind) return false;
    long left = calls_to_spare--;
    if (left > 0 || (left < 0 && !keeps_failing)) return false;
    const char *none = NULL;
    atomic_compare_exchange_strong(&victim, &none, call);
    return true;
}

/* Relaxed, so that counting orders no threads and hides no race from TSan. */
void spy_hold(long blocks, long references) {
    atomic_fetch_add_explicit(&held_blocks, blocks, memory_order_relaxed);
    atomic_fetch_add_explicit(&held_references, references, memory_order_relaxed);
}

struct holdings spy_holdings(void) {
    return (struct holdings){held_blocks, held_references};
}
