/* What operators, conversions and pure functions make of what is known. */
#include "analysis/tracer.h"

#include <string.h>

enum { DIVISION_COST = 4, FUNCTION_COST = 16, SMALL_CONSTANT = 16, LARGEST_STRIDE = 1 << 20 };
enum { TALLEST_WINNER = 10 }; /* it is printed twice, and may hold others */

static uint16_t exact(const struct tracer *tracer, struct abstract_value value, const struct ir_type *type) {
    return term_exact(tracer->map, value.term, type, tracer->context.guard);
}

struct abstract_value trace_mixture(struct abstract_value a, struct abstract_value b) {
    return (struct abstract_value){.sources = a.sources | b.sources,
                                   .stride = a.stride || b.stride ? STRIDE_UNKNOWN : 0};
}

struct abstract_value trace_conversion(struct tracer *tracer, struct abstract_value value,
                                       const struct ir_type *from, const struct ir_type *to) {
    if (ir_same_type(from, to) || (ir_is_pointer(from) && ir_is_pointer(to))) return value;
    if (ir_is_integer(from) && ir_is_integer(to) && to->kind != IR_TYPE_BOOL) {
        if (to->size > from->size && !term_is_condition(tracer->map, value.term))
            value.term = exact(tracer, value, from);
        if (to->size < sizeof(int32_t) && value.stride) value.stride = STRIDE_UNKNOWN;
        return value;
    }
    struct abstract_value result = trace_mixture(value, value);
    result.from.is_wild = ir_is_pointer(to);
    if (ir_is_pointer(from) && to->kind == IR_TYPE_INTEGER) tracer->map->is_repeatable = false;
    return result;
}

static int32_t stride_of_sum(int32_t a, int32_t b, int64_t factor) {
    if (!b) return a;
    if (a == STRIDE_UNKNOWN || b == STRIDE_UNKNOWN || factor > LARGEST_STRIDE || factor < -LARGEST_STRIDE)
        return STRIDE_UNKNOWN;
    int64_t sum = a + b * factor;
    return sum > LARGEST_STRIDE || sum < -LARGEST_STRIDE ? STRIDE_UNKNOWN : (int32_t)sum;
}

static const struct term *constant_in(const struct tracer *tracer, struct abstract_value value) {
    const struct term *term = &tracer->map->terms[value.term];
    return term->kind == TERM_CONSTANT ? term : NULL;
}

/* Shifts and masks by a constant become arithmetic. Gives IR_ASSIGN for what cannot. */
static enum ir_operation as_arithmetic(struct tracer *tracer, enum ir_operation operation,
                                       struct abstract_value *b) {
    if (operation != IR_AND && !ir_is_shift(operation)) return operation;
    int64_t constant = constant_in(tracer, *b) ? constant_in(tracer, *b)->constant : -1;
    if (constant < 0 ||
        (operation == IR_AND ? constant > INT32_MAX || constant & (constant + 1) : constant > 30))
        return IR_ASSIGN;
    b->term = term_constant(tracer->map, operation == IR_AND ? constant + 1 : (int64_t)1 << constant);
    return operation == IR_AND ? IR_REMAINDER : operation == IR_SHIFT_LEFT ? IR_MULTIPLY : IR_DIVIDE;
}

struct abstract_value trace_operation(struct tracer *tracer, enum ir_operation operation,
                                      const struct ir_type *type, struct abstract_value a,
                                      struct abstract_value b) {
    struct abstract_value result = trace_mixture(a, b);
    trace_cost(tracer,
               operation == IR_DIVIDE || operation == IR_REMAINDER ? DIVISION_COST : !ir_is_pointer(type));
    if (!ir_is_pointer(type) && !ir_is_integer(type)) return result;
    operation = as_arithmetic(tracer, operation, &b);
    if (operation == IR_ADD || operation == IR_SUBTRACT) {
        int64_t factor = (operation == IR_ADD ? 1 : -1) * (int64_t)(ir_is_pointer(type) ? ir_step(type) : 1);
        result.from = a.from;
        result.term = term_of(tracer->map, TERM_ADD, a.term, b.term, factor);
        result.stride = stride_of_sum(a.stride, b.stride, factor);
    } else if (operation == IR_MULTIPLY) {
        result.term = term_of(tracer->map, TERM_MULTIPLY, a.term, b.term, 0);
        if (constant_in(tracer, a))
            result.stride = stride_of_sum(0, b.stride, constant_in(tracer, a)->constant);
        if (constant_in(tracer, b))
            result.stride = stride_of_sum(0, a.stride, constant_in(tracer, b)->constant);
    } else if (operation == IR_DIVIDE || operation == IR_REMAINDER) {
        uint16_t dividend = exact(tracer, a, type);
        result.term = term_of(tracer->map, operation == IR_DIVIDE ? TERM_DIVIDE : TERM_REMAINDER, dividend,
                              exact(tracer, b, type), 0);
    }
    return result;
}

/* ---- Comparisons ---- */

static uint16_t less(const struct tracer *tracer, uint16_t left, uint16_t right, bool or_equal) {
    return term_make(tracer->map, (struct term){TERM_LESS, .left = left, .right = right,
                                                .guard = tracer->context.guard, .constant = or_equal});
}

/* One side is linear in one global id, and the other stands still. */
static bool bounds_an_axis(const struct access_map *map, uint16_t left, uint16_t right) {
    unsigned a = map->terms[left].depends, b = map->terms[right].depends, axes = (a | b) & 7,
             more = (a | b) & ~7U;
    return (!a || !b) && axes && !(axes & (axes - 1)) && (!more || more == (ON_LOCAL_ID | ON_GROUP_ID));
}

/* A helper's comparison may mean something else at each call, and a group runs whole or not at all. */
static bool may_narrow_interior(const struct tracer *tracer, const struct ir_node *node) {
    const struct ir_function *kernel = tracer->analysis->program->kernel;
    return tracer->frame->function == kernel && !kernel->has_goto && !tracer->analysis->is_collective &&
           !tracer->context.is_exterior && !(effects_of(tracer->analysis, node) & EFFECTS_OF_WRITING);
}

/* Chooses what left < right, left <= right or left == right comes to in the interior. A wrong guess costs
 * only speed: outside the interior the comparison is made as written. */
static int choose_outcome(struct tracer *tracer, const struct term *comparison, int likely) {
    struct access_map *map = tracer->map;
    bool id_is_left = map->terms[comparison->left].depends != 0, is_equality = comparison->kind == TERM_EQUAL;
    const struct term *bound = &map->terms[id_is_left ? comparison->right : comparison->left];
    bool lies_above = bound->kind == TERM_CONSTANT && bound->constant <= SMALL_CONSTANT;
    bool is_less = likely && !is_equality ? likely > 0 : id_is_left != lies_above;
    uint16_t holds =
        is_less ? less(tracer, comparison->left, comparison->right, comparison->constant)
                : less(tracer, comparison->right, comparison->left, !is_equality && !comparison->constant);
    uint16_t index = 0;
    while (index < map->interior_count && map->interior[index] != holds)
        index++;
    if (!holds || index == MAX_INTERIOR) return 0;
    if (index == map->interior_count) map->interior[map->interior_count++] = holds;
    return is_less && !is_equality ? 1 : -1;
}

struct abstract_value trace_comparison(struct tracer *tracer, const struct ir_node *node,
                                       enum ir_operation operation, struct abstract_value a,
                                       struct abstract_value b, int likely) {
    struct access_map *map = tracer->map;
    struct abstract_value result = trace_mixture(a, b);
    uint16_t left = exact(tracer, a, node->first->type), right = exact(tracer, b, node->first->type);
    trace_cost(tracer, 1);
    /* What arguments alone decide stays open, so that changing a flag cannot break a plan's proof. */
    if (!left || !right || !(map->terms[left].depends | map->terms[right].depends)) return result;
    bool is_negated = operation == IR_UNEQUAL || operation == IR_GREATER || operation == IR_AT_LEAST;
    result.term = operation <= IR_UNEQUAL
                      ? term_make(map, (struct term){TERM_EQUAL, .left = left, .right = right,
                                                     .guard = tracer->context.guard})
                      : less(tracer, left, right, operation == IR_AT_MOST || operation == IR_GREATER);

    if (result.term && may_narrow_interior(tracer, node) && bounds_an_axis(map, left, right)) {
        int sign = is_negated ? -1 : 1;
        result.outcome = (int8_t)(sign * choose_outcome(tracer, &map->terms[result.term], sign * likely));
    }
    note_of(tracer, node)->is_folded = result.outcome != 0;
    if (result.outcome) result.stride = 0;
    if (is_negated) result.term = term_of(map, TERM_NOT, result.term, 0, 0);
    return result;
}

uint16_t trace_chosen_extreme(struct tracer *tracer, const struct ir_type *type, struct abstract_value test,
                              struct abstract_value a, struct abstract_value b) {
    const struct term *terms = tracer->map->terms, *comparison = &terms[test.term];
    bool is_negated = comparison->kind == TERM_NOT;
    if (is_negated) comparison = &terms[comparison->left];
    if (comparison->kind != TERM_LESS || type->kind != IR_TYPE_INTEGER) return 0;
    uint16_t if_less = exact(tracer, is_negated ? b : a, type),
             otherwise = exact(tracer, is_negated ? a : b, type);
    bool is_minimum = if_less == comparison->left && otherwise == comparison->right;
    if (!is_minimum && (if_less != comparison->right || otherwise != comparison->left)) return 0;
    return term_of(tracer->map, is_minimum ? TERM_MINIMUM : TERM_MAXIMUM, if_less, otherwise, 0);
}

/* ---- Built-in functions ---- */

static struct abstract_value trace_geometry(struct tracer *tracer, const struct ir_node *call) {
    static const char *const names[] = {"get_global_id",   "get_local_id",   "get_group_id",
                                        "get_global_size", "get_local_size", "get_num_groups"};
    uint64_t dimension = call->first && call->first->op == IR_CONSTANT ? call->first->bits : UINT64_MAX;
    tracer->map->asks_beyond_x |= dimension != 0;
    if (dimension > 2) return unknown_value;
    struct abstract_value result = {.stride = call->builtin->kind == IR_BUILTIN_ITEM_ID && !dimension};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(call->text, names[i]) == 0)
            result.term =
                term_of(tracer->map, (enum term_kind)(TERM_GLOBAL_ID + i), 0, 0, (int64_t)dimension);
    return result;
}

static struct abstract_value extreme(struct tracer *tracer, enum term_kind kind, const struct ir_type *type,
                                     struct abstract_value a, struct abstract_value b) {
    struct abstract_value result = trace_mixture(a, b);
    uint16_t left = exact(tracer, a, type);
    result.term = term_of(tracer->map, kind, left, exact(tracer, b, type), 0);
    return result;
}

/* Makes it a condition of the interior that an index lies above a bound, or below it. */
static bool stays_within(struct tracer *tracer, const struct ir_type *type, const struct ir_node *index,
                         const struct ir_node *bound, bool lies_above) {
    struct access_map *map = tracer->map;
    uint16_t moving = term_exact(map, note_of(tracer, index)->term, type, tracer->context.guard),
             fixed = term_exact(map, note_of(tracer, bound)->term, type, tracer->context.guard);
    if (!moving || !fixed || map->terms[fixed].depends || !bounds_an_axis(map, moving, fixed)) return false;
    uint16_t holds = less(tracer, lies_above ? fixed : moving, lies_above ? moving : fixed, true);
    return holds && choose_outcome(tracer, &map->terms[holds], 1);
}

/* A clamp seldom moves an index, and in the interior never. There its loads are side by side again. */
static const struct ir_node *find_winner(struct tracer *tracer, const struct ir_node *call) {
    const struct ir_node *index = call->first, *bound = ir_second(call);
    bool is_clamp = call->text[0] == 'c';
    if (!is_clamp && !tracer->map->terms[note_of(tracer, index)->term].depends)
        index = bound, bound = call->first;
    if (note_of(tracer, index)->winner) index = note_of(tracer, index)->winner;
    bool wins = may_narrow_interior(tracer, call) && call->type->size >= sizeof(int32_t) &&
                index->height <= TALLEST_WINNER &&
                stays_within(tracer, call->type, index, bound, strcmp(call->text, "min") != 0) &&
                (!is_clamp || stays_within(tracer, call->type, index, ir_third(call), false));
    return wins ? index : NULL;
}

/* Beyond 24 bits, mul24 gives what the driver likes. */
static struct abstract_value narrow_factor(struct tracer *tracer, struct abstract_value value,
                                           const struct ir_type *type) {
    int64_t most = (1 << (24 - type->is_signed)) - 1;
    const struct term *constant = constant_in(tracer, value);
    if (!constant || constant->constant < 0 || constant->constant > most)
        value.term = term_make(tracer->map,
                               (struct term){TERM_EXACT, .left = value.term, .guard = tracer->context.guard,
                                             .constant = type->is_signed ? -most : 0, .most = most});
    return value;
}

struct abstract_value trace_function(struct tracer *tracer, const struct ir_node *call,
                                     const struct abstract_value *arguments) {
    if (call->builtin->kind == IR_BUILTIN_ITEM_ID || call->builtin->kind == IR_BUILTIN_GEOMETRY)
        return trace_geometry(tracer, call);
    struct abstract_value a = arguments[0], b = arguments[1], c = arguments[2],
                          other = trace_mixture(trace_mixture(a, b), c);
    const struct ir_type *type = call->type;
    const char *name = call->text;
    trace_cost(tracer, call->builtin->traits & IR_ONE_STEP ? 1 : FUNCTION_COST);
    if (call->builtin->kind != IR_BUILTIN_PURE) return other;
    if (ir_is_pointer(call->first->type)) tracer->map->is_repeatable = false;
    if (type->kind != IR_TYPE_INTEGER) return other;
    if ((strncmp(name, "convert_", strlen("convert_")) == 0 && !strstr(name, "_sat")) ||
        strncmp(name, "as_", 3) == 0)
        return trace_conversion(tracer, a, call->first->type, type);
    FOR_CHILDREN(argument, call)
        if (!ir_same_type(argument->type, type)) return other;
    bool is_extreme = strcmp(name, "min") == 0 || strcmp(name, "max") == 0,
         is_clamp = strcmp(name, "clamp") == 0;
    if ((is_extreme || is_clamp) && tracer->analysis->folds_clamps)
        note_of(tracer, call)->winner = find_winner(tracer, call);
    if (is_extreme) return extreme(tracer, name[1] == 'i' ? TERM_MINIMUM : TERM_MAXIMUM, type, a, b);
    if (is_clamp) return extreme(tracer, TERM_MINIMUM, type, extreme(tracer, TERM_MAXIMUM, type, a, b), c);
    if (strcmp(name, "mul24") != 0 && strcmp(name, "mad24") != 0) return other;
    a = narrow_factor(tracer, a, type);
    a = trace_operation(tracer, IR_MULTIPLY, type, a, narrow_factor(tracer, b, type));
    return name[1] == 'a' ? trace_operation(tracer, IR_ADD, type, a, c) : a;
}
