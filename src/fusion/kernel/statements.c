#include "fusion/kernel/parser.h"

#include "source/keywords.h"

static void check_specifiers(struct body_parser *parser, struct variable *variable) {
    struct span specifiers = variable->specifiers;
    for (uint32_t at = specifiers.begin; at < specifiers.end; at++) {
        const struct token *token = &parser->tokens[at];
        bool has_members = token_is(token, "{");
        variable->is_const |= token->keyword == KEYWORD_CONST;
        if (token->keyword == KEYWORD_OPAQUE_TYPE || token->keyword == KEYWORD_ACCESS)
            SKETCH_GIVE_UP(parser->sketch, at, "uses the type %s", token->text);
        if (token->keyword == KEYWORD_STATIC || token->keyword == KEYWORD_EXTERN)
            SKETCH_GIVE_UP(parser->sketch, at, "declares a %s variable", token->text);
        /* Names that these declare could hide others. */
        if (token->keyword == KEYWORD_TYPEDEF || (has_members && token[-1].keyword == KEYWORD_ENUM) ||
            (has_members && token[-2].keyword == KEYWORD_ENUM) ||
            (has_members && token_is_identifier(token - 1) &&
             unit_lookup_tag(parser->sketch->unit, token - 1)))
            SKETCH_GIVE_UP(parser->sketch, at, "declares a type inside a function");
        if (has_members) at = token->match;
    }
}

static void parse_bounds(struct body_parser *parser, struct variable *variable, struct syntax *define) {
    struct syntax *last = NULL;
    while (!parser->sketch->is_opaque && token_is(current(parser), "[")) {
        uint32_t close = current(parser)->match;
        variable->type.dimensions++;
        if (define && ++parser->at != close) last = node_add(parser, define, last, parse_expression(parser));
        parser->at = close + 1;
    }
    if (variable->type.dimensions > 8) parser_fail(parser);
}

struct variable *parse_variable(struct body_parser *parser, struct span specifiers, struct syntax *define) {
    const struct unit *unit = parser->sketch->unit;
    struct variable *variable = &parser->routine->variables[parser->routine->variable_count++];
    *variable = (struct variable){.name = NO_TOKEN,
                                  .specifiers = specifiers,
                                  .declarator.begin = parser->at,
                                  .type = type_of(unit, specifiers)};
    check_specifiers(parser, variable);

    bool is_grouped = false; /* as in (*row)[4] */
    for (;; parser->at++) {
        parser->at = attribute_end(unit, parser->at);
        const struct token *token = current(parser);
        if (token_is(token, "*") && variable->type.pointers < UINT8_MAX)
            variable->type.pointers++;
        else if (token_is(token, "(") && !is_grouped)
            is_grouped = true;
        else if (token->keyword < KEYWORD_PRIVATE || token->keyword > KEYWORD_RESTRICT)
            break;
    }
    if (token_is_identifier(current(parser))) variable->name = parser->at++;
    if (is_grouped) parser_expect(parser, ")");
    parse_bounds(parser, variable, define);
    variable->declarator.end = parser->at = attribute_end(unit, parser->at);

    const struct type_info *type = &variable->type;
    bool is_array_of_pointers = type->pointers && type->dimensions && !is_grouped;
    if (type->pointers > 1 || type->may_hold_pointer || is_array_of_pointers)
        parser->sketch->follows_stored_pointers = true;
    variable->is_exposed = is_array_of_pointers || (!type->pointers && !variable->is_const &&
                                                    (type->dimensions || type->may_hold_array));
    if (variable->name != NO_TOKEN) {
        variable->outer = parser->scope;
        parser->scope = variable;
    }
    return variable;
}

static struct syntax *parse_define(struct body_parser *parser, struct span specifiers) {
    struct syntax *define = node_begin(parser, SYNTAX_DEFINE);
    struct variable *variable = define->variable = parse_variable(parser, specifiers, define);
    if (variable->name == NO_TOKEN) parser_fail(parser);
    if (parser_accept(parser, "=")) {
        struct syntax *last = last_child(define);
        variable->initializer = node_add(parser, define, last, parse_initializer(parser));
    }
    if (!is_private(variable) && parser->routine != parser->sketch->kernel)
        sketch_decline(parser->sketch, define->token, "calls a kernel that has variables of its own");
    return node_end(parser, define);
}

static void parse_declaration(struct body_parser *parser, struct syntax *node) {
    node->kind = SYNTAX_DECLARATION;
    struct span specifiers = {parser->at, specifiers_end(parser->sketch->unit, parser->at)};
    parser->at = specifiers.end;
    struct syntax *last = NULL;
    do {
        last = node_add(parser, node, last, parse_define(parser, specifiers));
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

static void parse_block(struct body_parser *parser, struct syntax *node) {
    node->kind = SYNTAX_BLOCK;
    struct variable *outer = parser->scope;
    struct syntax *last = NULL;
    while (!parser->sketch->is_opaque && !parser_accept(parser, "}"))
        last = node_add(parser, node, last, parse_statement(parser));
    parser->scope = outer;
}

static struct syntax *parse_condition(struct body_parser *parser, struct syntax *node, struct syntax *last) {
    parser_expect(parser, "(");
    struct syntax *condition = node_add(parser, node, last, parse_expression(parser));
    parser_expect(parser, ")");
    return condition;
}

static struct syntax *parse_optional(struct body_parser *parser, const char *end) {
    struct syntax *node =
        token_is(current(parser), end) ? node_begin(parser, SYNTAX_NOTHING) : parse_expression(parser);
    parser_expect(parser, end);
    return node;
}

static void parse_for(struct body_parser *parser, struct syntax *node) {
    struct variable *outer = parser->scope;
    parser_expect(parser, "(");
    struct syntax *last = node_add(parser, node, NULL, parse_statement(parser));
    last = node_add(parser, node, last, parse_optional(parser, ";"));
    last = node_add(parser, node, last, parse_optional(parser, ")"));
    node_add(parser, node, last, parse_statement(parser));
    parser->scope = outer;
}

static void parse_controlled(struct body_parser *parser, struct syntax *node, enum syntax_kind kind) {
    node->kind = kind;
    parser->at++;
    if (kind == SYNTAX_FOR) {
        parse_for(parser, node);
    } else if (kind == SYNTAX_DO) {
        struct syntax *body = node_add(parser, node, NULL, parse_statement(parser));
        parser_expect(parser, "while");
        parse_condition(parser, node, body);
        parser_expect(parser, ";");
    } else {
        struct syntax *last = parse_condition(parser, node, NULL);
        last = node_add(parser, node, last, parse_statement(parser));
        if (kind == SYNTAX_IF && parser_accept(parser, "else"))
            node_add(parser, node, last, parse_statement(parser));
    }
    if (kind != SYNTAX_IF) node->effects &= ~(unsigned)EFFECT_BREAK;
    if (kind != SYNTAX_IF && kind != SYNTAX_SWITCH)
        node->effects = (node->effects & ~(unsigned)EFFECT_CONTINUE) | EFFECT_LOOP;
}

static void parse_jump(struct body_parser *parser, struct syntax *node) {
    enum keyword keyword = current(parser)->keyword;
    node->kind = keyword == KEYWORD_RETURN ? SYNTAX_RETURN : SYNTAX_JUMP;
    parser->at++;
    if (keyword == KEYWORD_GOTO) {
        parser->routine->has_goto = true;
        parser->at++;
    } else if (keyword != KEYWORD_RETURN) {
        node->effects |= keyword == KEYWORD_BREAK ? EFFECT_BREAK : EFFECT_CONTINUE;
    } else {
        node->effects |= EFFECT_RETURN;
        if (!token_is(current(parser), ";")) node_add(parser, node, NULL, parse_expression(parser));
    }
    parser_expect(parser, ";");
}

static void parse_label(struct body_parser *parser, struct syntax *node) {
    node->kind = SYNTAX_LABEL;
    struct syntax *last = NULL;
    if (parser->tokens[parser->at++].keyword == KEYWORD_CASE)
        last = node_add(parser, node, NULL, parse_assignment(parser));
    parser_expect(parser, ":");
    node_add(parser, node, last, parse_statement(parser));
}

static void parse_simple(struct body_parser *parser, struct syntax *node) {
    const struct token *token = current(parser);
    if (token_is_identifier(token) && token_is(token + 1, ":")) {
        parse_label(parser, node);
    } else if (parser_at_type(parser, parser->at)) {
        parse_declaration(parser, node);
    } else if (parser_accept(parser, "{")) {
        parse_block(parser, node);
    } else if (!parser_accept(parser, ";")) {
        node->kind = SYNTAX_EXPRESSION;
        node_add(parser, node, NULL, parse_expression(parser));
        parser_expect(parser, ";");
    }
}

/* Pragmas, and the attributes of a loop, belong to the statement that follows. */
static void skip_hints(struct body_parser *parser) {
    for (; current(parser)->kind == TOKEN_PRAGMA; parser->at++)
        parser->routine->has_pragma |= pragma_affects_results(current(parser));
    if (!parser_at_type(parser, parser->at)) parser->at = attribute_end(parser->sketch->unit, parser->at);
}

struct syntax *parse_statement(struct body_parser *parser) {
    static const enum syntax_kind controlled[KEYWORD_RETURN + 1] = {[KEYWORD_IF] = SYNTAX_IF,
                                                                    [KEYWORD_FOR] = SYNTAX_FOR,
                                                                    [KEYWORD_WHILE] = SYNTAX_WHILE,
                                                                    [KEYWORD_DO] = SYNTAX_DO,
                                                                    [KEYWORD_SWITCH] = SYNTAX_SWITCH};
    struct syntax *node = node_begin(parser, SYNTAX_NOTHING);
    if (parser_descend(parser)) {
        skip_hints(parser);
        node->token = parser->at;
        enum keyword keyword = current(parser)->keyword;
        if (controlled[keyword])
            parse_controlled(parser, node, controlled[keyword]);
        else if (keyword >= KEYWORD_BREAK)
            parse_jump(parser, node);
        else if (keyword == KEYWORD_CASE || keyword == KEYWORD_DEFAULT)
            parse_label(parser, node);
        else if (parser->at == node->span.begin || !token_is(current(parser), "}"))
            parse_simple(parser, node);
    }
    parser->depth--;
    return node_end(parser, node);
}
