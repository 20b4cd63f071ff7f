#include "fusion/kernel/products.h"

#include "fusion/kernel/lockstep.h"
#include "fusion/kernel/roundings.h"

enum { MAX_STEPS = 1 << 22 };

/* While an arm is walked, what the variable held before it. Afterwards, what the arm left in it. */
struct change {
    struct variable *variable;
    struct flow flow;
    uint32_t arm;
};

struct walk {
    struct roundings state;
    uint32_t barriers, arm, arms, steps;
    bool has_needless_store; /* that a compiler drops only where it sees `restrict` */
    struct flow result;      /* of the function being walked */
    ARRAY(struct change) changes;
};

static struct flow follow(struct walk *walk, struct syntax *node);

/* ---- Variables and memory ---- */

static void hold(struct walk *walk, struct variable *variable, struct flow flow) {
    struct held *held = &variable->held;
    if (held->arm != walk->arm &&
        !ARRAY_PUSH(walk->changes, (struct change){variable, held->flow, held->arm}))
        walk->state.sketch->out_of_memory = true;
    held->arm = walk->arm;
    held->was_added = false;
    held->flow = flow_converted(flow, &variable->type);
    held->flow.is_written_out = false;
}

static struct variable *base_of(const struct syntax *place) {
    while (place->first && place->kind != SYNTAX_CALL)
        place = place->first;
    return place->kind == SYNTAX_VARIABLE ? place->variable : NULL;
}

static bool is_restricted(const struct walk *walk, const struct variable *pointer) {
    for (uint32_t at = pointer->specifiers.begin; at < pointer->declarator.end; at++)
        if (walk->state.sketch->tokens[at].keyword == KEYWORD_RESTRICT) return true;
    return false;
}

/* Whether an earlier statement stored to the place, as far as a compiler can rely on it. */
static bool was_stored(const struct walk *walk, const struct variable *base, const struct syntax *place) {
    const struct syntax *store = base->held.store;
    return store && store->span.end <= place->span.begin &&
           same_tokens(walk->state.sketch->tokens, store->first->span, place->span) &&
           (base->held.barriers == walk->barriers || is_restricted(walk, base));
}

/* A compiler hands a stored value to a load of the same place. */
static struct flow load(struct walk *walk, struct syntax *node) {
    struct flow flow = follow(walk, node->first);
    if (node->first->next) {
        bool wanted = walk->state.wants_integer;
        walk->state.wants_integer = true;
        flow.loops = flow_made_of(flow, follow(walk, node->first->next)).loops;
        walk->state.wants_integer = wanted;
    }
    flow.is_constant = flow.is_power_of_two = flow.is_written_out = false;
    const struct variable *base = base_of(node);
    flow.is_beyond_arguments |= base && (is_pointer(base) || !is_private(base));
    return base && was_stored(walk, base, node) ? base->held.stored : flow;
}

static struct flow follow_for(struct walk *walk, struct syntax *value, const struct variable *variable) {
    bool wanted = walk->state.wants_integer;
    walk->state.wants_integer = variable && (variable->type.is_integer || is_pointer(variable));
    struct flow flow = follow(walk, value);
    walk->state.wants_integer = wanted;
    return flow;
}

static struct flow assign(struct walk *walk, struct syntax *node) {
    struct syntax *place = node->first;
    struct flow flow = {.number = NUMBER_INTEGER, .is_constant = true};
    if (place->next) flow = follow_for(walk, place->next, node->variable);
    if (!syntax_is(walk->state.sketch, node, SYNTAX_ASSIGN, "="))
        flow = roundings_operate(&walk->state, node, follow(walk, place), flow);
    else if (place->kind != SYNTAX_VARIABLE)
        follow(walk, place);
    flow.is_written_out = false;
    struct variable *base = base_of(place);
    if (node->variable) {
        hold(walk, node->variable,
             place->kind == SYNTAX_VARIABLE ? flow : flow_either(flow, node->variable->held.flow));
    } else if (base) {
        walk->has_needless_store |= was_stored(walk, base, place) && is_restricted(walk, base);
        base->held.store = node;
        base->held.stored = flow;
        base->held.barriers = walk->barriers;
    }
    return flow;
}

/* ---- Calls ---- */

/* What a helper stored through the addresses of its caller's variables. */
static void collect_outputs(struct walk *walk, const struct syntax *call) {
    const struct variable *parameter = call->callee->variables;
    FOR_CHILDREN(argument, call) {
        struct variable *base = base_of(argument);
        if (parameter->held.store && base && !is_pointer(base) && is_private(base))
            hold(walk, base, flow_either(parameter->held.stored, base->held.flow));
        parameter++;
    }
}

static struct flow call_helper(struct walk *walk, struct syntax *call) {
    struct variable *parameter = call->callee->variables;
    FOR_CHILDREN(argument, call) {
        hold(walk, parameter, follow_for(walk, argument, parameter));
        parameter++->held.store = NULL;
    }
    struct flow outer = walk->result;
    bool wanted = walk->state.wants_integer;
    walk->result = (struct flow){0};
    walk->state.wants_integer = false;
    follow(walk, call->callee->body);
    struct flow flow = flow_converted(walk->result, &call->callee->result.type);
    collect_outputs(walk, call);
    walk->result = outer;
    walk->state.wants_integer = wanted;
    return flow;
}

static struct flow call_builtin(struct walk *walk, struct syntax *call) {
    struct flow arguments = {.number = NUMBER_INTEGER,
                             .is_constant = call->builtin->kind == BUILTIN_PURE,
                             .is_beyond_arguments = call->builtin->kind != BUILTIN_PURE},
                previous = {0};
    FOR_CHILDREN(argument, call) {
        struct flow value = follow(walk, argument);
        roundings_pass(&walk->state, call, previous, value);
        previous = value;
        arguments = flow_made_of(arguments, value);
    }
    walk->barriers += is_barrier_call(call);
    /* A compiler drops it from a square. */
    if (syntax_is(walk->state.sketch, call, SYNTAX_CALL, "fabs")) return flow_either(arguments, previous);
    return roundings_call(&walk->state, call, arguments);
}

/* ---- Control ---- */

/* Walks code that may not run, from `first` up to `end`, and takes back its assignments. */
static struct flow follow_arm(struct walk *walk, struct syntax *first, const struct syntax *end) {
    uint32_t outer = walk->arm;
    size_t mark = walk->changes.count;
    struct flow flow = {0};
    walk->arm = ++walk->arms;
    walk->state.stretch++;
    for (struct syntax *node = first; node != end; node = node->next)
        flow = follow(walk, node);
    walk->state.stretch++;
    walk->arm = outer;
    for (size_t i = mark; i < walk->changes.count; i++) {
        struct change *change = &walk->changes.at[i];
        struct held *held = &change->variable->held;
        struct flow before = change->flow;
        change->flow = held->flow;
        held->flow = before;
        held->arm = change->arm;
    }
    return flow;
}

/* Each variable now holds what it did, or what an arm since `mark` left in it. */
static void join_arms(struct walk *walk, size_t mark) {
    size_t end = walk->changes.count;
    walk->changes.count = mark;
    for (size_t i = mark; i < end; i++) {
        struct change change = walk->changes.at[i];
        struct flow flow = flow_either(change.flow, change.variable->held.flow);
        flow.loops = walk->state.loops;
        flow.is_constant = false;
        flow.is_merged = true;
        hold(walk, change.variable, flow);
    }
}

/* Each case of a `switch` counts as an arm. */
static struct flow branch(struct walk *walk, struct syntax *node) {
    struct flow test = follow(walk, node->first), flow = {.number = NUMBER_INTEGER};
    size_t mark = walk->changes.count;
    struct syntax *arm = node->first->next;
    bool has_cases = node->kind == SYNTAX_SWITCH && arm->kind == SYNTAX_BLOCK;
    if (has_cases) arm = arm->first;
    while (arm) {
        struct syntax *end = arm->next;
        while (has_cases && end && end->kind != SYNTAX_LABEL)
            end = end->next;
        flow = flow_either(flow, follow_arm(walk, arm, end));
        arm = end;
    }
    join_arms(walk, mark);
    flow.loops = flow_made_of(flow, test).loops;
    flow.is_merged = true;
    walk->state.has_merges |= node->kind == SYNTAX_CHOICE;
    return node->kind == SYNTAX_CHOICE ? flow : flow_made_of(test, test);
}

static void loop(struct walk *walk, struct syntax *node) {
    struct syntax *first = node->first;
    if (node->kind == SYNTAX_FOR) {
        follow(walk, first);
        first = first->next;
    }
    bool is_rehearsal = walk->state.is_rehearsal;
    size_t mark = walk->changes.count;
    uint32_t outer_stretch = walk->state.loop_stretch;
    walk->state.loop_stretch = walk->state.stretch + 1;
    walk->state.loops++;
    if (!is_rehearsal) {
        walk->state.is_rehearsal = true;
        follow_arm(walk, first, NULL);
        join_arms(walk, mark);
        walk->state.is_rehearsal = false;
        mark = walk->changes.count;
    }
    follow_arm(walk, first, NULL);
    walk->state.loops--;
    walk->state.loop_stretch = outer_stretch;
    join_arms(walk, mark);
}

static struct flow follow_children(struct walk *walk, struct syntax *node) {
    struct flow flow = {.number = NUMBER_INTEGER, .is_constant = true};
    FOR_CHILDREN(child, node)
        flow = flow_either(flow, follow(walk, child));
    return flow;
}

static struct flow follow(struct walk *walk, struct syntax *node) {
    struct flow flow = {0};
    if (++walk->steps > MAX_STEPS) {
        sketch_decline(walk->state.sketch, node->token, "is too large to follow");
        return flow;
    }
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return flow_of_literal(&walk->state.sketch->tokens[node->token]);
    case SYNTAX_NAME:
    case SYNTAX_SIZEOF:
        return (struct flow){.number = node->kind == SYNTAX_SIZEOF ? NUMBER_INTEGER : NUMBER_UNKNOWN,
                             .is_constant = true};
    case SYNTAX_VARIABLE:
        roundings_reuse(&walk->state, node);
        return flow_converted(node->variable->held.flow, &node->variable->type);
    case SYNTAX_CALL:
        return node->callee ? call_helper(walk, node) : call_builtin(walk, node);
    case SYNTAX_INDEX:
    case SYNTAX_FOLLOW:
        return load(walk, node);
    case SYNTAX_ASSIGN:
        return assign(walk, node);
    case SYNTAX_CAST:
        flow = follow(walk, node->first);
        flow.is_written_out = false;
        flow.is_cast = true;
        return flow_converted(flow, &node->variable->type);
    case SYNTAX_DEFINE:
        if (node->variable->initializer) flow = follow_for(walk, node->variable->initializer, node->variable);
        hold(walk, node->variable, flow);
        return flow;
    case SYNTAX_BINARY:
        if (is_short_circuit(walk->state.sketch, node)) return branch(walk, node);
        flow = follow(walk, node->first);
        return roundings_operate(&walk->state, node, flow, follow(walk, node->first->next));
    case SYNTAX_CHOICE:
    case SYNTAX_IF:
    case SYNTAX_SWITCH:
        return branch(walk, node);
    case SYNTAX_FOR:
    case SYNTAX_WHILE:
    case SYNTAX_DO:
        loop(walk, node);
        return flow;
    case SYNTAX_RETURN:
        flow = follow_children(walk, node);
        walk->result = flow_either(walk->result, flow);
        return flow;
    case SYNTAX_LABEL:
        walk->state.stretch++;
        return follow_children(walk, node);
    default:
        return follow_children(walk, node);
    }
}

bool products_check(struct sketch *sketch, bool has_unsafe_math) {
    struct walk walk = {.state = {.sketch = sketch, .has_unsafe_math = has_unsafe_math}};
    follow(&walk, sketch->kernel->body);
    ARRAY_FREE(walk.changes);
    if (walk.state.open_sum && walk.has_needless_store)
        sketch_decline(sketch, walk.state.open_sum->token,
                       "adds a product from elsewhere, and stores twice through a restrict pointer; use fma");
    return !(walk.state.open_sum && walk.state.has_merges);
}
