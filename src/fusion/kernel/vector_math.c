#include "fusion/kernel/vector_math.h"

#include "source/keywords.h"

enum { FOLLOWED_VARIABLES = 4 };

/* The library's own products may be contracted with its own subtractions. The author's never are. */
static bool is_library_product(const struct syntax *node, const void *context) {
    const struct sketch *sketch = context;
    return node->builtin && is_one_of(sketch->tokens[node->token].text,
                                      "dot cross smoothstep radians degrees native_divide half_divide");
}

/* In a kernel that makes one somewhere. */
static bool may_be_library_product(const struct sketch *sketch, const struct syntax *node, unsigned depth) {
    if (node->kind == SYNTAX_VARIABLE) {
        const struct variable *variable = node->variable;
        if (variable->initializer && !variable->assignments && depth)
            return may_be_library_product(sketch, variable->initializer, depth - 1);
        bool is_argument = variable->is_parameter && !variable->assignments &&
                           variable->name > sketch->kernel->declaration->name;
        return !is_argument && !is_pointer(variable);
    }
    if (node->kind == SYNTAX_CALL)
        return node->callee ? syntax_any(node, is_library_product, sketch) : is_library_product(node, sketch);
    if (node->kind == SYNTAX_BINARY && !syntax_is(sketch, node, SYNTAX_BINARY, ",")) return false;
    FOR_CHILDREN(child, node)
        if (may_be_library_product(sketch, child, depth)) return true;
    return false;
}

static bool subtracts_library_product(const struct sketch *sketch, const struct syntax *call) {
    const char *name = sketch->tokens[call->token].text;
    if (!is_one_of(name, "mix distance fast_distance smoothstep")) return false;
    FOR_CHILDREN(argument, call) {
        bool is_weight = !argument->next && strcmp(name, "mix") == 0;
        if (!is_weight && may_be_library_product(sketch, argument, FOLLOWED_VARIABLES)) return true;
    }
    return false;
}

void vector_math_check(struct sketch *sketch, bool uses_doubles) {
    bool has_library_product = syntax_any(sketch->kernel->body, is_library_product, sketch);
    for (const struct routine *routine = sketch->kernel; routine; routine = routine->next) {
        for (const struct syntax *node = routine->pool; node < routine->pool + routine->pool_used; node++) {
            const char *name = sketch->tokens[node->token].text;
            if (node->builtin && (is_one_of(name, "rsqrt mad") ||
                                  (uses_doubles && is_one_of(name, "length distance normalize")) ||
                                  (has_library_product && subtracts_library_product(sketch, node))))
                sketch_decline(sketch, node->token,
                               "calls %s, which this driver rounds differently in vectorised code", name);
        }
    }
}
