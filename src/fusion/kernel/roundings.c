#include "fusion/kernel/roundings.h"

#include "source/keywords.h"

/* Built-in functions. One that is in none of the first three lists may branch, and may end in a product. */
static const char single_steps[] =
    "fabs fmin fmax min max clamp fma mad floor ceil trunc rint step sign copysign select "
    "bitselect isnan isinf isfinite signbit any all shuffle shuffle2";
static const char ending_settled[] = "sin cos tanh atan log log1p erf round fdim mix";
static const char ending_in_scaling[] = "exp exp2 native_exp sqrt rsqrt";
static const char subtracting[] = "mix distance fast_distance fdim smoothstep";

static void decline(const struct roundings *state, const struct syntax *node, const char *what) {
    if (!state->is_rehearsal) sketch_decline(state->sketch, node->token, "%s", what);
}

static bool may_be_real(const struct roundings *state, struct flow flow) {
    return flow.number == NUMBER_REAL || (flow.number == NUMBER_UNKNOWN && !state->wants_integer);
}

static struct flow ending_in(const struct roundings *state, struct flow flow, enum last_step ending) {
    flow.ending = may_be_real(state, flow) && !flow.is_constant ? ending : ENDS_SETTLED;
    flow.stretch = state->stretch;
    return flow;
}

static void check_term(struct roundings *state, const struct syntax *sum, struct flow term,
                       struct flow other) {
    if (!is_product(term)) return;
    if (other.ending >= ENDS_IN_SCALING)
        decline(state, sum, "adds two products or quotients, of which either could be contracted; use fma");
    /* No compiler moves a product into a loop, unless it can read its factors there as arguments. */
    if (term.stretch < state->loop_stretch && term.is_beyond_arguments && !term.is_merged) return;
    if (term.stretch != state->stretch)
        decline(
            state, sum,
            "adds a product or quotient from before a branch or a call; move it into the sum, or use fma");
    if (term.loops < state->loops)
        decline(state, sum, "adds a product or quotient that could be lifted out of the loop; use fma");
    state->open_sum = sum;
}

static struct flow add(struct roundings *state, const struct syntax *node, struct flow a, struct flow b) {
    struct flow sum = flow_made_of(a, b);
    if (!may_be_real(state, sum)) return sum;
    if (state->has_unsafe_math && (a.ending == ENDS_IN_SUM || b.ending == ENDS_IN_SUM))
        decline(state, node, "is built with unsafe math, and has sums that could be reordered");
    /* A cast may widen the sum, and unsafe math leaves all contraction to the later passes. */
    bool is_contracted = (a.is_written_out && !(b.is_cast && is_product(b))) ||
                         (b.is_written_out && !(a.is_cast && is_product(a)));
    if (!sum.is_constant && (state->has_unsafe_math || !is_contracted)) {
        check_term(state, node, a, b);
        check_term(state, node, b, a);
    }
    return ending_in(state, sum, ENDS_IN_SUM);
}

static struct flow multiply(const struct roundings *state, const struct syntax *node, struct flow a,
                            struct flow b, bool divides) {
    enum last_step ending = divides && !b.is_constant ? ENDS_IN_HIDDEN_PRODUCT : ENDS_IN_PRODUCT;
    if ((a.is_power_of_two || b.is_power_of_two) && !state->has_unsafe_math) ending = ENDS_IN_SCALING;
    struct flow product = ending_in(state, flow_made_of(a, b), ending);
    product.is_power_of_two = a.is_power_of_two && b.is_power_of_two && product.number == NUMBER_REAL;
    product.is_written_out = !divides && product.ending != ENDS_SETTLED;
    if (state->has_unsafe_math && (is_product(a) || is_product(b)))
        decline(state, node, "is built with unsafe math, and has products that could be reordered");
    return product;
}

struct flow roundings_operate(struct roundings *state, const struct syntax *node, struct flow a,
                              struct flow b) {
    const char *sign = state->sketch->tokens[node->token].text;
    if (is_one_of(sign, "+ - += -= ++ --")) {
        struct flow sum = add(state, node, a, b);
        FOR_CHILDREN(operand, node)
            if (operand->kind == SYNTAX_VARIABLE && state->open_sum == node)
                operand->variable->held.was_added = true;
        return sum;
    }
    if (is_one_of(sign, "* *= / /=")) return multiply(state, node, a, b, *sign == '/');
    return *sign == ',' ? flow_either(a, b)
                        : flow_converted(flow_made_of(a, b), &(struct type_info){.name = "int"});
}

void roundings_reuse(struct roundings *state, const struct syntax *use) {
    const struct held *held = &use->variable->held;
    state->has_merges |= held->flow.is_merged && held->flow.number != NUMBER_INTEGER;
    if (held->was_added && held->flow.ending == ENDS_IN_PRODUCT && held->flow.stretch != state->stretch)
        decline(state, use, "adds a product, and uses it again after a branch or a call; use fma");
}

void roundings_pass(struct roundings *state, const struct syntax *call, struct flow a, struct flow b) {
    a.is_written_out = b.is_written_out = false;
    if (is_one_of(state->sketch->tokens[call->token].text, subtracting)) add(state, call, a, b);
}

struct flow roundings_call(struct roundings *state, const struct syntax *call, struct flow arguments) {
    const char *name = state->sketch->tokens[call->token].text;
    if (strncmp(name, "convert_", strlen("convert_")) == 0 || strncmp(name, "as_", strlen("as_")) == 0)
        return flow_converted(arguments, &(struct type_info){.name = name});
    if (call->builtin->kind != BUILTIN_PURE || arguments.number == NUMBER_INTEGER ||
        is_one_of(name, single_steps))
        return arguments;
    state->stretch++;
    bool scales = is_one_of(name, ending_in_scaling) && !state->has_unsafe_math && !arguments.is_constant;
    arguments.is_merged = !scales;
    state->has_merges |= !scales;
    if (is_one_of(name, ending_settled)) return arguments;
    arguments.ending = scales ? ENDS_IN_SCALING : ENDS_IN_HIDDEN_PRODUCT;
    /* These are parted from their sum: a constant leaves its loop, and a call stays when the sum moves. */
    bool stays = arguments.is_constant || is_one_of(name, "native_divide half_divide");
    arguments.stretch = state->stretch - stays;
    return arguments;
}
