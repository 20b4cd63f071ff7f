#include "fusion/kernel/tracer.h"

#include "source/keywords.h"

enum { MAX_CONDITION_DEPTH = 12, SMALL_CONSTANT = 16 };

static const char *operator_of(const struct tracer *tracer, const struct syntax *node) {
    bool has_one = node->kind == SYNTAX_BINARY || node->kind == SYNTAX_UNARY;
    return has_one ? tracer->sketch->tokens[node->token].text : "?";
}

static bool is_comparison(const char *operator_text) {
    return is_one_of(operator_text, "< <= > >= == !=");
}

/* Looks through `bool inside = i < n;`. */
static struct syntax *named_condition(const struct tracer *tracer, const struct syntax *node) {
    const struct variable *variable = node->kind == SYNTAX_VARIABLE ? node->variable : NULL;
    if (!variable || variable->assignments || variable->is_exposed || !variable->initializer) return NULL;
    return is_one_of(operator_of(tracer, variable->initializer), "< <= > >= == != && || !")
               ? variable->initializer
               : NULL;
}

/* False for "not equal", which is no box. */
static bool comparison_of(const struct tracer *tracer, const struct syntax *node, bool truth,
                          struct comparison *comparison) {
    const char *text = operator_of(tracer, node);
    bool is_equality = text[0] == '=' || text[0] == '!';
    bool swaps = !is_equality && (text[0] == '>') == truth;
    bool is_strict = !text[1] == truth;
    *comparison = (struct comparison){node->compared[swaps], node->compared[!swaps],
                                      is_equality ? RELATION_EQUAL
                                      : is_strict ? RELATION_LESS
                                                  : RELATION_AT_MOST,
                                      node->compares_signed};
    return !is_equality || (text[0] == '=') == truth;
}

static bool same_comparison(const struct comparison *a, const struct comparison *b) {
    return a->left == b->left && a->right == b->right && a->relation == b->relation &&
           a->is_signed == b->is_signed;
}

/* One side moves along one axis, and the other stands still. */
static bool bounds_an_axis(const struct access_map *map, const struct syntax *node) {
    unsigned left = map->terms[node->compared[0]].axes, right = map->terms[node->compared[1]].axes;
    unsigned axes = left | right;
    return node->compared[0] && node->compared[1] && (!left || !right) && axes && !(axes & (axes - 1)) &&
           axes < 1U << AXIS_SWEEP;
}

static void add_guard(struct tracer *tracer, struct comparison comparison) {
    struct access_map *map = tracer->map;
    uint16_t index = 1;
    while (index < map->guard_count && !(map->guards[index].outer == tracer->guard &&
                                         same_comparison(&map->guards[index].comparison, &comparison)))
        index++;
    if (index == MAX_GUARDS) return;
    if (index == map->guard_count)
        map->guards[map->guard_count++] = (struct guard){comparison, tracer->guard};
    tracer->guard = index;
}

static void assume(struct tracer *tracer, const struct syntax *node, bool truth, unsigned depth) {
    const char *text = operator_of(tracer, node);
    struct comparison comparison;
    if (depth == MAX_CONDITION_DEPTH) return;
    if (named_condition(tracer, node)) {
        assume(tracer, named_condition(tracer, node), truth, depth + 1);
    } else if (strcmp(text, "!") == 0) {
        assume(tracer, node->first, !truth, depth + 1);
    } else if (strcmp(text, truth ? "&&" : "||") == 0) {
        FOR_CHILDREN(part, node)
            assume(tracer, part, truth, depth + 1);
    } else if (is_comparison(text) && bounds_an_axis(tracer->map, node) &&
               comparison_of(tracer, node, truth, &comparison)) {
        add_guard(tracer, comparison);
    }
}

void trace_assume(struct tracer *tracer, const struct syntax *condition, bool truth) {
    if (!tracer->is_unstructured) assume(tracer, condition, truth, 0);
}

/* A wrong guess costs only speed: outside the interior the comparison is made as written. */
static void choose_outcome(struct tracer *tracer, struct syntax *node, int likely) {
    struct access_map *map = tracer->map;
    if (node->inside || node->effects & (EFFECT_ASSIGN | EFFECT_STORE | EFFECT_BARRIER)) return;
    const char *text = operator_of(tracer, node);
    bool id_is_left = map->terms[node->compared[0]].axes != 0;
    uint16_t id = node->compared[!id_is_left], bound = node->compared[id_is_left];
    bool lies_above = map->terms[bound].kind == TERM_CONSTANT && map->terms[bound].constant <= SMALL_CONSTANT;
    struct comparison comparison = {lies_above ? bound : id, lies_above ? id : bound, RELATION_LESS,
                                    node->compares_signed};
    bool truth = text[0] == '!';
    if (text[0] == '<' || text[0] == '>') {
        truth = likely ? likely > 0 : ((text[0] == '>') == id_is_left) == lies_above;
        comparison_of(tracer, node, truth, &comparison);
    }
    uint16_t index = 0;
    while (index < map->interior_count && !same_comparison(&map->interior[index], &comparison))
        index++;
    if (index == MAX_INTERIOR) return;
    if (index == map->interior_count) map->interior[map->interior_count++] = comparison;
    node->inside = truth ? 1 : -1;
}

static void choose(struct tracer *tracer, struct syntax *node, int likely, unsigned depth) {
    const char *text = operator_of(tracer, node);
    if (depth == MAX_CONDITION_DEPTH) return;
    if (named_condition(tracer, node)) {
        choose(tracer, named_condition(tracer, node), likely, depth + 1);
    } else if (strcmp(text, "!") == 0) {
        choose(tracer, node->first, -likely, depth + 1);
    } else if (is_one_of(text, "&& ||")) {
        FOR_CHILDREN(part, node)
            choose(tracer, part, text[0] == '&' ? 1 : -1, depth + 1);
    } else if (is_comparison(text) && bounds_an_axis(tracer->map, node)) {
        choose_outcome(tracer, node, likely);
    }
}

void trace_interior(struct tracer *tracer, struct syntax *condition, int likely) {
    /* A helper's comparison may mean something else at each call. */
    if (tracer->routine == tracer->sketch->kernel && !tracer->is_unstructured)
        choose(tracer, condition, likely, 0);
}
