/* Keeps what a pointwise job writes in registers. A slot holds the work-item's own element of one array: it
 * is loaded before the first node and, if any node wrote it, stored after the last. Only work-items in the
 * interior of every node run that way; the others go through memory. */
#include "fusion/run/dispatch.h"

#include "analysis/affine.h"

struct held_array {
    struct extent extent;
    struct pattern pattern;
    struct location pointer; /* any into it */
    uint8_t slot;
    bool is_decided; /* whether its value from before the job is needed */
};

struct slot_finder {
    struct dispatch *dispatch;
    bool may_grow;
    struct held_array arrays[MAX_SLOTS];
    size_t array_count;
    uint32_t slots_taken, preloads;
    struct box box;
    uint32_t items;
};

static uint8_t take_slot(struct slot_finder *finder, const char *type) {
    struct program_shape *shape = &finder->dispatch->shape;
    uint8_t slot = 0;
    while (slot < shape->slot_count &&
           (finder->slots_taken >> slot & 1 || strcmp(shape->slot_types[slot], type) != 0))
        slot++;
    if (slot == shape->slot_count) {
        if (!finder->may_grow || slot == MAX_SLOTS) return NO_SLOT;
        shape->slot_types[shape->slot_count++] = type;
    }
    finder->slots_taken |= 1U << slot;
    return slot;
}

static bool add_written(struct slot_finder *finder, uint32_t member, size_t pointer) {
    const struct node_info *node = member_info(finder->dispatch, member);
    const struct access *access = &node_accesses(finder->dispatch->info, node)[pointer];
    for (struct held_array *array = finder->arrays; array < finder->arrays + finder->array_count; array++) {
        if (!same_pattern(&array->pattern, &access->pattern)) continue;
        if (access->extent.begin < array->extent.begin) array->extent.begin = access->extent.begin;
        if (access->extent.end > array->extent.end) array->extent.end = access->extent.end;
        return true;
    }
    const char *type = node->summary->registers.types[pointer];
    uint8_t slot = *type && access->pattern.step[0] ? take_slot(finder, type) : NO_SLOT;
    if (slot == NO_SLOT) return false;
    struct transfer_call room;
    const struct kernel_call *call =
        step_call(finder->dispatch->info, finder->dispatch->steps[member], &room);
    finder->arrays[finder->array_count++] =
        (struct held_array){access->extent, access->pattern,
                            call_pointer(call, node->summary->map.pointers[pointer]), slot, false};
    return true;
}

static bool add_member(struct slot_finder *finder, uint32_t member) {
    const struct node_info *node = member_info(finder->dispatch, member);
    if (node->items > finder->items) finder->items = node->items;
    for (int axis = 0; axis < 3; axis++) {
        finder->box.low[axis] = (int32_t)larger(finder->box.low[axis], node->footprint.interior.low[axis]);
        finder->box.high[axis] =
            (int32_t)smaller(finder->box.high[axis], node->footprint.interior.high[axis]);
    }
    for (size_t i = 0; i < node->access_count; i++)
        if (node_accesses(finder->dispatch->info, node)[i].writes && !add_written(finder, member, i))
            return false;
    return true;
}

/* Every access to an array with a slot must go through the slot, and be to the whole element. A node that
 * names it twice would show the compiler that two values are one, which can change what it contracts. So it
 * may do that only to work in place: to read through one name, and after that to write through the other. */
static bool describe_form(struct slot_finder *finder, const struct node_info *node,
                          struct cached_form *form) {
    const struct registers *registers = &node->summary->registers;
    uint32_t needed = 0, touched = 0, read = 0, written = 0;
    for (size_t i = 0; i < node->access_count; i++) {
        const struct access *access = &node_accesses(finder->dispatch->info, node)[i];
        form->slots[i] = NO_SLOT;
        for (size_t a = 0; a < finder->array_count && access->extent.begin < access->extent.end; a++) {
            const struct held_array *array = &finder->arrays[a];
            if (!extents_overlap(array->extent, access->extent)) continue;
            uint32_t barred = !registers->reads_come_first
                                  ? touched
                                  : (access->reads ? read : 0) | (access->writes ? written : 0);
            if (!same_pattern(&array->pattern, &access->pattern) || access->pattern.is_lapped ||
                barred >> a & 1 || access->pattern.step[0] != registers->bytes[i] ||
                strcmp(registers->types[i], finder->dispatch->shape.slot_types[array->slot]) != 0)
                return false;
            form->slots[i] = array->slot;
            touched |= 1U << a;
            read |= (uint32_t)access->reads << a;
            written |= (uint32_t)access->writes << a;
            if (access->reads || !(registers->overwritten >> i & 1)) needed |= 1U << a;
        }
    }
    for (size_t a = 0; a < finder->array_count; a++) {
        if (needed >> a & 1 && !finder->arrays[a].is_decided)
            finder->preloads |= 1U << finder->arrays[a].slot;
        finder->arrays[a].is_decided |= touched >> a & 1;
    }
    return touched != 0;
}

static bool choose_form(struct slot_finder *finder, uint32_t member) {
    struct program_shape *shape = &finder->dispatch->shape;
    const struct node_info *node = member_info(finder->dispatch, member);
    struct cached_form form = {.kernel = shape_form(shape, node->summary)};
    if (!describe_form(finder, node, &form)) return false;
    uint8_t index = 0;
    while (index < shape->cached_count && memcmp(&shape->cached[index], &form, 1 + node->access_count) != 0)
        index++;
    if (index == shape->cached_count) {
        if (!finder->may_grow || index == MAX_CACHED_FORMS) return false;
        shape->cached[shape->cached_count++] = form;
    }
    finder->dispatch->special_forms[member] = index;
    return true;
}

/* An element is loaded whether or not a node would have read it, so the whole box must lie in the array. */
static bool describe_slot(const struct slot_finder *finder, const struct held_array *array,
                          struct table_slot *slot) {
    const uint32_t *steps = array->pattern.step;
    uint64_t first = array->pattern.origin, last = first;
    for (int axis = 0; axis < 3; axis++) {
        first += (uint64_t)finder->box.low[axis] * steps[axis];
        last += (uint64_t)(finder->box.high[axis] - 1) * steps[axis];
    }
    if (first < array->extent.begin || last + steps[0] > array->extent.end || steps[1] % steps[0] ||
        steps[2] % steps[0])
        return false;
    struct location element = array->pointer;
    element.address += (ptrdiff_t)(first - location_identity(element));
    *slot = (struct table_slot){.step_y = steps[1] / steps[0], .step_z = steps[2] / steps[0]};
    return dispatch_encode(finder->dispatch, element, &slot->pointer);
}

static bool describe_head(const struct slot_finder *finder, struct table_job *head) {
    const struct pattern *pattern = &finder->arrays[0].pattern;
    head->items = finder->items;
    head->preloads = finder->preloads;
    head->width = pattern->width ? pattern->width : MAX_ITEMS;
    head->width_inverse = inverse_of(head->width);
    head->height = pattern->height ? pattern->height : MAX_ITEMS;
    for (size_t i = 0; i < finder->array_count; i++)
        if (temporary_of(finder->dispatch->temporaries, finder->arrays[i].pointer.allocation))
            head->discards |= 1U << finder->arrays[i].slot;
    for (int axis = 0; axis < 3; axis++) {
        if (finder->box.low[axis] >= finder->box.high[axis]) return false;
        head->low[axis] = (uint32_t)finder->box.low[axis];
        head->size[axis] = (uint32_t)(finder->box.high[axis] - finder->box.low[axis]);
    }
    for (const struct held_array *array = finder->arrays; array < finder->arrays + finder->array_count;
         array++)
        if (array->pattern.width != pattern->width || array->pattern.height != pattern->height ||
            !describe_slot(finder, array, &head->slots[array->slot]))
            return false;
    return true;
}

/* Disabled nodes count only while the shape is made, so that enabling them finds their forms. */
static bool arrange(struct slot_finder *finder, const struct job *job, struct table_job *head) {
    for (uint32_t member = job->first; member < job->first + job->count; member++)
        if ((finder->may_grow || !member_is_disabled(finder->dispatch, member)) &&
            !add_member(finder, member))
            return false;
    for (uint32_t member = job->first; member < job->first + job->count; member++)
        if ((finder->may_grow || !member_is_disabled(finder->dispatch, member)) &&
            !choose_form(finder, member))
            return false;
    return finder->array_count && (!head || describe_head(finder, head));
}

void slots_arrange(struct dispatch *dispatch, const struct job *job, bool may_grow, struct table_job *head) {
    static const struct table_job nothing_held = {.width = MAX_ITEMS, .height = MAX_ITEMS};
    struct program_shape *shape = &dispatch->shape;
    uint8_t cached_count = shape->cached_count, slot_count = shape->slot_count;
    struct slot_finder finder = {
        .dispatch = dispatch, .may_grow = may_grow, .box.high = {MAX_ITEMS, MAX_ITEMS, MAX_ITEMS}};
    if (head) *head = nothing_held;
    if (job->kind == JOB_POINTWISE && job->count > 1 && arrange(&finder, job, head)) return;
    if (head) *head = nothing_held;
    shape->cached_count = cached_count;
    shape->slot_count = slot_count;
    memset(dispatch->special_forms + job->first, NO_FORM, job->count);
}
