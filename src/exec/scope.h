/* One plan of an executable, the outermost, a conditional body's or an unrolled one, with the ways to run it:
 * as it is, and fused once the optimiser has delivered. It follows updates, and settles on the quickest way.
 *
 * Queued conditionals and repeated launches hold references to scopes, and run them later, from a stream's
 * host thread. So a scope is used under its lock, and one that is shared is never updated: the executable
 * takes a copy. */
#ifndef GRT_EXEC_SCOPE_H
#define GRT_EXEC_SCOPE_H

#include "exec/attempt.h"
#include "exec/pacing.h"
#include "exec/trial.h"

struct scope_summary {
    const struct backend *backend;
    size_t dispatches, segments;
    grtGraphCheck check;
    bool is_settled;
    char reason[REASON_BYTES];
};

struct scope {
    refcount refs;
    struct lock lock;
    struct settings settings;
    struct device *home;
    struct plan *plan;
    struct op *loop;   /* the while node whose body this is, or NULL */
    bool is_on_device; /* no step needs the host */
    bool was_updated;
    bool has_conditionals;
    atomic_bool was_choosing; /* at the last refresh; for the scope around this one */
    struct route plain;
    struct way way;          /* that launches take, unless they are checked or timed; owns its fused plan */
    atomic_uint queued_runs; /* that wait for a host thread */

    /* For choice.c. */
    struct fused *candidates; /* the first is being checked, or timed against `way` */
    struct trial trial;
    unsigned trial_delay; /* launches that it has let pass, for its bodies to settle */
    bool backend_was_timed;
    bool had_mismatch, fusion_lost;
    bool *pinned;              /* by step, or NULL: the optimiser must leave these alone */
    struct scope *prev, *next; /* among all scopes */

    /* Private. */
    ARRAY(uint32_t) changed; /* steps that the fused plans have not heard of */
    bool all_changed, kernels_changed;
    struct attempt *attempt; /* under way in the background */
    bool wants_attempt;
    struct pacing pacing;
    uint32_t fused_steps,
        fewest_steps;             /* of the optimiser's favourite plan: the latest, and the best so far */
    struct scope_summary summary; /* the latest; only the executable's own calls touch it */
};

/* Takes over the plan, also on failure. `loop` may be NULL. */
grtError_t scope_create(struct plan *plan, struct op *loop, struct device *home, struct settings settings,
                        struct scope **scope);
/* The same for a plan that carries on the work of `origin`, and so has its right to compile. */
grtError_t scope_derive(struct scope *origin, struct plan *plan, struct scope **scope);
/* Launches may still be queued. Accepts NULL. */
void scope_release(struct scope *scope);
/* Replaces a shared scope by a copy that can be updated. */
grtError_t scope_make_private(struct scope **scope);

/* These two are for a private scope, and cannot fail. */
void scope_replace_step(struct scope *scope, uint32_t index, struct step step);
void scope_replace_loop(struct scope *scope, struct op *loop);

/* Does not wait for a scope that is running: it then repeats its last answer. */
const struct scope_summary *scope_summarize(struct scope *scope);
/* Returns once the optimiser has had its say on the steps as they are now. */
void scope_await_fusion(struct scope *scope);

struct scope_outlook {
    size_t steps;        /* of the next launch, unless that is checked or timed */
    bool awaits_plan;    /* the optimiser has yet to deliver the first */
    bool awaits_verdict; /* of launches that are queued */
};

/* Takes the lock, and refreshes the scope. */
struct scope_outlook scope_outlook(struct scope *scope);

/* The rest need the lock. */

/* Takes in updates, finished compiles, checks and timings. */
void scope_refresh(struct scope *scope);

static inline struct way plain_way(const struct scope *scope) {
    return (struct way){NULL, scope->plain.backend};
}

static inline struct way fused_way(struct fused *fused) {
    return (struct way){fused, fused->route.backend};
}

/* The way that the executable describes: a fused plan counts before it has been checked and timed. */
static inline struct way scope_expected_way(const struct scope *scope) {
    return !scope->way.fused && scope->candidates ? fused_way(scope->candidates) : scope->way;
}

static inline struct route *scope_route(struct scope *scope, struct way way) {
    return way.fused ? &way.fused->route : &scope->plain;
}

/* Whether one launch of the way is the whole while loop. */
static inline bool way_loops_on_device(struct way way) {
    return way.fused && fusion_loops_on_device(way.fused->fusion);
}

static inline bool scope_can_be_timed(const struct scope *scope) {
    const struct device *device = scope->plain.schedule.device;
    return device && !device->quirks[QUIRK_SIMULATED_TIME];
}

/* Whether launches are being checked or timed. */
static inline bool scope_is_choosing(const struct scope *scope) {
    return scope->candidates || trial_is_open(&scope->trial);
}

/* The steps of the original plan that a step of the way's plan stands for. *pass is NULL unless they were
 * fused.
 */
const uint32_t *way_members(struct way way, const uint32_t *step, size_t *count, const char **pass);

#endif
