#include "fusion/kernel/parser.h"

#include <stdarg.h>
#include <stdio.h>

/* A kernel beyond these is no launch-bound one, and would make the generated source large. */
enum { MAX_KERNEL_TOKENS = 40000, MAX_EXPANDED_NODES = 200000 };

void sketch_decline(struct sketch *sketch, uint32_t token, const char *format, ...) {
    if (sketch->reason[0]) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sketch->reason, sizeof sketch->reason, format, arguments);
    va_end(arguments);
    size_t length = strlen(sketch->reason);
    snprintf(sketch->reason + length, sizeof sketch->reason - length, " (%s:%u)",
             unit_file_name(sketch->unit, &sketch->tokens[token]), sketch->tokens[token].line);
}

void parser_fail(struct body_parser *parser) {
    SKETCH_GIVE_UP(parser->sketch, parser->at, "has `%s` where the analysis does not expect it",
                   parser->tokens[parser->at].text);
}

static void fail_too_deep(struct body_parser *parser) {
    SKETCH_GIVE_UP(parser->sketch, parser->at, "is nested too deeply");
}

bool parser_descend(struct body_parser *parser) {
    if (++parser->depth > MAX_SYNTAX_DEPTH) fail_too_deep(parser);
    return !parser->sketch->is_opaque;
}

bool parser_accept(struct body_parser *parser, const char *text) {
    if (parser->sketch->is_opaque || !token_is(&parser->tokens[parser->at], text)) return false;
    parser->at++;
    return true;
}

void parser_expect(struct body_parser *parser, const char *text) {
    if (!parser_accept(parser, text)) parser_fail(parser);
}

struct syntax *node_begin(struct body_parser *parser, enum syntax_kind kind) {
    struct routine *routine = parser->routine;
    if (routine->pool_used == routine->pool_size) parser_fail(parser);
    struct syntax *node = parser->sketch->is_opaque ? &parser->spare : &routine->pool[routine->pool_used++];
    *node = (struct syntax){.kind = kind, .span = {parser->at, parser->at}, .token = parser->at};
    return node;
}

struct syntax *node_around(struct body_parser *parser, enum syntax_kind kind, struct syntax *first) {
    uint32_t begin = first->span.begin;
    struct syntax *node = node_begin(parser, kind);
    node->span.begin = begin;
    node_add(parser, node, NULL, first);
    return node;
}

struct syntax *node_add(struct body_parser *parser, struct syntax *node, struct syntax *last,
                        struct syntax *child) {
    if (parser->sketch->is_opaque) return child;
    *(last ? &last->next : &node->first) = child;
    node->effects |= child->effects;
    if (child->height >= node->height) node->height = child->height + 1;
    return child;
}

struct syntax *node_end(struct body_parser *parser, struct syntax *node) {
    node->span.end = parser->at;
    if (node->height > MAX_SYNTAX_DEPTH) fail_too_deep(parser);
    return node;
}

struct variable *parser_lookup(const struct body_parser *parser, const struct token *token) {
    struct variable *variable = parser->scope;
    while (variable && parser->tokens[variable->name].symbol != token->symbol)
        variable = variable->outer;
    return variable;
}

bool parser_at_type(const struct body_parser *parser, uint32_t at) {
    at = attribute_end(parser->sketch->unit, at);
    return !parser_lookup(parser, &parser->tokens[at]) && specifiers_end(parser->sketch->unit, at) != at;
}

static void parse_parameters(struct body_parser *parser) {
    const struct declaration *declaration = parser->routine->declaration;
    for (size_t i = 0; i < declaration->parameter_count && !parser->sketch->is_opaque; i++) {
        struct span tokens = declaration->parameters[i].tokens;
        parser->at = specifiers_end(parser->sketch->unit, tokens.begin);
        struct variable *parameter = parse_variable(parser, (struct span){tokens.begin, parser->at}, NULL);
        if (parser->at != tokens.end) parser_fail(parser);
        parameter->is_parameter = true;
        if (parameter->type.dimensions && !parameter->type.pointers) {
            parameter->type.dimensions--;
            parameter->type.pointers++;
            parameter->is_exposed = false;
        }
    }
}

static void parse_routine(struct body_parser *parser) {
    const struct declaration *declaration = parser->routine->declaration;
    for (uint32_t at = declaration->tokens.begin; at < declaration->body.begin; at++)
        if (token_is(&parser->tokens[at], "overloadable") ||
            token_is(&parser->tokens[at], "__overloadable__"))
            SKETCH_GIVE_UP(parser->sketch, at, "calls an overloaded function");
    struct span specifiers = {declaration->tokens.begin,
                              specifiers_end(parser->sketch->unit, declaration->tokens.begin)};
    parser->routine->result = (struct variable){.name = declaration->name,
                                                .specifiers = specifiers,
                                                .declarator = {specifiers.end, declaration->name + 1},
                                                .type = type_of(parser->sketch->unit, specifiers)};
    for (uint32_t at = specifiers.end; at < declaration->name; at++)
        if (token_is(&parser->tokens[at], "*")) parser->routine->result.type.pointers++;
    parse_parameters(parser);
    parser->at = declaration->body.begin;
    parser->routine->body = parse_statement(parser);
}

static struct routine *routine_create(const struct declaration *declaration) {
    size_t tokens = declaration->tokens.end - declaration->tokens.begin;
    struct routine *routine = NEW(struct routine);
    if (!routine) return NULL;
    routine->declaration = declaration;
    routine->pool_size = 2 * tokens;
    routine->pool = NEW_ARRAY(struct syntax, routine->pool_size);
    routine->variables = NEW_ARRAY(struct variable, tokens);
    return routine;
}

struct routine *parser_routine(struct body_parser *parser, const struct declaration *declaration) {
    struct sketch *sketch = parser->sketch;
    struct routine **link = &sketch->kernel;
    while (*link && (*link)->declaration != declaration)
        link = &(*link)->next;
    size_t tokens = declaration->tokens.end - declaration->tokens.begin;
    if (*link) {
        if (!(*link)->body) SKETCH_GIVE_UP(sketch, parser->at, "is recursive");
    } else if (tokens > *parser->tokens_left) {
        SKETCH_GIVE_UP(sketch, declaration->name, "has more than %d tokens", MAX_KERNEL_TOKENS);
    } else if (!(*link = routine_create(declaration)) || !(*link)->pool || !(*link)->variables) {
        sketch->out_of_memory = sketch->is_opaque = true;
    } else {
        *parser->tokens_left -= tokens;
        parse_routine(&(struct body_parser){.sketch = sketch,
                                            .tokens = parser->tokens,
                                            .routine = *link,
                                            .depth = parser->depth + 2,
                                            .tokens_left = parser->tokens_left});
    }
    return sketch->is_opaque ? NULL : *link;
}

bool syntax_any(const struct syntax *node, bool (*test)(const struct syntax *node, const void *context),
                const void *context) {
    if (test(node, context) || (node->callee && syntax_any(node->callee->body, test, context))) return true;
    FOR_CHILDREN(child, node)
        if (syntax_any(child, test, context)) return true;
    return false;
}

int outcome_inside(const struct sketch *sketch, const struct syntax *condition) {
    if (condition->inside) return condition->inside > 0 ? 1 : -1;
    if (syntax_is(sketch, condition, SYNTAX_UNARY, "!")) return -outcome_inside(sketch, condition->first);
    if (!is_short_circuit(sketch, condition)) return 0;
    int left = outcome_inside(sketch, condition->first);
    return left == outcome_inside(sketch, condition->first->next) ? left : 0;
}

static bool exhausts(const struct syntax *node, const void *context) {
    (void)node;
    size_t *const *left = context;
    return --**left == 0;
}

void sketch_parse(struct sketch *sketch, const struct unit *unit, const struct declaration *kernel) {
    sketch->unit = unit;
    sketch->tokens = unit->tokens.at;
    size_t tokens_left = MAX_KERNEL_TOKENS;
    struct body_parser parser = {.sketch = sketch, .tokens = sketch->tokens, .tokens_left = &tokens_left};
    if (!parser_routine(&parser, kernel)) return;
    /* Walks visit a function once for each call, which could be exponential. */
    size_t nodes_left = MAX_EXPANDED_NODES, *left = &nodes_left;
    if (syntax_any(sketch->kernel->body, exhausts, &left))
        SKETCH_GIVE_UP(sketch, kernel->name, "is too large with its calls expanded");
}

void sketch_free(struct sketch *sketch) {
    for (struct routine *routine = sketch->kernel, *next; routine; routine = next) {
        next = routine->next;
        heap_free(routine->pool);
        heap_free(routine->variables);
        heap_free(routine);
    }
}
