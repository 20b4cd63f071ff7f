#include "fusion/kernel/sums.h"

#include "source/keywords.h"

struct search {
    struct sketch *sketch;
    bool has_sums;
};

static bool is_x(const struct syntax *node, const void *sketch) {
    if (node->kind == SYNTAX_VARIABLE) return node->variable->follows_x;
    return node->builtin && node->builtin->kind == BUILTIN_ITEM_ID &&
           (!node->first || syntax_is(sketch, node->first, SYNTAX_LITERAL, "0"));
}

static bool follows_x(const struct search *search, const struct syntax *node) {
    return node && syntax_any(node, is_x, search->sketch);
}

static bool is_declared_in(const struct variable *variable, const struct syntax *loop) {
    return variable->declarator.begin > loop->span.begin && variable->declarator.begin < loop->span.end;
}

static bool moves_in(const struct syntax *node, const void *loop) {
    return node->kind == SYNTAX_VARIABLE &&
           (node->variable->assignments || is_declared_in(node->variable, loop)) &&
           (node->variable->type.is_integer || is_pointer(node->variable));
}

static bool names(const struct syntax *node, const void *variable) {
    return node->kind == SYNTAX_VARIABLE && node->variable == variable;
}

static bool accumulates(const struct search *search, const struct syntax *assignment,
                        const struct syntax *loop) {
    const struct token *tokens = search->sketch->tokens;
    const struct syntax *target = assignment->first, *value = target->next, *base = target;
    while (base->first)
        base = base->first;
    const struct variable *variable = base->kind == SYNTAX_VARIABLE ? base->variable : NULL;
    bool is_vector =
        variable && variable->type.name && !variable->type.is_scalar && target->kind != SYNTAX_MEMBER;
    if (!value || (variable && (variable->type.is_integer || is_vector || is_declared_in(variable, loop))) ||
        (target == base && variable && is_pointer(variable)) || syntax_any(target, moves_in, loop))
        return false;
    if (!token_is(&tokens[assignment->token], "="))
        return is_one_of(tokens[assignment->token].text, "+= -= *=");
    bool is_extreme = value->builtin && is_one_of(tokens[value->token].text, "min max fmin fmax");
    return !is_extreme && syntax_any(value, names, variable);
}

static void visit(struct search *search, const struct syntax *node, const struct syntax *loop) {
    if (is_loop(node)) loop = node->effects & EFFECT_BARRIER ? NULL : node->is_short ? loop : node;
    FOR_CHILDREN(child, node)
        visit(search, child, loop);
    if (node->callee) {
        struct variable *parameter = node->callee->variables;
        FOR_CHILDREN(argument, node)
            parameter++->follows_x = follows_x(search, argument);
        visit(search, node->callee->body, NULL);
    }
    if (node->kind == SYNTAX_DEFINE)
        node->variable->follows_x = follows_x(search, node->variable->initializer);
    if (node->kind != SYNTAX_ASSIGN) return;
    bool varies = follows_x(search, node->first->next) ||
                  (!syntax_is(search->sketch, node, SYNTAX_ASSIGN, "=") && follows_x(search, node->first));
    if (node->variable) node->variable->follows_x = varies;
    if (!loop || !accumulates(search, node, loop)) return;
    search->has_sums = true;
    if (!varies)
        sketch_decline(search->sketch, node->token,
                       "adds up floats that are the same along x in a loop, which this driver reorders");
}

bool sums_check(struct sketch *sketch) {
    struct search search = {sketch, false};
    const struct syntax *body = sketch->kernel->body;
    visit(&search, body, NULL);
    /* Without barriers the driver turns a leading bounds check into the limits of its loop over work-items.
     */
    FOR_CHILDREN(child, body)
        if (search.has_sums && !(body->effects & EFFECT_BARRIER) && child->kind == SYNTAX_IF &&
            child->effects & (EFFECT_RETURN | EFFECT_LOOP) && !outcome_inside(sketch, child->first) &&
            follows_x(&search, child->first))
            sketch_decline(
                sketch, child->token,
                "adds up floats in a loop under a condition on its id, which this driver may reorder");
    return search.has_sums;
}
