#include "fusion/kernel/products.h"

#include "source/keywords.h"

struct walk {
    struct sketch *sketch;
    const struct routine *routine;
    uint32_t branch;     /* the token of the latest branch */
    uint32_t branch_end; /* of the arm being walked: what is assigned in it merges with other values there */
    uint32_t loop;       /* where the innermost loop starts; nothing is moved down into one */
    uint32_t loop_end;
};

/* The token of the product that the value may be, or 0. */
static uint32_t product_in(const struct sketch *sketch, const struct syntax *node) {
    if (node->kind == SYNTAX_VARIABLE)
        return node->token < node->variable->product_end ? node->variable->product : 0;
    if (syntax_is(sketch, node, SYNTAX_BINARY, "*") ||
        (syntax_is(sketch, node, SYNTAX_BINARY, "/") && node->first->next->kind == SYNTAX_LITERAL))
        return node->token;
    if (node->callee) {
        const struct syntax *last = last_child(node->callee->body);
        return last && last->kind == SYNTAX_RETURN && last->first && product_in(sketch, last->first)
                   ? node->token
                   : 0;
    }
    uint32_t product = 0;
    if (node->kind == SYNTAX_UNARY || node->kind == SYNTAX_CAST || node->kind == SYNTAX_MEMBER ||
        node->kind == SYNTAX_LIST)
        FOR_CHILDREN(child, node)
            if (!product) product = product_in(sketch, child);
    return product;
}

static bool is_sum(const struct syntax *node, const void *context) {
    const struct sketch *sketch = context;
    return (node->kind == SYNTAX_BINARY || node->kind == SYNTAX_ASSIGN) &&
           is_one_of(sketch->tokens[node->token].text, "+ - += -=");
}

static void note_value(const struct walk *walk, struct variable *variable, uint32_t product) {
    variable->product = variable->type.is_integer || is_pointer(variable) ? 0 : product;
    variable->product_end = walk->branch_end;
}

/* A variable that is assigned once stands for its initializer, a few levels deep. */
enum { FOLLOWED_VARIABLES = 4 };

static const struct syntax *definition_of(const struct syntax *node, unsigned depth) {
    return node->kind == SYNTAX_VARIABLE && depth && !node->variable->assignments
               ? node->variable->initializer
               : NULL;
}

static bool uses_struct_argument(const struct syntax *node, unsigned depth) {
    const struct syntax *definition = definition_of(node, depth);
    if (definition) return uses_struct_argument(definition, depth - 1);
    if (node->kind == SYNTAX_VARIABLE)
        return node->variable->is_parameter && node->variable->type.is_record && !is_pointer(node->variable);
    /* What an index is made of does not reach the value. */
    if (node->kind == SYNTAX_INDEX) return uses_struct_argument(node->first, depth);
    FOR_CHILDREN(child, node)
        if (uses_struct_argument(child, depth)) return true;
    return false;
}

static bool is_made_of_arguments(const struct syntax *node, unsigned depth) {
    const struct syntax *definition = definition_of(node, depth);
    if (definition) return is_made_of_arguments(definition, depth - 1);
    if (node->kind == SYNTAX_VARIABLE) return node->variable->is_parameter && !is_pointer(node->variable);
    if (node->kind == SYNTAX_CALL) return false;
    FOR_CHILDREN(child, node)
        if (!is_made_of_arguments(child, depth)) return false;
    return true;
}

static bool changes_in_loop(const struct walk *walk, const struct syntax *node, unsigned depth) {
    const struct syntax *definition = definition_of(node, depth);
    if (definition) return changes_in_loop(walk, definition, depth - 1);
    const struct routine *routine = walk->routine;
    for (size_t i = 0; node->kind == SYNTAX_VARIABLE && i < routine->pool_used; i++) {
        const struct syntax *other = &routine->pool[i];
        if (other->kind == SYNTAX_ASSIGN && other->variable == node->variable && other->token > walk->loop &&
            other->token < walk->loop_end)
            return true;
    }
    FOR_CHILDREN(child, node)
        if (changes_in_loop(walk, child, depth)) return true;
    return false;
}

/* Whether a compiler may compute the product once, ahead of the loop that adds it, or may not. */
static bool may_leave_loop(const struct walk *walk, const struct syntax *product) {
    if (!walk->loop) return false;
    return product->token > walk->loop ? !changes_in_loop(walk, product, FOLLOWED_VARIABLES)
                                       : is_made_of_arguments(product, FOLLOWED_VARIABLES);
}

/* The driver reads an argument, or a member of one, where it is used, and a fused kernel has it in a
 * register. For a product of an earlier statement, that decides whether it is contracted in a loop, and which
 * of two is. Within one expression the compiler has chosen before it can tell. */
static void check_earlier_product(const struct walk *walk, const struct syntax *sum, uint32_t token,
                                  bool has_rival) {
    const struct routine *routine = walk->routine;
    for (const struct syntax *node = routine->pool; node < routine->pool + routine->pool_used; node++) {
        if (node->token != token ||
            (node->kind != SYNTAX_BINARY && node->kind != SYNTAX_ASSIGN && !node->callee))
            continue;
        if ((has_rival && uses_struct_argument(node, FOLLOWED_VARIABLES)) || may_leave_loop(walk, node))
            sketch_decline(walk->sketch, sum->token,
                           "adds a product that an earlier statement made; write the product in the sum");
    }
}

static void check_sum(const struct walk *walk, const struct syntax *sum) {
    unsigned products = 0;
    FOR_CHILDREN(operand, sum)
        products += product_in(walk->sketch, operand) != 0;
    FOR_CHILDREN(operand, sum) {
        uint32_t product = product_in(walk->sketch, operand);
        if (product && product < sum->span.begin) check_earlier_product(walk, sum, product, products > 1);
        if (product > walk->loop && product < walk->branch && product < sum->span.begin)
            sketch_decline(walk->sketch, sum->token,
                           "adds a product that was made before a branch; move the product next to the sum");
    }
}

static void visit(struct walk *walk, const struct syntax *node) {
    struct walk outer = *walk;
    bool branches = node->kind == SYNTAX_IF || node->kind == SYNTAX_SWITCH || node->kind == SYNTAX_CHOICE ||
                    syntax_is(walk->sketch, node, SYNTAX_BINARY, "&&") ||
                    syntax_is(walk->sketch, node, SYNTAX_BINARY, "||");
    bool loops = is_loop(node);
    if (loops) {
        walk->loop = node->token;
        walk->loop_end = node->span.end;
    }
    FOR_CHILDREN(child, node) {
        if (loops || (branches && child != node->first)) {
            walk->branch = child->span.begin;
            walk->branch_end = child->span.end;
        }
        visit(walk, child);
    }
    walk->loop = outer.loop;
    walk->loop_end = outer.loop_end;
    walk->branch_end = outer.branch_end;
    if (is_sum(node, walk->sketch) || (node->callee && syntax_any(node->callee->body, is_sum, walk->sketch)))
        check_sum(walk, node);
    if (node->kind == SYNTAX_DEFINE && node->variable->initializer)
        note_value(walk, node->variable, product_in(walk->sketch, node->variable->initializer));
    if (node->kind != SYNTAX_ASSIGN || !node->variable) return;
    bool scales =
        syntax_is(walk->sketch, node, SYNTAX_ASSIGN, "*=") ||
        (syntax_is(walk->sketch, node, SYNTAX_ASSIGN, "/=") && node->first->next->kind == SYNTAX_LITERAL);
    if (syntax_is(walk->sketch, node, SYNTAX_ASSIGN, "="))
        note_value(walk, node->variable, product_in(walk->sketch, node->first->next));
    else
        note_value(walk, node->variable, scales ? node->token : 0);
}

void products_check(struct sketch *sketch) {
    for (const struct routine *routine = sketch->kernel; routine; routine = routine->next)
        visit(&(struct walk){.sketch = sketch, .routine = routine, .branch_end = routine->body->span.end},
              routine->body);
}
