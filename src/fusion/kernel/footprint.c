#include "fusion/kernel/values.h"

enum { GUESSED_PASSES = 8 };

static bool box_is_empty(const struct box *box) {
    return box->low[0] >= box->high[0] || box->low[1] >= box->high[1] || box->low[2] >= box->high[2];
}

/* The pattern of a site, if no two work-items in its box share a byte. `base` is the pointer's identity. */
static struct pattern pattern_of(const struct value *offset, uint32_t size, const struct box *box,
                                 const struct box *launch, uint64_t base) {
    const struct pattern none = {0};
    const int32_t *sizes = launch->high;
    const int64_t *steps = offset->step;
    bool sweeps = steps[AXIS_SWEEP] != 0, is_flat = sizes[1] == 1 && sizes[2] == 1;
    int64_t step = steps[sweeps ? AXIS_SWEEP : 0];
    if (offset->low != offset->high || step < size || step > UINT32_MAX || (sweeps && (steps[0] || !is_flat)))
        return none;
    int64_t origin = offset->low ? floor_divide(offset->low, step) * step : 0;
    if (offset->low - origin + size > step) return none;
    struct pattern pattern = {.origin = base + (uint64_t)origin, .step[0] = (uint32_t)step};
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

static struct access access_of(const struct site *site, const struct values *values, const struct box *box,
                               struct location pointer) {
    const struct allocation *allocation = pointer.allocation;
    const struct value *offset = &values->of[site->offset];
    uint64_t identity = allocation->identity;
    struct access access = {{identity, identity + allocation->size}, {0}, !site->writes, site->writes};
    /* In so large an allocation an index that wrapped could be a valid one. */
    if (!offset->is_known || (!offset->is_natural && allocation->size > INT32_MAX)) return access;
    int64_t least, most, start = pointer.address - allocation->base;
    value_bounds(offset, box, &least, &most);
    int64_t begin = larger(start + least, 0),
            end = smaller(start + most + site->size, (int64_t)allocation->size);
    access.extent = (struct extent){identity + (uint64_t)begin, identity + (uint64_t)larger(begin, end)};
    access.pattern = pattern_of(offset, site->size, box, &values->launch, location_identity(pointer));
    access.pattern.buffer = allocation->buffer;
    return access;
}

static void merge(struct access *into, const struct access *more) {
    if (more->extent.begin == more->extent.end) return;
    if (into->extent.begin == into->extent.end) {
        *into = *more;
        return;
    }
    if (more->extent.begin < into->extent.begin) into->extent.begin = more->extent.begin;
    if (more->extent.end > into->extent.end) into->extent.end = more->extent.end;
    if (!same_pattern(&into->pattern, &more->pattern)) into->pattern = (struct pattern){0};
    into->reads |= more->reads;
    into->writes |= more->writes;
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

void footprint_evaluate(const struct access_map *map, const struct kernel_call *call,
                        struct footprint *footprint, struct access *accesses) {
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

    bool all_live = map->is_wild;
    memset(accesses, 0, map->pointer_count * sizeof *accesses);
    for (size_t i = 0; i < map->site_count; i++) {
        const struct site *site = &map->sites[i];
        const struct box *box = &boxes[site->guard];
        struct location pointer = call_pointer(call, map->pointers[site->pointer]);
        if (box_is_empty(box)) continue;
        for (int axis = 0; site->writes && axis < 3; axis++)
            footprint->live[axis] = (int32_t)larger(footprint->live[axis], box->high[axis]);
        if (!pointer.allocation) continue;
        struct access access = access_of(site, &values, box, pointer);
        merge(&accesses[site->pointer], &access);
    }
    if (all_live) memcpy(footprint->live, values.launch.high, sizeof footprint->live);
}
