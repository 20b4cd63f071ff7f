/* A batch: the jobs of one wave, each cut into tasks, with a work-group for each task. */
#include "fusion/plan/cost.h"
#include "fusion/run/dispatch.h"

enum {
    PARTS_PER_UNIT = 32,
    CACHED_ITEMS = 2048, /* whose elements stay in a CPU's first cache through a pointwise job */
    REPEATED_SOURCE_BYTES = 16 << 10,
    DEEP_LANE = 4,
    DEEP_SLOTS = 6,
    DEEP_SOURCE_BYTES = 64 << 10,
};

static const float task_time = 50000; /* nanoseconds of work that are worth a task on a CPU */

static void choose_group(struct dispatch *dispatch, const struct resources *resources) {
    struct program_shape *shape = &dispatch->shape;
    uint32_t serial_items = 0, longest = 0;
    for (const struct job *job = dispatch->jobs.at; job < dispatch->jobs.at + dispatch->jobs.count; job++) {
        *(job->kind == JOB_SERIAL ? &shape->has_serial : &shape->has_spread) = true;
        if (job->kind == JOB_SERIAL && job_most_items(dispatch, job) > serial_items)
            serial_items = job_most_items(dispatch, job);
        if (job->count > longest) longest = job->count;
    }
    shape_choose_group(dispatch, resources, serial_items, longest);
    /* A CPU gains nothing from a program of its own for these, and drivers take long to build one. */
    shape->has_serial |= shape->one_thread;
    shape->has_spread |= shape->one_thread;
    if (!shape->has_spread) shape_spend_registers(dispatch);
}

static void choose_gpu_registers(struct dispatch *dispatch) {
    struct program_shape *shape = &dispatch->shape;
    size_t items = 0, source_bytes = 0;
    for (const struct job *job = dispatch->jobs.at; job < dispatch->jobs.at + dispatch->jobs.count; job++) {
        slots_arrange(dispatch, job, true, NULL);
        if (dispatch->special_forms[job->first] != NO_FORM &&
            job_most_items(dispatch, job) >= DEEP_LANE * shape->width)
            items += job_most_items(dispatch, job);
    }
    for (size_t i = 0; i < shape->cached_count; i++)
        source_bytes += shape->kernels[shape->cached[i].kernel]->section_bytes;
    /* Once the device is full, a lane that holds several work-items shares the cost of finding each node. */
    bool fills_device = items > (size_t)compute_units(dispatch->info) * 2 * GPU_GROUP;
    if (fills_device && source_bytes <= DEEP_SOURCE_BYTES && shape->slot_count <= DEEP_SLOTS)
        shape->depth = DEEP_LANE;
    if (source_bytes <= REPEATED_SOURCE_BYTES) sequences_find_repeat(dispatch);
}

/* A job that is over sooner than a launch would not repay the longer compile. */
static void choose_cpu_registers(struct dispatch *dispatch) {
    for (const struct job *job = dispatch->jobs.at; job < dispatch->jobs.at + dispatch->jobs.count; job++)
        if (!dispatch->shape.has_offsets && job_time(dispatch, job) > dispatch->info->launch_time)
            sequences_arrange(dispatch, job, true);
}

static uint32_t slice_on_cpu(const struct dispatch *dispatch, const struct job *job) {
    uint32_t units = compute_units(dispatch->info), most_tasks = PARTS_PER_UNIT * units;
    float time = job_time(dispatch, job);
    uint32_t tasks = time < task_time * (float)most_tasks ? (uint32_t)(time / task_time) + 1 : most_tasks;
    /* A job that has the device to itself keeps all threads equally busy. */
    if (dispatch->jobs.count == 1 && time > dispatch->info->launch_time)
        tasks = (uint32_t)round_up(tasks, units);
    uint32_t slice = job_slice(dispatch, job, tasks);
    return job->count > 1 && slice > CACHED_ITEMS ? CACHED_ITEMS : slice;
}

static struct table_task first_task(const struct dispatch *dispatch, const struct job *job) {
    const struct program_shape *shape = &dispatch->shape;
    uint32_t slice = job->kind == JOB_SERIAL ? MAX_ITEMS
                     : shape->one_thread     ? slice_on_cpu(dispatch, job)
                                             : shape->width * shape->depth;
    uint32_t parts = (job_most_items(dispatch, job) - 1) / slice + 1,
             most = PARTS_PER_UNIT * (compute_units(dispatch->info) + !shape->one_thread);
    if (parts > most) parts = most;
    if (parts > UINT16_MAX / 2) parts = UINT16_MAX / 2;
    return (struct table_task){
        .first = dispatch->places[job->first], .count = job->count, .parts = (uint16_t)parts, .slice = slice};
}

/* A CPU keeps values in memory, but a task can use its first slice of a temporary for all its later ones, so
 * that the rest never passes through the caches. That takes elements that lie in the order of the work-items.
 */
uint32_t batch_rewind_step(const struct dispatch *dispatch, const struct allocation *allocation) {
    const struct temporary *temporary = temporary_of(dispatch->temporaries, allocation);
    if (!temporary || dispatch->shape.buffers || dispatch->shape.has_offsets) return 0;
    const struct pattern *pattern = &temporary->pattern;
    return !pattern->width && pattern->origin >= allocation->identity && pattern->step[0] <= UINT8_MAX
               ? pattern->step[0]
               : 0;
}

bool batch_drops_temporary(const struct dispatch *dispatch, uint32_t member) {
    const struct op *op = dispatch->info->plan->steps[dispatch->steps[member]].op;
    for (size_t i = 0; i < op_location_count(op); i++) {
        const struct allocation *allocation = op_location(op, i).allocation;
        if (dispatch->shape.one_thread ? dispatch->shape.rewinds && batch_rewind_step(dispatch, allocation)
                                       : dispatch->special_forms[member] != NO_FORM &&
                                             temporary_of(dispatch->temporaries, allocation))
            return true;
    }
    return false;
}

static void choose_rewinding(struct dispatch *dispatch) {
    bool gains = false;
    dispatch->shape.rewinds = true;
    for (uint32_t member = 0; dispatch->temporaries->count && !gains && member < dispatch->count; member++)
        gains = batch_drops_temporary(dispatch, member);
    dispatch->shape.rewinds = gains;
}

static grtError_t prepare(struct dispatch *dispatch, const struct resources *resources) {
    choose_group(dispatch, resources);
    dispatch->shape.cached = NEW_ARRAY(struct cached_form, MAX_CACHED_FORMS);
    if (!dispatch->shape.cached || !ARRAY_RESERVE(dispatch->stale_jobs, dispatch->jobs.count))
        return FAIL_NO_MEMORY();
    if (dispatch->shape.one_thread) {
        choose_cpu_registers(dispatch);
        choose_rewinding(dispatch);
    } else {
        choose_gpu_registers(dispatch);
    }
    size_t tasks = 0;
    for (size_t i = 0; i < dispatch->jobs.count; i++)
        tasks += first_task(dispatch, &dispatch->jobs.at[i]).parts;
    TRY(dispatch_create_table(dispatch, tasks));
    for (size_t i = 0, place = 0; i < dispatch->jobs.count; i++)
        for (struct table_task task = first_task(dispatch, &dispatch->jobs.at[i]); task.part < task.parts;
             task.part++)
            dispatch_write(dispatch, place++, &task, sizeof task);
    return dispatch_add_launch(dispatch, 0, tasks);
}

static void note_update(struct dispatch *dispatch, uint32_t member, bool has_moved) {
    struct job *job = &dispatch->jobs.at[dispatch->job_of[member]];
    if (!has_moved || !dispatch->shape.cached_count || job->kind != JOB_POINTWISE || job->is_stale) return;
    job->is_stale = true;
    dispatch->stale_jobs.at[dispatch->stale_jobs.count++] = dispatch->job_of[member];
}

static void write_job(struct dispatch *dispatch, struct job *job) {
    job->is_stale = false;
    if (dispatch->shape.one_thread) {
        sequences_arrange(dispatch, job, false);
        return;
    }
    struct table_job head;
    slots_arrange(dispatch, job, false, &head);
    sequences_mark_repeats(dispatch, job);
    dispatch_write(dispatch, dispatch->places[job->first] - shape_job_quads(&dispatch->shape), &head,
                   offsetof(struct table_job, slots) + dispatch->shape.slot_count * sizeof *head.slots);
}

static bool write_header(struct dispatch *dispatch) {
    dispatch->stale_jobs.count = 0;
    for (size_t i = 0; dispatch->shape.cached_count && i < dispatch->jobs.count; i++)
        write_job(dispatch, &dispatch->jobs.at[i]);
    return true;
}

/* One member's move may change the forms of all in its job. */
static void settle(struct dispatch *dispatch) {
    while (dispatch->stale_jobs.count) {
        struct job *job = &dispatch->jobs.at[dispatch->stale_jobs.at[--dispatch->stale_jobs.count]];
        write_job(dispatch, job);
        for (uint32_t member = job->first; member < job->first + job->count; member++) {
            struct table_launch start;
            memcpy(&start, dispatch->table.bytes + (size_t)dispatch->places[member] * QUAD_BYTES, QUAD_BYTES);
            start.special_form =
                member_is_disabled(dispatch, member) ? NO_FORM : dispatch->special_forms[member];
            dispatch_write(dispatch, dispatch->places[member], &start, QUAD_BYTES);
        }
    }
}

const struct dispatch_kind batch_dispatch = {
    .prepare = prepare, .note_update = note_update, .write_header = write_header, .settle = settle};
