/* Repeated launches run an unrolled plan: the graph many times in a row, in a scope of its own, so that the
 * optimiser fuses across the repeats. One launch of that plan is a round. A few rounds are submitted at once.
 * More are left to a feeder. */
#include "exec/repeat.h"

#include "exec/feeder.h"
#include "exec/launch.h"
#include "exec/unroll.h"

enum {
    UNROLLED_STEPS = 1024,
    REMOTE_UNROLLED_STEPS = 128, /* there each recorded kernel costs a round trip, and few can exist */
    DIRECT_DISPATCHES = 256,     /* that a call may submit itself */
};

/* Whether a second launch does more than the first has done. */
static bool has_work(const struct plan *plan) {
    for (const struct step *step = plan->steps; step < plan->steps + plan->count; step++)
        if (!step->disabled && !op_does_nothing(step->op) && !op_is_event(step->op)) return true;
    return false;
}

/* A divisor of `times` if there is a large one, since what is left over is not fused across. */
static size_t choose_factor(const struct exec *exec, size_t times) {
    const struct scope *scope = exec->scopes[0];
    if (!scope->settings.fusion || scope->plain.schedule.spans_devices || !scope->is_on_device) return 1;
    bool is_remote = scope->plain.schedule.device->quirks[QUIRK_RECORD_NEEDS_LAUNCH];
    size_t steps = is_remote ? REMOTE_UNROLLED_STEPS : UNROLLED_STEPS;
    size_t most = scope->plan->count < steps ? steps / scope->plan->count : 1;
    if (times <= most) return times;
    for (size_t factor = most; factor > most / 2; factor--)
        if (times % factor == 0) return factor;
    return most;
}

/* A new plan starts unfused, so counts that vary do not get one each. */
static bool needs_new_plan(const struct exec *exec, size_t factor, size_t times) {
    if (!exec->unrolled.scope || factor / 4 >= exec->unrolled.factor) return true;
    return times == exec->unrolled.last_times && times % exec->unrolled.factor > times / 8;
}

static grtError_t prepare_unrolled(struct exec *exec, size_t times) {
    struct scope *once = exec->scopes[0], *scope;
    struct plan *plan;
    size_t factor = choose_factor(exec, times);
    bool is_new = needs_new_plan(exec, factor, times);
    exec->unrolled.last_times = times;
    if (!is_new) return unrolled_follow(&exec->unrolled.scope, once->plan, exec->unrolled.factor);
    TRY(plan_unroll(once->plan, factor, &plan));
    TRY(scope_derive(once, plan, &scope));
    scope_release(exec->unrolled.scope);
    exec->unrolled.scope = scope;
    exec->unrolled.factor = factor;
    return grtSuccess;
}

static bool are_few(struct scope *scope, size_t rounds) {
    return rounds == 1 || rounds <= DIRECT_DISPATCHES / scope_outlook(scope).steps;
}

static grtError_t launch_rounds(struct exec *exec, struct stream *stream, size_t rounds) {
    struct scope *scope = exec->unrolled.scope;
    /* Rounds that passed queued ones would have to run unfused. */
    if (scope->queued_runs || !scope->is_on_device || !are_few(scope, rounds))
        return feeder_queue(exec, stream, scope, rounds, NULL);
    for (; rounds; rounds--)
        TRY(launch_refreshed(&(struct launch){.exec = exec, .stream = stream}, scope));
    return stream_flush(stream);
}

static grtError_t launch_each(struct exec *exec, struct stream *stream, size_t times) {
    for (; times; times--)
        TRY(exec_launch(exec, stream));
    return grtSuccess;
}

grtError_t exec_launch_repeated(struct exec *exec, struct stream *stream, size_t times) {
    struct scope *once = exec->scopes[0];
    if (times <= 2 || !has_work(once->plan)) return launch_each(exec, stream, times < 2 ? times : 2);
    if (choose_factor(exec, times) == 1 && are_few(once, times)) return launch_each(exec, stream, times);

    /* Events, graph memory and the host's memory are accounted for as a launch is submitted. So where there
     * are any, the first and the last launch are ordinary ones. */
    size_t ends = !once->is_on_device || lease_tracks_launches(exec->leases->lease);
    times -= 2 * ends;
    TRY(exec_check_memory(exec));
    TRY(prepare_unrolled(exec, times));
    TRY(launch_each(exec, stream, ends));
    if (times >= exec->unrolled.factor)
        TRY(exec_submit(exec, stream, launch_rounds, times / exec->unrolled.factor));
    return launch_each(exec, stream, times % exec->unrolled.factor + ends);
}

grtError_t exec_run_repeated(struct exec *exec, struct device *device, size_t times) {
    if (!has_work(exec->scopes[0]->plan)) return grtSuccess;
    TRY(exec_check_memory(exec));
    TRY(prepare_unrolled(exec, times));
    TRY(feeder_run(exec, device, exec->unrolled.scope, times / exec->unrolled.factor));
    /* Only a plan without events has a factor above 1. */
    return feeder_run(exec, device, exec->scopes[0], times % exec->unrolled.factor);
}
