#include "fusion/dispatch.h"

#include "fusion/programs.h"

#include <stdlib.h>

enum {
    NARROW_GROUP = 256,
    WIDE_GROUP = 1024,
    MAX_TEAMS = 8,
    FEW_STAGED_BYTES = 2048,
    SPARE_BUFFERS = 8, /* the count is rounded up to this, so that updates and similar graphs fit */
    PARTS_PER_UNIT = 32,
    TILE = 2048, /* work-items whose elements stay in a CPU's first cache through a pointwise job */
    SLICE_STEP = 64,
    DEEP_LANE = 4,
    DEEP_SLOTS = 6,
    DEEP_SOURCE_BYTES = 64 << 10,
};

static const float slice_time = 50000; /* nanoseconds of work that are worth a task on a CPU */

static int compare_kernels(const void *a, const void *b) {
    uint64_t first = (*(struct facts *const *)a)->digest, second = (*(struct facts *const *)b)->digest;
    return (first > second) - (first < second);
}

static uint32_t round_up(uint32_t value, uint32_t unit) {
    return (value + unit - 1) / unit * unit;
}

static uint32_t most_items(const struct dispatch *dispatch, const struct piece *piece) {
    uint32_t most = 1;
    for (uint32_t i = piece->first; i < piece->first + piece->count; i++)
        if (dispatch->survey->works[dispatch->steps[i]].items > most)
            most = dispatch->survey->works[dispatch->steps[i]].items;
    return most;
}

static bool find_pieces(struct dispatch *dispatch, const struct arrangement *arrangement) {
    for (uint32_t i = 0; i < dispatch->count; i++) {
        const struct placement *placement = &arrangement->of[dispatch->steps[i]];
        bool is_new = !i || arrangement->of[dispatch->steps[i - 1]].job != placement->job;
        if (is_new &&
            !ARRAY_PUSH(dispatch->pieces, (struct piece){.first = i, .is_serial = placement->is_serial}))
            return false;
        dispatch->piece_of[i] = (uint32_t)dispatch->pieces.count - 1;
        dispatch->pieces.at[dispatch->piece_of[i]].count++;
    }
    return ARRAY_RESERVE(dispatch->stale_pieces, dispatch->pieces.count);
}

static void choose_group(struct dispatch *dispatch, const struct demands *demands) {
    struct program_shape *shape = &dispatch->shape;
    const struct device *device = dispatch->survey->device;
    uint32_t serial_items = 0, longest = 0;
    for (const struct piece *piece = dispatch->pieces.at;
         piece < dispatch->pieces.at + dispatch->pieces.count; piece++) {
        if (piece->is_serial && most_items(dispatch, piece) > serial_items)
            serial_items = most_items(dispatch, piece);
        if (piece->count > longest) longest = piece->count;
    }
    shape->staged =
        (longest * (size_t)shape->record_bytes > FEW_STAGED_BYTES ? MAX_STAGED_BYTES : FEW_STAGED_BYTES) /
        shape->record_bytes;
    shape->width =
        serial_items > NARROW_GROUP || demands->most_block > NARROW_GROUP ? WIDE_GROUP : NARROW_GROUP;
    if (shape->width > device->max_group_dims[0]) shape->width = (uint32_t)device->max_group_dims[0];
    if (shape->width > device->max_group_size) shape->width = (uint32_t)device->max_group_size;
    if (!demands->most_block) return;

    bool is_mixed = demands->least_block != demands->most_block;
    if (device->quirks & QUIRK_NAMED_BARRIERS && !demands->has_ragged_block && (serial_items || is_mixed)) {
        uint32_t teams = shape->width / demands->least_block;
        shape->teams = teams > MAX_TEAMS ? MAX_TEAMS : teams < 2 ? 2 : teams;
        while (shape->teams > 1 &&
               shape->teams * demands->static_bytes + demands->arena_bytes > dispatch->arena_budget)
            shape->teams--;
    }
    if (shape->teams == 1) shape->width = demands->most_block;
}

static bool choose_registers(struct dispatch *dispatch) {
    struct program_shape *shape = &dispatch->shape;
    shape->cached = NEW_ARRAY(struct cached_form, MAX_CACHED_FORMS);
    if (!shape->cached) return false;
    size_t items = 0, source_bytes = 0;
    for (const struct piece *piece = dispatch->pieces.at;
         piece < dispatch->pieces.at + dispatch->pieces.count; piece++) {
        slots_arrange(dispatch, piece, true, NULL);
        if (dispatch->cached_forms[piece->first] != NO_FORM &&
            most_items(dispatch, piece) >= DEEP_LANE * shape->width)
            items += most_items(dispatch, piece);
    }
    for (size_t i = 0; i < shape->cached_count; i++)
        source_bytes += shape->kernels[shape->cached[i].kernel]->section_bytes;
    /* Once the device is full, a lane that holds several work-items shares the cost of finding each node. */
    bool fills_device = items > (size_t)dispatch->survey->device->compute_units * 2 * WIDE_GROUP;
    if (fills_device && source_bytes <= DEEP_SOURCE_BYTES && shape->slot_count <= DEEP_SLOTS)
        shape->depth = DEEP_LANE;
    return true;
}

static uint32_t flat_kernels(const struct dispatch *dispatch) {
    uint32_t flat = 0;
    for (size_t i = 0; i < dispatch->shape.kernel_count; i++)
        flat |= (uint32_t)!dispatch->shape.kernels[i]->map.asks_beyond_x << i;
    for (uint32_t member = 0; member < dispatch->count; member++) {
        struct transfer_call room;
        const struct ndrange *range = &survey_call(dispatch->survey, dispatch->steps[member], &room)->range;
        if (range->global[1] * range->global[2] > 1)
            flat &= ~(1U << dispatch_form(dispatch, dispatch_work(dispatch, member)->facts));
    }
    return flat;
}

static bool choose_shape(struct dispatch *dispatch, const struct condition *loop) {
    struct program_shape *shape = &dispatch->shape;
    const struct survey *survey = dispatch->survey;
    struct demands demands = {0};
    for (uint32_t i = 0; i < dispatch->count; i++)
        demands_add(&demands, survey, dispatch->steps[i]);
    if (loop) demands_add_pointer(&demands, loop->value);
    uint32_t limit = device_buffer_limit(survey->device),
             buffers = round_up(demands.buffers.count + 1, SPARE_BUFFERS);
    *shape = (struct program_shape){
        .one_thread = survey->one_thread,
        .loops = loop && dispatch->pieces.count == 1 && dispatch->pieces.at[0].is_serial,
        .width = 1,
        .depth = 1,
        .teams = 1,
        .split_block = demands.most_block > USUAL_SPLIT_BLOCK ? MAX_SPLIT_BLOCK : USUAL_SPLIT_BLOCK,
        .buffers = !demands.needs_buffers ? 0
                   : buffers < limit      ? buffers
                                          : limit,
        .kernel_count = demands.kernel_count};
    if (shape->loops) dispatch->condition = loop->value;
    memcpy(shape->kernels, demands.kernels, sizeof shape->kernels);
    qsort(shape->kernels, shape->kernel_count, sizeof *shape->kernels, compare_kernels);
    uint32_t alignment = QUAD_BYTES;
    for (size_t i = 0; i < shape->kernel_count; i++) {
        if (shape->kernels[i]->record_bytes > shape->record_bytes)
            shape->record_bytes = shape->kernels[i]->record_bytes;
        if (shape->kernels[i]->record_alignment > alignment) alignment = shape->kernels[i]->record_alignment;
    }
    shape->record_bytes = round_up(shape->record_bytes, alignment);
    dispatch->arena_budget = device_local_budget(survey->device);
    if (!shape->one_thread) choose_group(dispatch, &demands);
    dispatch->arena_budget -= shape->teams * demands.static_bytes;

    for (size_t i = 0; i < dispatch->pieces.count; i++)
        *(dispatch->pieces.at[i].is_serial ? &shape->has_serial : &shape->has_spread) = true;
    /* A CPU gains nothing from a program of its own for these, and drivers take long to build one. */
    shape->has_serial |= shape->one_thread;
    shape->has_spread |= shape->one_thread;
    shape->has_offsets = demands.has_offsets;
    shape->spends_registers = !shape->has_spread && survey->device->quirks & QUIRK_SPARING_REGISTERS &&
                              !strstr(shape->kernels[0]->flags, "maxrregcount");
    shape->flat_kernels = shape->one_thread ? 0 : flat_kernels(dispatch);
    return shape->one_thread || choose_registers(dispatch);
}

static uint32_t slice_of(const struct dispatch *dispatch, const struct piece *piece, uint32_t items) {
    if (piece->is_serial) return MAX_ITEMS;
    if (!dispatch->shape.one_thread) return dispatch->shape.width * dispatch->shape.depth;
    float time = 1;
    for (uint32_t i = piece->first; i < piece->first + piece->count; i++)
        time += dispatch->survey->works[dispatch->steps[i]].time;
    float slice = (float)items * slice_time / time, most = piece->count > 1 ? TILE : 16 * TILE;
    return round_up((uint32_t)(slice < 1 ? 1 : slice < most ? slice : most), SLICE_STEP);
}

/* A task goes on to later slices while there are any, so a node's grid may change without a new table. */
static struct table_task first_task(const struct dispatch *dispatch, const struct piece *piece) {
    uint32_t items = most_items(dispatch, piece), slice = slice_of(dispatch, piece, items);
    uint32_t parts = (items - 1) / slice + 1,
             most = PARTS_PER_UNIT * (dispatch->survey->device->compute_units + 1);
    if (parts > most) parts = most;
    if (parts > UINT16_MAX / 2) parts = UINT16_MAX / 2;
    return (struct table_task){.count = piece->count, .part_and_parts = parts << 16, .slice = slice};
}

static grtError_t create_table(struct dispatch *dispatch) {
    size_t tasks = 0, unit = LOCAL_ALIGNMENT / QUAD_BYTES;
    for (size_t i = 0; i < dispatch->pieces.count; i++)
        tasks += first_task(dispatch, &dispatch->pieces.at[i]).part_and_parts >> 16;
    dispatch->task_quads = (tasks + unit - 1) / unit * unit;
    size_t quads =
        dispatch_record_place(dispatch, dispatch->count - 1) + dispatch->shape.record_bytes / QUAD_BYTES;
    if (quads > INT32_MAX) return FAIL(grtErrorNotSupported, "the table would be too large");
    TRY(table_create(&dispatch->table, dispatch->survey->device, quads, !dispatch->shape.one_thread));
    for (size_t i = 0; i < dispatch->pieces.count; i++) {
        struct table_task task = first_task(dispatch, &dispatch->pieces.at[i]);
        task.first = (uint32_t)dispatch_record_place(dispatch, dispatch->pieces.at[i].first);
        for (uint32_t left = task.part_and_parts >> 16; left > 0; left--, task.part_and_parts++)
            table_write(&dispatch->table, dispatch->task_count++, &task, 1);
    }
    return dispatch_write_records(dispatch)
               ? grtSuccess
               : FAIL(grtErrorNotSupported, "its memory lies in too many buffers");
}

grtError_t dispatch_create(const struct survey *survey, const struct arrangement *arrangement,
                           const uint32_t *steps, uint32_t count, const struct condition *loop,
                           struct dispatch **dispatch) {
    struct dispatch *created = NEW(struct dispatch);
    if (!created) return FAIL_NO_MEMORY();
    *created = (struct dispatch){.survey = survey,
                                 .steps = steps,
                                 .count = count,
                                 .piece_of = NEW_ARRAY(uint32_t, count),
                                 .cached_forms = NEW_ARRAY(uint8_t, count),
                                 .arena_bytes = LOCAL_ALIGNMENT};
    bool has_memory = created->piece_of && created->cached_forms && find_pieces(created, arrangement) &&
                      choose_shape(created, loop);
    grtError_t error = has_memory ? create_table(created) : FAIL_NO_MEMORY();
    if (error == grtSuccess)
        *dispatch = created;
    else
        dispatch_free(created);
    return error;
}

void dispatch_free(struct dispatch *dispatch) {
    if (!dispatch) return;
    if (dispatch->entry) module_release(dispatch->entry->module);
    table_free(&dispatch->table);
    ARRAY_FREE(dispatch->pieces);
    ARRAY_FREE(dispatch->stale_pieces);
    heap_free(dispatch->piece_of);
    heap_free(dispatch->cached_forms);
    heap_free(dispatch->shape.cached);
    heap_free(dispatch);
}

static void set_patches(struct op *op, const struct table *table) {
    uint32_t count = (uint32_t)table_patch_count(table), places[PATCH_COUNT], words[4][PATCH_COUNT] = {{0}};
    for (size_t i = 0; i < PATCH_COUNT; i++) {
        places[i] = i < count ? table->places[i] : UINT32_MAX;
        for (size_t word = 0; word < 4 && i < count; word++)
            memcpy(&words[word][i], table->bytes + (size_t)places[i] * QUAD_BYTES + word * sizeof(uint32_t),
                   sizeof(uint32_t));
    }
    entry_set(op, ENTRY_PATCH_COUNT, &count, sizeof count);
    entry_set(op, ENTRY_PATCH_PLACES, places, sizeof places);
    for (size_t word = 0; word < 4; word++)
        entry_set(op, ENTRY_PATCH_WORDS + word, words[word], sizeof words[word]);
}

grtError_t dispatch_op(struct dispatch *dispatch, struct op **op) {
    struct op *call = entry_call(dispatch->entry, &dispatch->shape, &dispatch->table, dispatch->task_count);
    if (!call) return FAIL_NO_MEMORY();
    uint64_t condition;
    dispatch_encode(dispatch, dispatch->condition, &condition);
    entry_set(call, ENTRY_CONDITION, &condition, sizeof condition);
    entry_set(call, ENTRY_ARENA, &dispatch->arena_bytes, sizeof dispatch->arena_bytes);
    if (!dispatch->shape.one_thread) set_patches(call, &dispatch->table);
    for (size_t i = 0; i < dispatch->buffers.count; i++)
        entry_set_buffer(call, shape_first_buffer(&dispatch->shape) + i, dispatch->buffers.of[i]);
    dispatch->op_is_stale = false;
    *op = call;
    return grtSuccess;
}

const char *dispatch_passes(const struct dispatch *dispatch) {
    static const char *const names[] = {
        "Serial", "Serial",       "Pointwise",       "Serial+Pointwise",
        "Batch",  "Batch+Serial", "Batch+Pointwise", "Batch+Serial+Pointwise"};
    size_t index = dispatch->pieces.count > 1 ? 4 : 0;
    for (size_t i = 0; i < dispatch->pieces.count; i++)
        if (dispatch->pieces.at[i].count > 1) index |= dispatch->pieces.at[i].is_serial ? 1 : 2;
    return names[index];
}
