#include "fusion/kernel/values.h"

enum { GUESSED_PASSES = 8 };

static bool box_is_empty(const struct box *box) {
    return box->low[0] >= box->high[0] || box->low[1] >= box->high[1] || box->low[2] >= box->high[2];
}

/* The pattern of a site, if no two work-items in its box share a byte.  */
static struct pattern pattern_of(const struct value *offset, uint32_t size, const struct box *box,
                                 const struct box *launch) {
    const struct pattern none = {0};
    const int32_t *sizes = launch->high;
    const int64_t *steps = offset->step;
    bool sweeps = steps[AXIS_SWEEP] != 0, is_flat = sizes[1] == 1 && sizes[2] == 1;
    int64_t step = steps[sweeps ? AXIS_SWEEP : 0];
    if (offset->low != offset->high || step < size || step > UINT32_MAX || (sweeps && (steps[0] || !is_flat)))
        return none;
    int64_t origin = offset->low ? floor_divide(offset->low, step) * step : 0;
    if (offset->low - origin + size > step) return none;
    struct pattern pattern = {.origin = (uint64_t)origin, .step[0] = (uint32_t)step};
    pattern.is_lapped = sweeps && sizes[AXIS_SWEEP] > sizes[0];
    if (!is_flat || pattern.is_lapped) pattern.width = (uint32_t)sizes[0];
    if (sizes[2] > 1) pattern.height = (uint32_t)sizes[1];
    for (int axis = 1, inner = 0; axis < 3; axis++) {
        if (sizes[axis] == 1) continue;
        if (steps[axis] < steps[inner] * box->high[inner] || steps[axis] > UINT32_MAX) return none;
        pattern.step[inner = axis] = (uint32_t)steps[axis];
    }
    return pattern;
}

static void add_site(struct usage *usage, const struct site *site, const struct values *values,
                     const struct box *box) {
    const struct value *offset = &values->of[site->offset];
    bool is_first = !usage->reads && !usage->writes;
    *(site->writes ? &usage->writes : &usage->reads) = true;
    usage->is_unknown |= !offset->is_known;
    if (usage->is_unknown) return;
    int64_t least, most;
    value_bounds(offset, box, &least, &most);
    struct pattern pattern = pattern_of(offset, site->size, box, &values->launch);
    usage->may_wrap |= !offset->is_natural;
    usage->begin = is_first ? least : smaller(usage->begin, least);
    usage->end = is_first ? most + site->size : larger(usage->end, most + site->size);
    usage->pattern = is_first || same_pattern(&usage->pattern, &pattern) ? pattern : (struct pattern){0};
}

static void place(struct access *access, const struct usage *usage, struct location pointer) {
    const struct allocation *allocation = pointer.allocation;
    *access = (struct access){0};
    if (!allocation || (!usage->reads && !usage->writes)) return;
    int64_t start = pointer.address - allocation->base, begin = 0, end = (int64_t)allocation->size;
    /* In so large an allocation an index that wrapped could be a valid one. */
    if (!usage->is_unknown && !(usage->may_wrap && allocation->size > INT32_MAX)) {
        begin = larger(start + usage->begin, 0);
        end = smaller(start + usage->end, end);
        if (begin >= end) return;
        access->pattern = usage->pattern;
        access->pattern.origin += location_identity(pointer);
        access->pattern.buffer = allocation->buffer;
    }
    access->extent =
        (struct extent){allocation->identity + (uint64_t)begin, allocation->identity + (uint64_t)end};
    access->reads = usage->reads;
    access->writes = usage->writes;
}

static void estimate(const struct access_map *map, const struct values *values, struct footprint *footprint) {
    float passes[MAX_LOOPS];
    passes[0] = 1;
    footprint->operations = map->loops[0].operations;
    for (size_t i = 1; i < map->loop_count; i++) {
        const struct loop *loop = &map->loops[i];
        const struct value *start = &values->of[loop->start], *bound = &values->of[loop->bound];
        const struct value *step = &values->of[loop->step];
        float count = GUESSED_PASSES;
        if (start->is_known && bound->is_known && step->is_known && step->least > 0) {
            /* Where both ends move, as from k * width to (k + 1) * width, they usually move together. */
            int64_t length = bound->least == bound->most || start->least == start->most
                                 ? bound->most - start->least
                                 : bound->least - start->least;
            int64_t whole_passes = (larger(length, 1) + step->least - 1) / step->least;
            count = (float)whole_passes;
        } else {
            footprint->is_guess = true;
        }
        passes[i] = passes[loop->outer] * count < 1e12F ? passes[loop->outer] * count : 1e12F;
        footprint->operations += passes[i] * loop->operations;
    }
}

static void evaluate(const struct access_map *map, const struct kernel_call *call,
                     struct footprint *footprint, struct usage *usages) {
    struct values values;
    values_compute(&values, map, call);
    struct box boxes[MAX_GUARDS];
    boxes[0] = values.launch;
    for (size_t i = 1; i < map->guard_count; i++) {
        boxes[i] = boxes[map->guards[i].outer];
        box_narrow(&boxes[i], &values, &map->guards[i].comparison);
    }

    *footprint = (struct footprint){.interior = values.launch};
    for (size_t i = 0; i < map->interior_count; i++)
        if (!box_narrow(&footprint->interior, &values, &map->interior[i])) footprint->interior.high[0] = 0;
    estimate(map, &values, footprint);

    memset(usages, 0, map->pointer_count * sizeof *usages);
    for (size_t i = 0; i < map->site_count; i++) {
        const struct site *site = &map->sites[i];
        const struct box *box = &boxes[site->guard];
        if (box_is_empty(box)) continue;
        for (int axis = 0; site->writes && axis < 3; axis++)
            footprint->live[axis] = (int32_t)larger(footprint->live[axis], box->high[axis]);
        add_site(&usages[site->pointer], site, &values, box);
    }
    if (map->is_wild) memcpy(footprint->live, values.launch.high, sizeof footprint->live);
}

/* Makes the call the entry's key. Returns true if it was that already. */
static bool rekey(struct evaluation *entry, const struct access_map *map, const struct kernel_call *call) {
    bool is_same = entry->map == map;
    entry->map = map;
    for (int axis = 0; axis < 3; axis++) {
        is_same &= entry->global[axis] == call->range.global[axis] &&
                   entry->local[axis] == call->range.local[axis] &&
                   entry->offset[axis] == call->range.offset[axis];
        entry->global[axis] = call->range.global[axis];
        entry->local[axis] = call->range.local[axis];
        entry->offset[axis] = call->range.offset[axis];
    }
    for (size_t i = 0, count = 0; i < map->needed_count; i++) {
        const struct term *term = &map->terms[map->needed[i]];
        if (term->kind != TERM_SIGNED_ARGUMENT && term->kind != TERM_UNSIGNED_ARGUMENT) continue;
        if (count == MEMO_ARGUMENTS) return false;
        uint64_t bits = (uint64_t)argument_value(call, term);
        is_same &= entry->integers[count] == bits;
        entry->integers[count++] = bits;
    }
    return is_same;
}

void footprint_evaluate(struct footprint_memo *memo, const struct access_map *map,
                        const struct kernel_call *call, struct footprint *footprint,
                        struct access *accesses) {
    struct evaluation *entry = memo->of;
    while (entry < memo->of + MEMO_KERNELS && entry->map != map)
        entry++;
    if (entry == memo->of + MEMO_KERNELS) entry = &memo->of[memo->added++ % MEMO_KERNELS];
    if (!rekey(entry, map, call)) evaluate(map, call, &entry->footprint, entry->usages);
    *footprint = entry->footprint;
    for (size_t i = 0; i < map->pointer_count; i++)
        place(&accesses[i], &entry->usages[i], call_pointer(call, map->pointers[i]));
}
