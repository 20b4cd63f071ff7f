/* The entry of a batch: each work-group runs one task, and none waits for another. */

/* Where a pointwise job keeps values in registers, a lane holds GRT_DEPTH work-items. `skip` has a bit for
 * each that lies in the job's box. One that does not repeats one that does, and stores nothing. */
#define GRT_ELEMENT(slot, type)                                                                              \
    ((__global type *)grt_pointer(job->slots[slot].pointer, buffers))[                                       \
        xs[k] - job->low[0] + (size_t)(ys[k] - job->low[1]) * job->slots[slot].step_y +                      \
        (size_t)(zs[k] - job->low[2]) * job->slots[slot].step_z]
#define GRT_LOAD_SLOT(slot, type)                                                                            \
    type value##slot[GRT_DEPTH] = {0};                                                                       \
    uint dirty##slot = 0;                                                                                    \
    if (skip && job->preloads >> slot & 1) GRT_EACH_HELD value##slot[k] = GRT_ELEMENT(slot, type);
#define GRT_STORE_SLOT(slot, type)                                                                           \
    if (job->discards >> slot & 1) dirty##slot = 0;                                                          \
    GRT_EACH_HELD if ((dirty##slot & skip) >> k & 1) GRT_ELEMENT(slot, type) = value##slot[k];

GRT_ENTRY {
    GRT_PROLOGUE;
    GRT_DECLARE_RECORDS;
    const struct table_task task = ((__global const struct table_task *)table)[get_group_id(0)];
    const int is_serial = GRT_HAS_SERIAL && (!GRT_SPREADS || task.slice == MAX_ITEMS);
#if !GRT_ONE_THREAD
    if (task.count == 0) return;
    held = task.first;
    GRT_STAGE(staged, held - GRT_JOB_QUADS, GRT_JOB_QUADS + min(task.count, (uint)GRT_STAGED) * GRT_QUADS);
    GRT_SYNC;
#endif
    for (uint pass = 0; GRT_LOOPS || pass < 1; pass++) {
#if GRT_LOOPS
        /* Everyone reads the condition before anyone may change it. */
        const int goes_on = GRT_GOES_ON(pass);
        GRT_SYNC;
        if (!goes_on) break;
#endif
        /* A task goes on to later slices while there are any, so a grid may grow without a new table. */
        for (uint low = GRT_SPREADS ? task.part * task.slice : 0, most = 0;;) {
            uint skip = 0, has_edge = 1;
#if GRT_REWINDS
            buffers[0] = (__global uchar *)(size_t)(low - task.part * task.slice);
#endif
#if GRT_JOB_QUADS
            __local const struct table_job *job = (__local const struct table_job *)staged;
            uint xs[GRT_DEPTH], ys[GRT_DEPTH], zs[GRT_DEPTH], some_x = 0, some_y = 0, some_z = 0;
            has_edge = !job->size[0];
            most = job->items;
            GRT_EACH_HELD {
                const uint at = low + k * GRT_WIDTH + lane;
                GRT_UNFOLD_ITEM(at, job)
                xs[k] = x, ys[k] = y, zs[k] = z;
                if (x - job->low[0] < job->size[0] && y - job->low[1] < job->size[1] &&
                    z - job->low[2] < job->size[2]) {
                    skip |= 1u << k;
                    some_x = x, some_y = y, some_z = z;
                } else {
                    has_edge |= at < most;
                }
            }
            GRT_EACH_HELD if (!(skip >> k & 1)) xs[k] = some_x, ys[k] = some_y, zs[k] = some_z;
            GRT_EACH_SLOT(GRT_LOAD_SLOT)
#endif
            for (uint done = 0; done < task.count; done += GRT_STAGED) {
                const uint quads = min(task.count - done, (uint)GRT_STAGED) * GRT_QUADS;
                GRT_FETCH_RECORDS(task.first + done * GRT_QUADS, quads);
#if GRT_JOB_QUADS
                if (skip) {
#pragma unroll 1
                    for (uint next = 0; next < quads; next += GRT_QUADS) {
                        GRT_TABLE const grt_launch *record = (GRT_TABLE const grt_launch *)(records + next);
                        switch (record->special_form) { GRT_SPECIAL_CASES }
                    }
                }
#endif
                if (!has_edge) continue;
#pragma unroll 1
                for (uint next = 0; next < quads; next += GRT_QUADS) {
                    GRT_TABLE const grt_launch *record = (GRT_TABLE const grt_launch *)(records + next);
                    const uint end = GRT_SPREADS ? min(record->items, low + task.slice) : record->items;
                    most = max(most, record->items);
#if GRT_ONE_THREAD && GRT_SEQUENCES
                    skip = record->special_form != NO_FORM;
                    switch (record->special_form) { GRT_SPECIAL_CASES }
#endif
                    GRT_RUN_RECORD
                    if (is_serial) GRT_SYNC;
                }
            }
#if GRT_JOB_QUADS
            GRT_EACH_SLOT(GRT_STORE_SLOT)
#endif
            low += task.parts * task.slice;
            if (!GRT_SPREADS || low >= most) break;
        }
    }
}
