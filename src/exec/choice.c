#include "exec/choice.h"

#include "base/exit.h"

#include <utlist.h>

/* Outside the lock order: under it, a scope's lock is only tried. */
static pthread_mutex_t scopes_lock = PTHREAD_MUTEX_INITIALIZER;
static struct scope *scopes;

static bool is_timing_candidate(const struct scope *scope) {
    return scope->trial.favourite.fused != scope->trial.other.fused;
}

static struct digest_value key_of_contest(const struct scope *scope) {
    const struct fused *holder = scope->way.fused;
    return timing_key(&scope->candidates->keys, holder ? &holder->keys : NULL, scope->way.backend->name);
}

static void log_timing(const struct scope *scope, struct way winner) {
    if (scope->settings.log >= LOG_DEBUG)
        log_line("timed on real launches: the %s plan on the %s back end is kept",
                 winner.fused ? "fused" : "unfused", winner.backend->name);
}

/* Notes and remembers verdicts, but frees nothing that launches use. */
static void collect(struct scope *scope) {
    struct fused *candidate = scope->candidates;
    if (candidate) check_collect(scope, candidate);
    enum trial_outcome outcome =
        trial_is_open(&scope->trial) ? trial_outcome(&scope->trial) : TRIAL_UNDECIDED;
    if (outcome == TRIAL_UNDECIDED) return;
    /* The bodies may take most of the time, and then a narrow difference is theirs. */
    if (outcome == TRIAL_OTHER && scope->has_conditionals) outcome = TRIAL_FAVOURITE;
    bool favourite_won = outcome == TRIAL_FAVOURITE || outcome == TRIAL_FAILED;
    struct way winner = favourite_won ? scope->trial.favourite : scope->trial.other;
    if (candidate && is_timing_candidate(scope)) {
        candidate->timing = favourite_won ? TIMING_WON : TIMING_LOST;
        if (candidate->keys.are_known && outcome != TRIAL_FAILED)
            verdict_keep_timing(key_of_contest(scope), candidate->timing);
    } else {
        scope->way = winner;
        scope->backend_was_timed = true;
    }
    log_timing(scope, winner);
    trial_close(&scope->trial);
}

/* A loop that never waits gets its verdict only when it is over. The next process should still know. */
static void collect_at_exit(void) {
    pthread_mutex_lock(&scopes_lock);
    for (struct scope *scope = scopes; scope; scope = scope->next) {
        if (!lock_try(&scope->lock)) continue;
        if (scope->candidates && !scope->plain.schedule.device->quirks[QUIRK_NO_CALLS_AT_EXIT])
            collect(scope);
        lock_release(&scope->lock);
    }
    pthread_mutex_unlock(&scopes_lock);
}

static void time_backends(struct scope *scope) {
    if (scope->settings.backend == CHOOSE_FASTEST && scope->way.backend != &eager_backend &&
        !scope->backend_was_timed && !scope_is_choosing(scope) && scope_can_be_timed(scope))
        trial_open(&scope->trial, scope->way, (struct way){scope->way.fused, &eager_backend});
}

static void take_way(struct scope *scope, struct way way) {
    trial_close(&scope->trial);
    fused_release(scope->way.fused);
    scope->way = way;
    scope->backend_was_timed = false;
}

void choice_open(struct scope *scope) {
    scope->way = plain_way(scope);
    time_backends(scope);
    pthread_mutex_lock(&scopes_lock);
    DL_APPEND(scopes, scope);
    pthread_mutex_unlock(&scopes_lock);
}

void choice_close(struct scope *scope) {
    pthread_mutex_lock(&scopes_lock);
    bool was_opened = scope->prev != NULL;
    if (was_opened) DL_DELETE(scopes, scope);
    pthread_mutex_unlock(&scopes_lock);
    if (!was_opened) return;
    collect(scope);
    choice_drop_candidates(scope);
    take_way(scope, plain_way(scope));
}

void choice_add_candidate(struct scope *scope, struct fused *fused) {
    static atomic_flag guards_exit = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&guards_exit)) exit_guard(EXIT_VERDICTS, collect_at_exit);
    if (!scope->candidates) trial_close(&scope->trial);
    LL_APPEND(scope->candidates, fused);
}

static struct fused *take_candidate(struct scope *scope) {
    struct fused *candidate = scope->candidates;
    scope->candidates = candidate->next;
    trial_close(&scope->trial);
    return candidate;
}

void choice_drop_candidates(struct scope *scope) {
    while (scope->candidates)
        fused_release(take_candidate(scope));
}

void choice_return_to_plain(struct scope *scope) {
    choice_drop_candidates(scope);
    if (scope->way.fused) take_way(scope, plain_way(scope));
    time_backends(scope);
}

/* Opens a trial where the answer is not known. */
static enum timing_verdict judge_speed(struct scope *scope, struct fused *candidate) {
    if (candidate->timing != TIMING_UNKNOWN || trial_is_open(&scope->trial)) return candidate->timing;
    if (!candidate->variant && fusion_surely_pays(candidate->fusion)) return TIMING_WON;
    if (!scope_can_be_timed(scope)) return candidate->variant ? TIMING_LOST : TIMING_WON;
    enum timing_verdict known =
        candidate->keys.are_known ? verdict_find_timing(key_of_contest(scope)) : TIMING_UNKNOWN;
    if (known == TIMING_UNKNOWN) trial_open(&scope->trial, fused_way(candidate), scope->way);
    if (known == TIMING_LOST && scope->settings.log >= LOG_DEBUG)
        log_line("an earlier run timed this fused plan as the slower one");
    return known;
}

static void pin_suspects(struct scope *scope, const struct check_result *result) {
    scope->had_mismatch |= result->verdict == CHECK_MISMATCH;
    if (result->verdict == CHECK_VOID) return;
    if (!scope->pinned) scope->pinned = NEW_ARRAY(bool, scope->plan->count);
    bool pinned_more = false;
    for (size_t i = 0; scope->pinned && i < result->suspects.count; i++) {
        pinned_more |= !scope->pinned[result->suspects.at[i]];
        scope->pinned[result->suspects.at[i]] = true;
    }
    /* Another attempt would only give the same plan. */
    scope->fusion_lost |= !pinned_more;
}

bool choice_advance(struct scope *scope) {
    bool is_sound = true;
    collect(scope);
    while (scope->candidates) {
        struct check *check = &scope->candidates->check;
        if (check_has_failed(check)) {
            /* A rival that cannot be judged says nothing against the plan that has passed. */
            is_sound = scope->candidates->variant > 0 && check->result.verdict != CHECK_MISMATCH;
            if (is_sound) {
                fused_release(take_candidate(scope));
                continue;
            }
            pin_suspects(scope, &check->result);
            choice_return_to_plain(scope);
            break;
        }
        bool is_checked = check->result.verdict != CHECK_PENDING && !check->repeats;
        if (!is_checked && scope->candidates->timing != TIMING_LOST) break;
        enum timing_verdict timing = judge_speed(scope, scope->candidates);
        if (timing == TIMING_UNKNOWN) break;
        struct fused *candidate = take_candidate(scope);
        if (timing == TIMING_WON)
            take_way(scope, fused_way(candidate));
        else
            fused_release(candidate);
        scope->fusion_lost = !scope->way.fused;
    }
    time_backends(scope);
    return is_sound;
}

grtGraphCheck choice_check_status(const struct scope *scope) {
    const struct fused *fused = scope_expected_way(scope).fused;
    if (scope->had_mismatch) return grtGraphCheckMismatch;
    if (!fused) return grtGraphCheckNone;
    if (fused->check.result.verdict == CHECK_PASSED) return grtGraphCheckPassed;
    return fused->check.result.verdict == CHECK_SKIPPED ? grtGraphCheckSkipped : grtGraphCheckPending;
}
