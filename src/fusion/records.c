/* Writes steps into their dispatch's table, at first and after updates. */
#include "fusion/dispatch.h"

bool dispatch_encode(struct dispatch *dispatch, struct location pointer, uint64_t *code) {
    *code = (uintptr_t)pointer.address;
    if (!pointer.allocation) return true;
    if (!dispatch->shape.buffers) return pointer.allocation->addressable;
    uint64_t place = buffer_set_add(&dispatch->buffers, pointer.allocation, dispatch->shape.buffers);
    *code = place << BUFFER_INDEX_SHIFT | location_buffer_offset(pointer);
    return place != 0;
}

static struct table_launch launch_of(const struct work *work, const struct ndrange *range) {
    struct table_launch launch = {.items = work->items,
                                  .width = (uint32_t)range->global[0],
                                  .height = (uint32_t)range->global[1],
                                  .depth = (uint32_t)range->global[2],
                                  .offset_x = (uint32_t)range->offset[0],
                                  .offset_y = (uint32_t)range->offset[1],
                                  .offset_z = (uint32_t)range->offset[2],
                                  .block_items = work->block_items,
                                  .dims = range->dims,
                                  .live_width = (uint32_t)work->footprint.live[0]};
    for (int axis = 0; axis < 3; axis++) {
        launch.block[axis] = range->local[axis] ? (uint32_t)range->local[axis] : 1;
        launch.low[axis] = work->footprint.interior.low[axis];
        launch.high[axis] = work->footprint.interior.high[axis];
    }
    return launch;
}

/* Finds how many groups of a collective kernel run side by side, and room for their __local arguments. */
static bool seat_teams(struct dispatch *dispatch, const struct kernel_call *call,
                       struct table_launch *launch) {
    const struct program_shape *shape = &dispatch->shape;
    uint32_t block = launch->block_items;
    size_t bytes = call_arena_bytes(call);
    launch->teams = shape->teams;
    if (shape->teams > 1 && shape->width / block < shape->teams) launch->teams = shape->width / block;
    while (launch->teams && launch->teams * bytes > dispatch->arena_budget)
        launch->teams--;
    launch->arena_bytes = (uint32_t)bytes;
    if (launch->teams * bytes > dispatch->arena_bytes) {
        dispatch->arena_bytes = launch->teams * bytes;
        dispatch->op_is_stale = true;
    }
    return launch->teams &&
           (shape->one_thread || (shape->teams > 1 ? block % WARP == 0 : block == shape->width));
}

static bool encode_arguments(struct dispatch *dispatch, const struct facts *facts,
                             const struct kernel_call *call, unsigned char *record) {
    uint32_t arena = 0;
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        const struct parameter *parameter = &call->function->parameters[i];
        unsigned char *to = record + facts->offsets[i];
        uint64_t code;
        if (parameter->kind == PARAMETER_VALUE) {
            memcpy(to, call_value(call, i), parameter->size);
        } else if (parameter->kind == PARAMETER_LOCAL) {
            memcpy(to, &arena, sizeof arena);
            arena += (uint32_t)local_aligned(call_local_bytes(call, i));
        } else {
            if (!dispatch_encode(dispatch, call_pointer(call, i), &code)) return false;
            memcpy(to, &code, sizeof code);
        }
    }
    return true;
}

static size_t record_place(const struct dispatch *dispatch, uint32_t member) {
    return dispatch->table.quad_count -
           (size_t)(dispatch->count - member) * (dispatch->shape.record_bytes / QUAD_BYTES);
}

static void write_quads(struct dispatch *dispatch, uint32_t member, const void *bytes, size_t quads) {
    if (table_write(&dispatch->table, record_place(dispatch, member), bytes, quads))
        dispatch->op_is_stale |= dispatch->table.takes_patches;
}

/* A disabled step keeps its record, without work-items. */
static bool write_record(struct dispatch *dispatch, uint32_t member) {
    uint32_t step = dispatch->steps[member];
    const struct work *work = &dispatch->survey->works[step];
    struct transfer_call room;
    const struct kernel_call *call = survey_call(dispatch->survey, step, &room);
    bool is_disabled = dispatch->survey->plan->steps[step].disabled;
    struct table_launch launch = launch_of(work, &call->range);
    launch.form = dispatch->forms[member];
    if (is_disabled) launch.items = 0;
    if (work->facts->is_collective && !seat_teams(dispatch, call, &launch)) return false;

    unsigned char record[MAX_RECORD_BYTES];
    memset(record, 0, dispatch->shape.record_bytes);
    memcpy(record, &launch, launch_bytes(dispatch->shape.one_thread));
    /* Its memory may have been freed, and then its buffer must not be an argument. */
    if (!(is_disabled && dispatch->shape.buffers) && !encode_arguments(dispatch, work->facts, call, record))
        return false;
    write_quads(dispatch, member, record, dispatch->shape.record_bytes / QUAD_BYTES);
    return true;
}

bool dispatch_write_records(struct dispatch *dispatch) {
    uint64_t code;
    dispatch->buffers.count = 0;
    dispatch->op_is_stale = true;
    bool fits = dispatch_encode(dispatch, dispatch->condition, &code);
    for (uint32_t member = 0; fits && member < dispatch->count; member++)
        fits = write_record(dispatch, member);
    return fits;
}

bool dispatch_update(struct dispatch *dispatch, uint32_t member, enum change change) {
    struct piece *piece = &dispatch->pieces.at[dispatch->piece_of[member]];
    if (change == CHANGE_ACCESSES && dispatch->shape.cached_count && !piece->is_serial && !piece->is_stale) {
        piece->is_stale = true;
        dispatch->stale_pieces.at[dispatch->stale_pieces.count++] = dispatch->piece_of[member];
    }
    return dispatch->buffers_are_stale || write_record(dispatch, member);
}

static void choose_forms_again(struct dispatch *dispatch, struct piece *piece) {
    slots_choose_forms(dispatch, piece, false);
    piece->is_stale = false;
    for (uint32_t member = piece->first; member < piece->first + piece->count; member++) {
        uint32_t quad[QUAD_BYTES / sizeof(uint32_t)];
        memcpy(quad, dispatch->table.bytes + record_place(dispatch, member) * QUAD_BYTES, sizeof quad);
        quad[offsetof(struct table_launch, form)] = dispatch->forms[member];
        write_quads(dispatch, member, quad, 1);
    }
}

bool dispatch_settle(struct dispatch *dispatch) {
    while (dispatch->stale_pieces.count)
        choose_forms_again(dispatch,
                           &dispatch->pieces.at[dispatch->stale_pieces.at[--dispatch->stale_pieces.count]]);
    bool was_stale = dispatch->buffers_are_stale;
    dispatch->buffers_are_stale = false;
    return !was_stale || dispatch_write_records(dispatch);
}
