/* Follows values through registers, memory and calls, and records each access. */
#include "analysis/tracer.h"

static struct abstract_value number(struct tracer *tracer, int64_t value) {
    return (struct abstract_value){.term = term_constant(tracer->map, value)};
}

static struct abstract_value advanced(struct tracer *tracer, struct abstract_value pointer,
                                      struct abstract_value count, const struct ir_type *count_type,
                                      uint32_t bytes) {
    const struct ir_type unit = {IR_TYPE_ARRAY, .size = bytes}, type = {IR_TYPE_POINTER, .element = &unit};
    return trace_operation(tracer, IR_ADD, &type, pointer,
                           trace_conversion(tracer, count, count_type, ir_scalar(IR_LONG)));
}

void trace_assign(struct tracer *tracer, const struct ir_variable *variable, struct abstract_value value) {
    struct provenance *ever = &tracer->ever[variable->id], now = provenance_union(*ever, value.from);
    bool has_grown =
        now.pointers != ever->pointers || now.is_private != ever->is_private || now.is_wild != ever->is_wild;
    bool is_changed = tracer->analysis->variables[variable->id].stores != 0;
    tracer->has_grown |= has_grown && is_changed;
    *ever = now;
    /* With goto, a store may come from anywhere. */
    if (is_changed && tracer->frame->function->has_goto) {
        value = unknown_value;
        value.from = now;
    }
    tracer->registers[variable->id] = value;
}

struct abstract_value trace_either(struct tracer *tracer, struct abstract_value condition,
                                   struct abstract_value a, struct abstract_value b) {
    struct abstract_value result = trace_mixture(a, b);
    result.from = provenance_union(a.from, b.from);
    result.sources |= condition.sources;
    result.term = term_make(
        tracer->map, (struct term){TERM_EITHER, .left = a.term, .right = b.term, .guard = condition.term});
    if (a.stride == b.stride) result.stride = a.stride;
    if (condition.stride && (!result.term || a.term != b.term)) result.stride = STRIDE_UNKNOWN;
    return result;
}

static struct abstract_value negated(struct tracer *tracer, struct abstract_value condition) {
    condition.term = term_of(tracer->map, TERM_NOT, condition.term, 0, 0);
    condition.outcome = (int8_t)-condition.outcome;
    return condition;
}

void trace_assume(struct tracer *tracer, struct abstract_value condition, bool truth) {
    struct trace_context *context = &tracer->context;
    if (!truth) condition = negated(tracer, condition);
    tracer->control_sources |= condition.sources;
    context->is_certain &= condition.outcome > 0;
    context->is_exterior |= condition.outcome < 0;
    if (tracer->frame->function->has_goto || !term_is_condition(tracer->map, condition.term)) return;
    uint16_t both =
        context->guard ? term_of(tracer->map, TERM_AND, context->guard, condition.term, 0) : condition.term;
    if (both) context->guard = both;
}

/* ---- Memory ---- */

/* Returns the bit of the site for `sources`. */
static uint64_t touch(struct tracer *tracer, const struct ir_node *node, struct abstract_value address,
                      struct site site) {
    struct access_map *map = tracer->map;
    struct access_note *note = note_of(tracer, node);
    bool is_scalar =
        node->op != IR_BUILTIN && ir_is_scalar(node->first->type) && node->first->type->size == site.size;
    bool is_regular = address.stride ? is_scalar && address.stride == (int64_t)site.size : !site.writes;
    uint64_t bits = 0, pointers = address.from.pointers;
    trace_cost(tracer, site.reads + site.writes);
    note->is_irregular |= !is_regular;
    note->is_private |= address.from.is_private;
    map->is_wild |= address.from.is_wild;
    site.offset = pointers & (pointers - 1) ? 0 : address.term;
    site.guard = tracer->context.guard;
    site.is_strided = !is_regular && address.stride && address.stride != STRIDE_UNKNOWN;
    if (!site.part_size) site.part_size = site.size;
    site.is_in_loop = tracer->loop_depth != 0;
    site.sources |= address.sources | tracer->control_sources;
    for (; site.pointer < map->pointer_count; site.pointer++) {
        uint64_t bit = pointers & (uint64_t)1 << site.pointer;
        if (bit && map->site_count < MAX_SITES) {
            bits |= (uint64_t)1 << (map->site_count < 63 ? map->site_count : 63);
            map->sites[map->site_count++] = site;
        } else {
            *(site.writes ? &map->writes_anywhere : &map->reads_anywhere) |= bit;
            if (site.reads) map->reads_anywhere |= bit;
            tracer->indirect |= bit;
        }
    }
    return pointers & (map->reads_anywhere | map->writes_anywhere) || address.from.is_wild ? UINT64_MAX
                                                                                           : bits;
}

/* The address of a place. With `to_part` false, it is that of the whole variable or element around it. */
static struct abstract_value trace_address(struct tracer *tracer, const struct ir_node *place, bool to_part) {
    if (place->op == IR_DEREF) return trace_value(tracer, place->first, 0);
    if (place->op == IR_VARIABLE)
        return (struct abstract_value){.from.is_private =
                                           ir_is_private(place->variable) && !place->variable->constant};
    struct abstract_value address = trace_address(tracer, place->first, to_part);
    if (place->op == IR_LANE) address.sources |= trace_value(tracer, ir_second(place), 0).sources;
    if (!to_part) return address;
    return advanced(tracer, address, number(tracer, place->first->type->fields[place->bits].offset),
                    ir_scalar(IR_LONG), 1);
}

/* Of the variants, atomics are not, nor those with another alignment. One that may alias is. */
static bool is_ordinary(const struct ir_type *type) {
    return !type->plain || (type->id && type->alignment == type->plain->alignment);
}

/* Whether the access can be sent elsewhere by printing another address for it. */
static void note_directness(struct tracer *tracer, const struct ir_node *place, struct provenance from) {
    struct access_map *map = tracer->map;
    const struct ir_node *whole = ir_whole(place);
    const struct ir_type *type = ir_plain(whole->type);
    if (!from.pointers) return;
    const struct ir_type **element = &map->elements[__builtin_ctzll(from.pointers)];
    bool is_direct = !(from.pointers & (from.pointers - 1)) && !from.is_private && !from.is_wild &&
                     (ir_space_of(place) == IR_SPACE_GLOBAL || ir_space_of(place) == IR_SPACE_CONSTANT) &&
                     !tracer->analysis->table_pointer &&
                     tracer->frame->function == tracer->analysis->program->kernel && !ir_is_volatile(place) &&
                     !(effects_of(tracer->analysis, whole) & EFFECTS_OF_WRITING) && ir_is_arithmetic(type) &&
                     is_ordinary(whole->type) && ir_lane(type) != ir_scalar(IR_HALF) && type != &ir_bool &&
                     (!*element || *element == type);
    if (is_direct) *element = type;
    if (is_direct) note_of(tracer, whole)->site = (uint8_t)map->site_count;
    if (!is_direct) tracer->indirect |= from.pointers;
}

/* What a load gives that no register holds. */
static struct abstract_value stored_value(const struct ir_type *type, struct abstract_value value) {
    value.from = (struct provenance){0};
    if (!ir_is_pointer(type)) return value;
    value.from.is_wild = type->space != IR_SPACE_LOCAL && type->space != IR_SPACE_PRIVATE;
    value.from.is_private =
        type->space != IR_SPACE_LOCAL && type->space != IR_SPACE_GLOBAL && type->space != IR_SPACE_CONSTANT;
    return value;
}

static struct abstract_value trace_memory(struct tracer *tracer, const struct ir_node *node,
                                          uint64_t sources) {
    const struct ir_node *place = node->first;
    bool writes = node->op == IR_STORE, reads = !writes || node->operation != IR_ASSIGN;
    struct abstract_value address = trace_address(tracer, place, false),
                          value = trace_mixture(address, address);
    struct site site = {ir_whole(place)->type->size, .reads = reads, .writes = writes, .sources = sources};
    const struct ir_node *part = place;
    while (part->op == IR_SWIZZLE || part->op == IR_LANE)
        part = part->first;
    site.part_size = part->type->size;
    for (; part->op == IR_MEMBER; part = part->first)
        site.part_offset += part->first->type->fields[part->bits].offset;
    site.is_certain = tracer->context.is_certain;
    site.overwrites = !reads && place->op == IR_DEREF && site.is_certain;
    value.sources |= sources | touch(tracer, node, address, site);
    note_directness(tracer, place, address.from);
    enum ir_space space = ir_space_of(place);
    /* Local and private memory hold what came from anywhere. */
    if (space != IR_SPACE_GLOBAL && space != IR_SPACE_CONSTANT) value.sources = UINT64_MAX;
    if (address.from.is_private || writes || ir_is_volatile(place)) value.stride = STRIDE_UNKNOWN;
    return stored_value(node->type, value);
}

/* ---- Registers ---- */

uint16_t trace_argument(struct tracer *tracer, const struct ir_variable *parameter,
                        const struct ir_node *place) {
    struct access_map *map = tracer->map;
    const struct ir_type *type = place ? place->type : parameter->type;
    uint32_t offset = 0, index = 0;
    for (; place && place->op == IR_MEMBER; place = place->first)
        offset += place->first->type->fields[place->bits].offset;
    if (type->kind != IR_TYPE_INTEGER || !ir_is_integer(type) || (place && place->op != IR_VARIABLE) ||
        offset > UINT16_MAX)
        return 0;
    struct integer_argument wanted = {(uint16_t)parameter->id, (uint16_t)offset, (uint8_t)type->size,
                                      type->is_signed};
    for (const struct integer_argument *known = map->arguments; index < map->argument_count; index++, known++)
        if (known->parameter == wanted.parameter && known->offset == offset && known->size == wanted.size &&
            known->is_signed == wanted.is_signed)
            break;
    if (index == MAX_ARGUMENTS) return 0;
    if (index == map->argument_count) map->arguments[map->argument_count++] = wanted;
    return term_of(map, TERM_ARGUMENT, 0, 0, index);
}

/* Of a register, of a value, or of a part of either. */
static struct abstract_value trace_part(struct tracer *tracer, const struct ir_node *node) {
    if (node->op == IR_VARIABLE) return tracer->registers[node->variable->id];
    if (node->op > IR_LANE) return trace_value(tracer, node, 0);
    struct abstract_value whole = trace_part(tracer, node->first);
    return stored_value(
        node->type,
        trace_mixture(whole, node->op == IR_LANE ? trace_value(tracer, ir_second(node), 0) : whole));
}

static struct abstract_value trace_load(struct tracer *tracer, const struct ir_node *node) {
    const struct ir_variable *variable = register_of(tracer->analysis, node->first);
    if (!variable) return trace_memory(tracer, node, 0);
    struct abstract_value value = trace_part(tracer, node->first);
    if (variable->id < tracer->analysis->program->kernel->parameter_count &&
        !tracer->analysis->variables[variable->id].stores && !value.term)
        value.term = trace_argument(tracer, variable, node->first);
    return value;
}

static struct abstract_value trace_store(struct tracer *tracer, const struct ir_node *node) {
    const struct ir_node *place = node->first, *operand = place->next;
    const struct ir_variable *variable = register_of(tracer->analysis, place);
    struct abstract_value value = trace_value(tracer, operand, 0);
    if (!variable) return trace_memory(tracer, node, value.sources);
    struct abstract_value old = trace_part(tracer, place);
    if (place->op != IR_VARIABLE) {
        value = trace_mixture(old, value);
        trace_assign(tracer, variable, value);
        return stored_value(node->type, value);
    }
    if (node->operation != IR_ASSIGN && ir_is_pointer(place->type)) {
        value = trace_operation(tracer, node->operation, place->type, old,
                                trace_conversion(tracer, value, operand->type, ir_scalar(IR_LONG)));
    } else if (node->operation != IR_ASSIGN) {
        const struct ir_type *type = !ir_is_shift(node->operation) ? operand->type
                                     : place->type->size < 4       ? ir_scalar(IR_INT)
                                                                   : place->type;
        value = trace_operation(tracer, node->operation, type,
                                trace_conversion(tracer, old, place->type, type), value);
        value = trace_conversion(tracer, value, type, place->type);
    }
    trace_assign(tracer, variable, value);
    return node->is_postfix ? old : value;
}

/* ---- Calls ---- */

static struct abstract_value trace_builtin(struct tracer *tracer, const struct ir_node *call) {
    enum ir_builtin_kind kind = call->builtin->kind;
    struct abstract_value arguments[3] = {{.term = 0}}, previous = {0};
    const struct ir_node *before = NULL;
    size_t count = 0;
    FOR_CHILDREN(child, call) {
        struct abstract_value argument = trace_value(tracer, child, 0);
        if (ir_is_pointer(child->type) && kind >= IR_BUILTIN_LOAD) {
            struct site site = {ir_step(child->type),
                                .reads = kind != IR_BUILTIN_STORE && kind != IR_BUILTIN_OUTPUT,
                                .writes = kind != IR_BUILTIN_LOAD, .sources = UINT64_MAX};
            if (kind <= IR_BUILTIN_STORE && before)
                argument =
                    advanced(tracer, argument, previous, before->type, site.size = ir_builtin_stride(call));
            touch(tracer, call, argument, site);
            tracer->indirect |= argument.from.pointers;
            argument = unknown_value;
        }
        if (count < COUNT_OF(arguments)) arguments[count++] = argument;
        previous = argument;
        before = child;
    }
    return trace_function(tracer, call, arguments);
}

static struct abstract_value trace_call(struct tracer *tracer, const struct ir_node *call) {
    /* An argument may call the same function, so none is assigned until all are traced. */
    const struct ir_function *callee = call->callee;
    struct abstract_value *arguments =
        ANALYSIS_TABLE(tracer->analysis, struct abstract_value, callee->parameter_count);
    uint32_t i = 0;
    FOR_CHILDREN(child, call)
        arguments[i++] = trace_value(tracer, child, 0);
    return trace_body(tracer, callee, arguments);
}

/* ---- Operators ---- */

/* A store in an operand that may not be evaluated leaves its register unknown. */
static struct abstract_value trace_guarded(struct tracer *tracer, const struct ir_node *node,
                                           struct abstract_value condition, bool truth, int likely) {
    struct trace_context outer = tracer->context;
    trace_assume(tracer, condition, truth);
    struct abstract_value value = trace_value(tracer, node, likely);
    tracer->context = outer;
    trace_forget(tracer, node);
    return value;
}

static struct abstract_value trace_logical(struct tracer *tracer, const struct ir_node *node) {
    bool is_and = node->operation == IR_AND_THEN;
    struct abstract_value a = trace_value(tracer, node->first, is_and ? 1 : -1);
    struct abstract_value b = trace_guarded(tracer, ir_second(node), a, is_and, is_and ? 1 : -1),
                          result = trace_mixture(a, b);
    if (!is_and) {
        a = negated(tracer, a);
        b = negated(tracer, b);
    }
    result.term = term_of(tracer->map, TERM_AND, a.term, b.term, 0);
    result.outcome = (int8_t)(a.outcome < 0 || b.outcome < 0 ? -1 : a.outcome && b.outcome);
    return is_and ? result : negated(tracer, result);
}

static struct abstract_value trace_binary(struct tracer *tracer, const struct ir_node *node, int likely) {
    if (ir_is_conditional(node)) return trace_logical(tracer, node);
    const struct ir_type *type = node->first->type;
    struct abstract_value a = trace_value(tracer, node->first, 0),
                          b = trace_value(tracer, ir_second(node), 0);
    if (node->operation == IR_SEQUENCE) return b;
    if (node->op == IR_OFFSET)
        return trace_operation(tracer, node->operation, type, a,
                               trace_conversion(tracer, b, ir_second(node)->type, ir_scalar(IR_LONG)));
    if (ir_is_pointer(type)) {
        /* How two allocations lie to each other is part of their addresses, and leads from one to the other.
         */
        uint64_t both = a.from.pointers | b.from.pointers;
        bool spans_two = a.from.pointers && b.from.pointers && both & (both - 1);
        tracer->map->is_repeatable &= !spans_two;
        tracer->map->is_wild |= spans_two && node->operation == IR_SUBTRACT;
        return trace_mixture(a, b);
    }
    if (ir_is_comparison(node->operation))
        return trace_comparison(tracer, node, node->operation, a, b, likely);
    return trace_operation(tracer, node->operation, type, a, b);
}

static struct abstract_value trace_select(struct tracer *tracer, const struct ir_node *node) {
    struct abstract_value test = trace_value(tracer, node->first, 0);
    struct abstract_value a = trace_guarded(tracer, ir_second(node), test, true, 0);
    struct abstract_value b = trace_guarded(tracer, ir_third(node), test, false, 0);
    struct abstract_value result = trace_either(tracer, test, a, b);
    uint16_t extreme = trace_chosen_extreme(tracer, node->type, test, a, b);
    if (extreme) result.term = extreme;
    return result;
}

static struct abstract_value trace_unary(struct tracer *tracer, const struct ir_node *node, int likely) {
    const struct ir_type *from = node->first->type;
    bool tests = node->op == IR_CONVERT && node->type == &ir_bool && from->kind == IR_TYPE_INTEGER;
    struct abstract_value value = trace_value(tracer, node->first,
                                              node->operation == IR_NOT ? -likely
                                              : tests                   ? likely
                                                                        : 0);
    if (tests && (value.outcome || term_is_condition(tracer->map, value.term))) return value;
    if (tests) return trace_comparison(tracer, node, IR_UNEQUAL, value, number(tracer, 0), likely);
    if (node->op == IR_CONVERT) return trace_conversion(tracer, value, from, node->type);
    if (node->operation == IR_NEGATE)
        return trace_operation(tracer, IR_SUBTRACT, from, number(tracer, 0), value);
    return node->operation == IR_NOT && from == &ir_bool ? negated(tracer, value)
                                                         : trace_mixture(value, value);
}

static struct abstract_value trace_node(struct tracer *tracer, const struct ir_node *node, int likely) {
    struct abstract_value value = {0};
    switch (node->op) {
    case IR_CONSTANT:
        return node->type->kind == IR_TYPE_INTEGER ? number(tracer, (int64_t)node->bits) : value;
    case IR_MEMBER:
    case IR_SWIZZLE:
    case IR_LANE:
        return trace_part(tracer, node);
    case IR_LOAD:
        return trace_load(tracer, node);
    case IR_STORE:
        return trace_store(tracer, node);
    case IR_ADDRESS:
    case IR_DECAY:
        return trace_address(tracer, node->first, true);
    case IR_OFFSET:
    case IR_BINARY:
        return trace_binary(tracer, node, likely);
    case IR_UNARY:
    case IR_CONVERT:
        return trace_unary(tracer, node, likely);
    case IR_SELECT:
        return trace_select(tracer, node);
    case IR_CALL:
        return trace_call(tracer, node);
    case IR_BUILTIN:
        return trace_builtin(tracer, node);
    default:
        FOR_CHILDREN(child, node)
            value = trace_mixture(value, trace_value(tracer, child, 0));
        return stored_value(node->type, value);
    }
}

struct abstract_value trace_value(struct tracer *tracer, const struct ir_node *node, int likely) {
    analysis_spend(tracer->analysis, 1);
    struct abstract_value value = trace_node(tracer, node, likely);
    const struct term *term = &tracer->map->terms[value.term];
    struct access_note *note = note_of(tracer, node);
    note->term = value.term;
    note->outcome = value.outcome;
    note->is_local_x = term->kind == TERM_LOCAL_ID && !term->constant && node->type->size >= sizeof(int32_t);
    return value;
}
