#include "fusion/kernel/values.h"

static struct value between(int64_t low, int64_t high) {
    return (struct value){.low = low, .high = high, .is_known = true};
}

static struct value exactly(int64_t number) {
    return (struct value){.low = number,
                          .high = number,
                          .least = number,
                          .most = number,
                          .is_known = true,
                          .is_natural = number >= 0};
}

static bool is_constant(const struct value *value) {
    return value->least == value->most;
}

void value_bounds(const struct value *value, const struct box *box, int64_t *least, int64_t *most) {
    int64_t low = value->low, high = value->high;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (!value->step[axis]) continue;
        int64_t first = value->step[axis] * box->low[axis], last = value->step[axis] * (box->high[axis] - 1);
        low += smaller(first, last);
        high += larger(first, last);
    }
    *least = low;
    *most = high;
}

int64_t argument_value(const struct kernel_call *call, const struct term *term) {
    size_t size = call->function->parameters[term->constant].size;
    const void *bytes = call_value(call, (size_t)term->constant);
    int32_t narrow;
    int64_t wide = INT64_MAX;
    if (size == sizeof wide) memcpy(&wide, bytes, sizeof wide);
    if (size != sizeof narrow) return wide;
    memcpy(&narrow, bytes, sizeof narrow);
    return narrow;
}

static struct value argument(const struct kernel_call *call, const struct term *term) {
    int64_t number = argument_value(call, term);
    bool fits = number <= INT32_MAX && number >= (term->kind == TERM_SIGNED_ARGUMENT ? -INT32_MAX : 0);
    return fits ? exactly(number) : (struct value){0};
}

static struct value geometry(const struct ndrange *range, const struct term *term) {
    int64_t global = (int64_t)range->global[term->constant], local = (int64_t)range->local[term->constant];
    struct value id = exactly(0);
    id.step[term->constant] = 1;
    if (term->kind == TERM_GLOBAL_ID) return id;
    if (term->kind == TERM_GLOBAL_SIZE) return exactly(global);
    if (!local || global % local) return (struct value){0};
    if (term->kind == TERM_LOCAL_SIZE) return exactly(local);
    if (term->kind == TERM_LOCAL_ID) return between(0, local - 1);
    return term->kind == TERM_GROUP_ID ? between(0, global / local - 1) : exactly(global / local);
}

/* a + b * factor. */
static struct value add_multiple(const struct value *a, const struct value *b, int64_t factor) {
    struct value sum = between(a->low + (factor < 0 ? b->high : b->low) * factor,
                               a->high + (factor < 0 ? b->low : b->high) * factor);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        sum.step[axis] = a->step[axis] + b->step[axis] * factor;
    return sum;
}

static struct value multiply(const struct value *a, const struct value *b) {
    static const struct value zero;
    if (is_constant(b)) return add_multiple(&zero, a, b->least);
    if (is_constant(a)) return add_multiple(&zero, b, a->least);
    return a->least < 0 || b->least < 0 ? (struct value){0} : between(a->least * b->least, a->most * b->most);
}

static struct value divide(const struct value *a, const struct value *b, bool remainder) {
    if (!a->is_natural || !b->is_natural || b->least == 0) return (struct value){0};
    if (!remainder) return between(a->least / b->most, a->most / b->least);
    if (is_constant(a) && is_constant(b)) return exactly(a->least % b->least);
    return between(0, smaller(a->most, b->most - 1));
}

static struct value operate(struct values *values, const struct term *term) {
    const struct value *a = &values->of[term->left], *b = &values->of[term->right];
    bool is_exact = a->is_natural && b->is_natural;
    if (!a->is_known || !b->is_known) return (struct value){0};
    switch (term->kind) {
    case TERM_ADD:
        return add_multiple(a, b, 1);
    case TERM_SUBTRACT:
        return add_multiple(a, b, -1);
    case TERM_ADVANCE:
        return add_multiple(a, b, term->constant);
    case TERM_MULTIPLY:
        return multiply(a, b);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return divide(a, b, term->kind == TERM_REMAINDER);
    case TERM_EITHER:
        return between(smaller(a->least, b->least), larger(a->most, b->most));
    case TERM_MINIMUM:
        if (!is_exact && !term->constant) break;
        return between(smaller(a->least, b->least), smaller(a->most, b->most));
    case TERM_MAXIMUM:
        if (!is_exact && !term->constant) break;
        return between(larger(a->least, b->least), larger(a->most, b->most));
    case TERM_COUNTER:
        if (!is_exact || !values->of[term->constant].is_natural) break;
        return between(a->least, larger(a->least, b->most - 1));
    default:
        if (!is_exact || !a->most) break;
        values->launch.high[AXIS_SWEEP] = (int32_t)a->most;
        return (struct value){.step[AXIS_SWEEP] = 1, .is_known = true};
    }
    return (struct value){0};
}

/* Keeps every part small enough for the next product to fit. */
static bool parts_fit(const struct value *value, const struct box *launch, int64_t limit) {
    bool fits = value->low >= -limit && value->high <= limit;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        int64_t reach;
        if (value->step[axis])
            fits &= !__builtin_mul_overflow(value->step[axis], (int64_t)larger(launch->high[axis] - 1, 1),
                                            &reach) &&
                    reach >= -limit && reach <= limit;
    }
    return fits;
}

void values_compute(struct values *values, const struct access_map *map, const struct kernel_call *call) {
    const struct ndrange *range = &call->range;
    values->launch = (struct box){
        .high = {(int32_t)range->global[0], (int32_t)range->global[1], (int32_t)range->global[2], 1}};
    values->of[0] = (struct value){0};
    bool is_shifted = range->offset[0] || range->offset[1] || range->offset[2];
    for (size_t i = 0; i < map->needed_count; i++) {
        const struct term *term = &map->terms[map->needed[i]];
        struct value *value = &values->of[map->needed[i]];
        if (is_shifted) {
            *value = (struct value){0};
        } else if (term->kind < TERM_GLOBAL_ID) {
            *value = term->kind == TERM_CONSTANT ? exactly(term->constant) : argument(call, term);
            continue;
        } else {
            *value = term->kind < TERM_ADD ? geometry(range, term) : operate(values, term);
        }
        int64_t limit = term->kind == TERM_ADVANCE ? (int64_t)1 << 56 : INT32_MAX;
        value->is_known = value->is_known && parts_fit(value, &values->launch, limit);
        if (!value->is_known) continue;
        value_bounds(value, &values->launch, &value->least, &value->most);
        value->is_known = value->least >= -limit && value->most <= limit;
        value->is_natural = value->is_known && value->least >= 0 &&
                            (term->kind < TERM_ADD ||
                             (values->of[term->left].is_natural && values->of[term->right].is_natural));
    }
}

/* Keeps the ids for which step * id <= most. */
static void keep_at_most(struct box *box, int axis, int64_t step, int64_t most) {
    if (step > 0)
        box->high[axis] = (int32_t)larger(0, smaller(box->high[axis], floor_divide(most, step) + 1));
    else if (step < 0)
        box->low[axis] = (int32_t)smaller(INT32_MAX, larger(box->low[axis], -floor_divide(most, -step)));
    else if (most < 0)
        box->high[axis] = 0;
}

bool box_narrow(struct box *box, const struct values *values, const struct comparison *comparison) {
    const struct value *left = &values->of[comparison->left], *right = &values->of[comparison->right];
    if (!left->is_known || !right->is_known || left->low != left->high || right->low != right->high ||
        !(comparison->is_signed || (left->is_natural && right->is_natural)))
        return false;
    /* At most one axis moves either side. */
    int axis = 2;
    while (axis && left->step[axis] == right->step[axis])
        axis--;
    int64_t step = left->step[axis] - right->step[axis], gap = right->low - left->low;
    keep_at_most(box, axis, step, gap - (comparison->relation == RELATION_LESS));
    if (comparison->relation == RELATION_EQUAL) keep_at_most(box, axis, -step, -gap);
    return true;
}
