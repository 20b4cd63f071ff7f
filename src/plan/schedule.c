#include "plan/schedule.h"

/* Time is cut into phases that go round the kinds of step: host steps, then each device's work. A step takes
 * the first phase of its kind that is not before any of its predecessors. Each kind has two phases in a row,
 * and host steps that can block take the second, so that an event record does not wait for those beside it.
 */
struct sorting {
    ARRAY(struct device *) devices;
    uint32_t *phase; /* of each step, and later its stage */
    uint32_t last_phase;
};

static uint32_t device_index(const struct sorting *sorting, const struct device *device) {
    uint32_t index = 0;
    while (index < sorting->devices.count && sorting->devices.at[index] != device)
        index++;
    return index;
}

static bool note_device(struct sorting *sorting, struct device *device) {
    return !device || device_index(sorting, device) < sorting->devices.count ||
           ARRAY_PUSH(sorting->devices, device);
}

static grtError_t find_devices(const struct plan *plan, struct sorting *sorting) {
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct op *op = plan->steps[i].op;
        op_prefetch(plan_op_ahead(plan, i));
        bool between_devices = op->kind == OP_COPY && op->copy.direction == grtMemcpyDeviceToDevice;
        if (op_does_nothing(op)) continue;
        if (!note_device(sorting, op->device) ||
            (between_devices && !note_device(sorting, op->copy.from.first.allocation->device)))
            return FAIL_NO_MEMORY();
    }
    return grtSuccess;
}

static grtError_t assign_phases(const struct plan *plan, struct sorting *sorting) {
    uint32_t kinds = (uint32_t)sorting->devices.count + 1;
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct op *op = plan->steps[i].op;
        op_prefetch(plan_op_ahead(plan, i));
        size_t count;
        const uint32_t *preds = plan_preds(plan, i, &count);
        uint32_t phase = 0;
        for (size_t j = 0; j < count; j++)
            if (sorting->phase[preds[j]] > phase) phase = sorting->phase[preds[j]];
        REQUIRE(phase < UINT32_MAX / 2, "the graph moves between devices too many times");
        if (!op_does_nothing(op)) {
            uint32_t kind = op_is_device_work(op) ? device_index(sorting, op->device) + 1 : 0;
            uint32_t turns = (kind + kinds - phase / 2 % kinds) % kinds;
            if (turns) phase = 2 * (phase / 2 + turns);
            if (kind == 0 && op->kind != OP_EVENT_RECORD) phase |= 1;
        }
        sorting->phase[i] = phase;
        if (phase > sorting->last_phase) sorting->last_phase = phase;
    }
    return grtSuccess;
}

/* A counting sort, which keeps the topological order within a phase. */
static grtError_t sort_by_phase(const struct plan *plan, const struct sorting *sorting, uint32_t *order) {
    uint32_t *next = NEW_ARRAY(uint32_t, (size_t)sorting->last_phase + 2);
    if (!next) return FAIL_NO_MEMORY();
    for (uint32_t i = 0; i < plan->count; i++)
        next[sorting->phase[i] + 1]++;
    for (uint32_t phase = 0; phase < sorting->last_phase; phase++)
        next[phase + 1] += next[phase];
    for (uint32_t i = 0; i < plan->count; i++)
        order[next[sorting->phase[i]]++] = i;
    heap_free(next);
    return grtSuccess;
}

static grtError_t cut_stages(const struct plan *plan, struct schedule *schedule, uint32_t *stage_of) {
    for (uint32_t i = 0; i < plan->count; i++) {
        const struct op *op = plan->steps[schedule->order[i]].op;
        op_prefetch(plan_op_ahead(plan, schedule->order[i]));
        struct stage own = {.is_segment = op_is_device_work(op),
                            .device = op_does_nothing(op) ? NULL : op->device,
                            .first = i};
        const struct stage *last = i ? &schedule->stages.at[schedule->stages.count - 1] : NULL;
        bool joins = last && (op_does_nothing(op) ||
                              (last->is_segment == own.is_segment && last->device == own.device));
        if (!joins && !ARRAY_PUSH(schedule->stages, own)) return FAIL_NO_MEMORY();
        schedule->stages.at[schedule->stages.count - 1].count++;
        stage_of[schedule->order[i]] = (uint32_t)schedule->stages.count - 1;
    }
    return grtSuccess;
}

/* Stages of one device run in order, so the latest of them stands for all. */
static bool add_wait(struct schedule *schedule, struct stage *stage, uint32_t other) {
    const struct device *device = schedule->stages.at[other].device;
    if (device == stage->device) return true;
    for (uint32_t i = 0; i < stage->wait_count; i++) {
        uint32_t *wait = &schedule->waits.at[stage->first_wait + i];
        if (schedule->stages.at[*wait].device != device) continue;
        if (other > *wait) *wait = other;
        return true;
    }
    stage->wait_count++;
    return ARRAY_PUSH(schedule->waits, other);
}

static grtError_t find_waits(const struct plan *plan, struct schedule *schedule, const uint32_t *stage_of) {
    for (struct stage *stage = schedule->stages.at; stage < schedule->stages.at + schedule->stages.count;
         stage++) {
        stage->first_wait = (uint32_t)schedule->waits.count;
        for (uint32_t i = stage->first; i < stage->first + stage->count; i++) {
            size_t count;
            const uint32_t *preds = plan_preds(plan, schedule->order[i], &count);
            for (size_t j = 0; j < count; j++)
                if (!add_wait(schedule, stage, stage_of[preds[j]])) return FAIL_NO_MEMORY();
        }
    }
    return grtSuccess;
}

static grtError_t build(const struct plan *plan, struct sorting *sorting, struct schedule *schedule) {
    if (!sorting->phase || !schedule->order) return FAIL_NO_MEMORY();
    TRY(find_devices(plan, sorting));
    schedule->device = sorting->devices.count ? sorting->devices.at[0] : NULL;
    schedule->spans_devices = sorting->devices.count > 1;
    TRY(assign_phases(plan, sorting));
    TRY(sort_by_phase(plan, sorting, schedule->order));
    TRY(cut_stages(plan, schedule, sorting->phase));
    return schedule->spans_devices ? find_waits(plan, schedule, sorting->phase) : grtSuccess;
}

grtError_t schedule_build(const struct plan *plan, struct schedule *schedule) {
    struct sorting sorting = {.phase = NEW_ARRAY(uint32_t, plan->count)};
    *schedule = (struct schedule){.order = NEW_ARRAY(uint32_t, plan->count)};
    grtError_t error = build(plan, &sorting, schedule);
    ARRAY_FREE(sorting.devices);
    heap_free(sorting.phase);
    if (error != grtSuccess) schedule_free(schedule);
    return error;
}

void schedule_free(struct schedule *schedule) {
    heap_free(schedule->order);
    ARRAY_FREE(schedule->stages);
    ARRAY_FREE(schedule->waits);
    *schedule = (struct schedule){0};
}
