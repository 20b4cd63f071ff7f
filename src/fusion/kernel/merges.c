#include "fusion/kernel/merges.h"

static bool is_library_call(const struct syntax *node, const void *unused) {
    (void)unused;
    return node->builtin && node->builtin->kind != BUILTIN_ITEM_ID &&
           node->builtin->kind != BUILTIN_GEOMETRY && node->builtin->kind != BUILTIN_BARRIER;
}

bool calls_library(const struct syntax *node) {
    return syntax_any(node, is_library_call, NULL);
}

static bool ends_in_merge(const struct sketch *sketch, const struct syntax *node) {
    return is_short_circuit(sketch, node) || node->kind == SYNTAX_CHOICE ||
           (node->kind == SYNTAX_IF && !is_early_return(node));
}

/* Its paths lead to the arms, and carry no value there. */
static bool is_plain_condition(const struct syntax *parent, const struct syntax *node) {
    return parent->kind == SYNTAX_IF && node == parent->first && !(node->effects & EFFECT_ASSIGN) &&
           !calls_library(node);
}

bool calls_library_after_merge(const struct sketch *sketch, const struct syntax *node, bool *have_met) {
    bool calls = false;
    *have_met |= is_loop(node) || node->kind == SYNTAX_LABEL;
    FOR_CHILDREN(child, node)
        if (!is_plain_condition(node, child)) calls |= calls_library_after_merge(sketch, child, have_met);
    if (node->callee) calls |= calls_library_after_merge(sketch, node->callee->body, have_met);
    *have_met |= ends_in_merge(sketch, node);
    return calls || (*have_met && is_library_call(node, NULL));
}
