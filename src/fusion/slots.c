/* Keeps what a pointwise job writes in registers. A slot is a write-back cache of one element: the
 * work-item's own, of one array. */
#include "fusion/dispatch.h"

struct array {
    struct extent extent;
    struct pattern pattern;
    uint8_t slot;
};

struct arrays {
    struct array at[MAX_SLOTS];
    size_t count;
    uint32_t slots_taken;
};

static uint8_t kernel_number(const struct program_shape *shape, const struct facts *facts) {
    uint8_t number = 0;
    while (shape->kernels[number] != facts)
        number++;
    return number;
}

static uint8_t take_slot(struct program_shape *shape, struct arrays *arrays, const char *type,
                         bool may_grow) {
    uint8_t slot = 0;
    while (slot < shape->slot_count &&
           (arrays->slots_taken >> slot & 1 || strcmp(shape->slot_types[slot], type) != 0))
        slot++;
    if (slot == shape->slot_count) {
        if (!may_grow || slot == MAX_SLOTS) return NO_SLOT;
        shape->slot_types[shape->slot_count++] = type;
    }
    arrays->slots_taken |= 1U << slot;
    return slot;
}

static bool add_written(struct program_shape *shape, struct arrays *arrays, const struct access *access,
                        const char *type, bool may_grow) {
    for (struct array *array = arrays->at; array < arrays->at + arrays->count; array++) {
        if (!same_pattern(&array->pattern, &access->pattern)) continue;
        if (access->extent.begin < array->extent.begin) array->extent.begin = access->extent.begin;
        if (access->extent.end > array->extent.end) array->extent.end = access->extent.end;
        return true;
    }
    uint8_t slot = *type && access->pattern.step[0] ? take_slot(shape, arrays, type, may_grow) : NO_SLOT;
    if (slot != NO_SLOT) arrays->at[arrays->count++] = (struct array){access->extent, access->pattern, slot};
    return slot != NO_SLOT;
}

/* Every access to a cached array must go through its slot, and be to the whole element. */
static bool describe_form(const struct dispatch *dispatch, const struct arrays *arrays,
                          const struct work *work, struct cached_form *form) {
    const struct access *accesses = work_accesses(dispatch->survey, work);
    for (size_t i = 0; i < work->access_count; i++) {
        form->slots[i] = NO_SLOT;
        for (const struct array *array = arrays->at; array < arrays->at + arrays->count; array++) {
            const struct access *access = &accesses[i];
            if (access->extent.begin == access->extent.end || !extents_overlap(array->extent, access->extent))
                continue;
            if (!same_pattern(&array->pattern, &access->pattern) ||
                access->pattern.step[0] != work->facts->slot_bytes[i] ||
                strcmp(work->facts->slot_types[i], dispatch->shape.slot_types[array->slot]) != 0 ||
                access->pattern.is_lapped)
                return false;
            form->slots[i] = array->slot;
        }
    }
    return true;
}

static bool choose_form(struct dispatch *dispatch, const struct arrays *arrays, uint32_t member,
                        bool may_grow) {
    struct program_shape *shape = &dispatch->shape;
    const struct work *work = &dispatch->survey->works[dispatch->steps[member]];
    struct cached_form form = {.kernel = kernel_number(shape, work->facts)};
    if (!describe_form(dispatch, arrays, work, &form)) return false;
    bool uses_slot = false;
    for (size_t i = 0; i < work->access_count; i++)
        uses_slot |= form.slots[i] != NO_SLOT;
    dispatch->forms[member] = form.kernel;
    if (!uses_slot) return true;
    uint8_t index = 0;
    while (index < shape->cached_count && memcmp(&shape->cached[index], &form, 1 + work->access_count) != 0)
        index++;
    if (index == shape->cached_count) {
        if (!may_grow || index == MAX_CACHED_FORMS) return false;
        shape->cached[shape->cached_count++] = form;
    }
    dispatch->forms[member] = (uint8_t)(shape->kernel_count + index);
    return true;
}

static bool choose_cached(struct dispatch *dispatch, const struct piece *piece, bool may_grow) {
    struct arrays arrays = {.count = 0};
    for (uint32_t member = piece->first; member < piece->first + piece->count; member++) {
        const struct work *work = &dispatch->survey->works[dispatch->steps[member]];
        const struct access *accesses = work_accesses(dispatch->survey, work);
        for (size_t i = 0; i < work->access_count; i++)
            if (accesses[i].writes &&
                !add_written(&dispatch->shape, &arrays, &accesses[i], work->facts->slot_types[i], may_grow))
                return false;
    }
    for (uint32_t member = piece->first; member < piece->first + piece->count; member++)
        if (!choose_form(dispatch, &arrays, member, may_grow)) return false;
    return true;
}

void slots_choose_forms(struct dispatch *dispatch, const struct piece *piece, bool may_grow) {
    struct program_shape *shape = &dispatch->shape;
    uint8_t cached_count = shape->cached_count, slot_count = shape->slot_count;
    if (shape->cached && !piece->is_serial && piece->count > 1 && choose_cached(dispatch, piece, may_grow))
        return;
    shape->cached_count = cached_count;
    shape->slot_count = slot_count;
    for (uint32_t member = piece->first; member < piece->first + piece->count; member++)
        dispatch->forms[member] =
            kernel_number(shape, dispatch->survey->works[dispatch->steps[member]].facts);
}
