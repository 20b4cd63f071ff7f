#include "source/parser.h"

enum { MAX_BRACKETS = 256 }; /* Clang's own limit */

static grtError_t match_brackets(const struct parser *parser) {
    static const char openers[] = "([{";
    static const char closers[] = ")]}";
    struct token *tokens = parser->unit->tokens.at;
    uint32_t open[MAX_BRACKETS];
    size_t depth = 0;
    for (uint32_t i = 0; i < parser->unit->tokens.count; i++) {
        if (tokens[i].kind != TOKEN_PUNCTUATOR) continue;
        const char *closer = strchr(closers, tokens[i].text[0]);
        if (strchr(openers, tokens[i].text[0])) {
            if (depth == MAX_BRACKETS) return PARSER_DECLINE(parser, i, "brackets are nested too deeply");
            open[depth++] = i;
        } else if (closer) {
            if (!depth || tokens[open[depth - 1]].text[0] != openers[closer - closers])
                return PARSER_DECLINE(parser, i, "`%s` closes nothing", tokens[i].text);
            tokens[i].match = open[--depth];
            tokens[tokens[i].match].match = i;
        }
    }
    return depth ? PARSER_DECLINE(parser, open[0], "`%s` is not closed", tokens[open[0]].text) : grtSuccess;
}

/* `pipe` is a keyword only from OpenCL 2.0 on, and before that a fine name for a variable. */
static void demote_keywords(struct unit *unit) {
    for (size_t i = 0; i < unit->tokens.count; i++)
        if (token_is(&unit->tokens.at[i], "pipe") && unit->tokens.at[i + 1].kind != TOKEN_NAME)
            unit->tokens.at[i].keyword = KEYWORD_NONE;
}

static grtError_t add_name(struct parser *parser, enum name_kind kind, uint32_t token, struct type type,
                           bool is_definition) {
    struct unit *unit = parser->unit;
    struct unit_name name = {.kind = kind, .token = token, .declaration = (uint32_t)unit->declarations.count};
    if (!ARRAY_PUSH(unit->names, name) || !ARRAY_PUSH(parser->name_types, type)) return FAIL_NO_MEMORY();
    uint32_t *entry =
        &(kind == NAME_TAG ? unit->tag_names : unit->ordinary_names)[parser->tokens[token].symbol];
    if (*entry && is_definition) {
        uint32_t earlier = unit->names.at[*entry - 1].declaration;
        bool is_overload = kind == NAME_FUNCTION && earlier < unit->declarations.count &&
                           unit->declarations.at[earlier].kind == DECLARATION_FUNCTION;
        if (!is_overload) *entry = 0;
    }
    if (!*entry) *entry = (uint32_t)unit->names.count;
    return grtSuccess;
}

static grtError_t add_enumerators(struct parser *parser, struct span members) {
    bool is_first = true;
    for (uint32_t at = members.begin + 1; at + 1 < members.end; at = parser_step(parser, at)) {
        const struct token *token = &parser->tokens[at];
        if (is_first && token->kind == TOKEN_NAME)
            TRY(add_name(parser, NAME_ENUMERATOR, at, (struct type){0}, true));
        if (token->kind != TOKEN_PRAGMA) is_first = token_is(token, ",");
    }
    return grtSuccess;
}

/* C has no scope for the inside of a struct: what is declared there belongs to the program. */
static grtError_t add_tags(struct parser *parser, struct span span) {
    for (uint32_t at = span.begin; at < span.end; at++) {
        enum keyword keyword = parser->tokens[at].keyword;
        if (!token_is_tagged(&parser->tokens[at])) continue;
        struct type type = {.shape.is_record = keyword != KEYWORD_ENUM};
        struct span members;
        outline_tagged(parser, at, &type.tag, &members);
        if (type.tag) TRY(add_name(parser, NAME_TAG, type.tag, type, members.end > members.begin));
        if (keyword == KEYWORD_ENUM)
            TRY(add_enumerators(parser, members));
        else if (type.tag && members_hold_pointer(parser, members))
            parser->tag_holds_pointer[parser->tokens[type.tag].symbol] = true;
    }
    return grtSuccess;
}

static grtError_t unexpected(const struct parser *parser, uint32_t at) {
    if (parser->tokens[at].kind == TOKEN_END) return PARSER_DECLINE(parser, at, "a declaration does not end");
    return PARSER_DECLINE(parser, at, "`%s` is not understood in a declaration", parser->tokens[at].text);
}

static grtError_t add_parameters(struct parser *parser, struct declaration *function) {
    uint32_t at = function->parameter_list.begin + 1;
    uint32_t end = function->parameter_list.end - 1;
    if (at + 1 == end && token_is(&parser->tokens[at], "void")) return grtSuccess;
    for (; at < end; at++) {
        struct unit_parameter parameter = {.tokens.begin = at};
        struct specifiers specifiers;
        struct declarator declarator;
        parse_specifiers(parser, &at, &specifiers);
        TRY(parse_declarator(parser, &at, specifiers.type, &declarator));
        if (token_is(&parser->tokens[at], "...")) {
            declarator.type.shape.is_unknown = true;
            at++;
        }
        if (at == parameter.tokens.begin || (at != end && !token_is(&parser->tokens[at], ",")))
            return unexpected(parser, at);
        parameter.tokens.end = at;
        parameter.name = declarator.name;
        if (!ARRAY_PUSH(parser->unit->parameters, parameter) ||
            !ARRAY_PUSH(parser->parameter_types, parameter_type(&declarator)))
            return FAIL_NO_MEMORY();
        function->parameter_count++;
    }
    return grtSuccess;
}

static grtError_t add_attributes(struct parser *parser, struct declaration *function, uint32_t end) {
    for (uint32_t at = function->tokens.begin; at < end; at = parser_step(parser, at)) {
        if (parser->tokens[at].keyword != KEYWORD_ATTRIBUTE || !token_is(&parser->tokens[at + 1], "("))
            continue;
        if (!ARRAY_PUSH(parser->unit->attributes, (struct span){at, parser_step(parser, at + 1)}))
            return FAIL_NO_MEMORY();
        function->attribute_count++;
    }
    return grtSuccess;
}

/* `at` is just after the declarator. */
static grtError_t describe_function(struct parser *parser, const struct declarator *declarator, uint32_t at,
                                    struct declaration *function) {
    const struct unit *unit = parser->unit;
    const struct unit_name *earlier = unit_lookup(unit, &parser->tokens[declarator->name]);
    if (earlier && earlier->declaration < unit->declarations.count)
        function->is_kernel |= unit->declarations.at[earlier->declaration].is_kernel;
    bool has_body = token_is(&parser->tokens[at], "{");
    function->kind = has_body ? DECLARATION_FUNCTION : DECLARATION_PROTOTYPE;
    function->name = declarator->name;
    function->parameter_list = declarator->parameter_list;
    function->body = (struct span){at, has_body ? parser_step(parser, at) : at};
    TRY(add_parameters(parser, function));
    return add_attributes(parser, function, at);
}

/* Skips an initializer or an asm label. */
static uint32_t declarator_end(const struct parser *parser, uint32_t at) {
    const struct token *tokens = parser->tokens;
    if (!token_is(&tokens[at], "=") && tokens[at].keyword != KEYWORD_ASM) return at;
    while (tokens[at].kind != TOKEN_END && !token_is(&tokens[at], ",") && !token_is(&tokens[at], ";"))
        at = parser_step(parser, at);
    return at;
}

static grtError_t read_declarator(struct parser *parser, uint32_t *at, const struct specifiers *specifiers,
                                  struct declaration *declaration) {
    struct declarator declarator;
    TRY(parse_declarator(parser, at, specifiers->type, &declarator));
    if (declarator.name == NO_TOKEN) return unexpected(parser, *at);
    bool is_first = declaration->kind == DECLARATION_TYPE;
    enum name_kind kind = NAME_FUNCTION;
    if (specifiers->is_typedef) {
        kind = NAME_TYPEDEF;
        declaration->kind = DECLARATION_TYPEDEF;
        declarator.type.shape.is_unknown |= declarator.parameter_list.end != 0;
    } else if (!declarator.parameter_list.end) {
        kind = NAME_VARIABLE;
        declaration->kind = DECLARATION_VARIABLE;
    } else if (is_first) {
        declaration->is_kernel = specifiers->is_kernel;
        TRY(describe_function(parser, &declarator, *at, declaration));
    }
    bool is_definition = declaration->kind == DECLARATION_FUNCTION || token_is(&parser->tokens[*at], "=");
    *at = declarator_end(parser, *at);
    return add_name(parser, kind, declarator.name, declarator.type, is_definition);
}

/* Sets everything but the names, and leaves `*at` on the final semicolon or on the body. */
static grtError_t read_head(struct parser *parser, uint32_t *at, struct declaration *declaration) {
    const struct token *tokens = parser->tokens;
    if (tokens[*at].keyword == KEYWORD_STATIC_ASSERT || tokens[*at].keyword == KEYWORD_ASM ||
        token_is(&tokens[*at], ";")) {
        declaration->kind = DECLARATION_OTHER;
        while (tokens[*at].kind != TOKEN_END && !token_is(&tokens[*at], ";"))
            *at = parser_step(parser, *at);
        return grtSuccess;
    }
    struct specifiers specifiers;
    declaration->kind = DECLARATION_TYPE;
    parse_specifiers(parser, at, &specifiers);
    if (token_is(&tokens[*at], ";")) return grtSuccess;
    for (;; ++*at) {
        TRY(read_declarator(parser, at, &specifiers, declaration));
        if (!token_is(&tokens[*at], ",")) return grtSuccess;
    }
}

static grtError_t read_declaration(struct parser *parser, uint32_t *at) {
    struct unit *unit = parser->unit;
    struct declaration declaration = {.kind = DECLARATION_PRAGMA, .tokens.begin = *at, .name = NO_TOKEN};
    size_t first_name = unit->names.count;
    if (parser->tokens[*at].kind != TOKEN_PRAGMA) {
        TRY(read_head(parser, at, &declaration));
        if (declaration.kind != DECLARATION_FUNCTION && !token_is(&parser->tokens[*at], ";"))
            return unexpected(parser, *at);
        TRY(add_tags(parser, (struct span){declaration.tokens.begin, *at}));
    }
    declaration.tokens.end = *at = parser_step(parser, *at);
    declaration.name_count = unit->names.count - first_name;
    return ARRAY_PUSH(unit->declarations, declaration) ? grtSuccess : FAIL_NO_MEMORY();
}

/* Now the arrays have stopped moving, and every struct is as complete as it gets. */
static void link_declarations(const struct parser *parser) {
    struct unit *unit = parser->unit;
    for (size_t i = 0; i < parser->name_types.count; i++)
        unit->names.at[i].shape = shape_of(parser, &parser->name_types.at[i]);
    for (size_t i = 0; i < parser->parameter_types.count; i++)
        unit->parameters.at[i].shape = shape_of(parser, &parser->parameter_types.at[i]);
    size_t names = 0;
    size_t parameters = 0;
    size_t attributes = 0;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        struct declaration *declaration = &unit->declarations.at[i];
        if (declaration->name_count) declaration->names = unit->names.at + names;
        if (declaration->parameter_count) declaration->parameters = unit->parameters.at + parameters;
        if (declaration->attribute_count) declaration->attributes = unit->attributes.at + attributes;
        names += declaration->name_count;
        parameters += declaration->parameter_count;
        attributes += declaration->attribute_count;
    }
}

grtError_t parse_declarations(struct unit *unit) {
    struct parser parser = {
        .unit = unit, .tokens = unit->tokens.at, .tag_holds_pointer = NEW_ARRAY(bool, unit->symbol_count)};
    unit->ordinary_names = NEW_ARRAY(uint32_t, unit->symbol_count);
    unit->tag_names = NEW_ARRAY(uint32_t, unit->symbol_count);
    bool has_tables = parser.tag_holds_pointer && unit->ordinary_names && unit->tag_names;
    grtError_t error = has_tables ? match_brackets(&parser) : FAIL_NO_MEMORY();
    demote_keywords(unit);
    for (uint32_t at = 0; error == grtSuccess && at < unit->tokens.count;)
        error = read_declaration(&parser, &at);
    if (error == grtSuccess) link_declarations(&parser);
    ARRAY_FREE(parser.name_types);
    ARRAY_FREE(parser.parameter_types);
    heap_free(parser.tag_holds_pointer);
    return error;
}
