#include "source/keywords.h"
#include "source/parser.h"

void parser_locate_cause(const struct parser *parser, uint32_t at) {
    const struct token *token = &parser->tokens[at];
    error_note("%s:%u: %s", unit_file_name(parser->unit, token), token->line, error_cause());
}

uint32_t parser_step(const struct parser *parser, uint32_t at) {
    uint32_t match = parser->tokens[at].match;
    return match != NO_TOKEN && match > at ? match + 1 : at + 1;
}

/* After a keyword and the parenthesised operand that it may have. */
static uint32_t skip_operator(const struct parser *parser, uint32_t at) {
    return token_is(&parser->tokens[at + 1], "(") ? parser_step(parser, at + 1) : at + 1;
}

uint32_t skip_attributes(const struct parser *parser, uint32_t at) {
    while (parser->tokens[at].keyword == KEYWORD_ATTRIBUTE || parser->tokens[at].kind == TOKEN_PRAGMA)
        at = parser->tokens[at].kind == TOKEN_PRAGMA ? at + 1 : skip_operator(parser, at);
    return at;
}

uint32_t outline_tagged(const struct parser *parser, uint32_t at, uint32_t *tag, struct span *members) {
    at = skip_attributes(parser, at + 1);
    *tag = parser->tokens[at].kind == TOKEN_NAME ? at++ : 0;
    *members = (struct span){at, token_is(&parser->tokens[at], "{") ? parser_step(parser, at) : at};
    return members->end;
}

static const struct type *typedef_at(const struct parser *parser, uint32_t at) {
    const struct unit_name *name = unit_lookup(parser->unit, &parser->tokens[at]);
    return name && name->kind == NAME_TYPEDEF ? &parser->name_types.at[name - parser->unit->names.at] : NULL;
}

bool members_hold_pointer(const struct parser *parser, struct span members) {
    for (uint32_t at = members.begin; at < members.end;) {
        const struct token *token = &parser->tokens[at];
        const struct type *type = typedef_at(parser, at);
        struct shape shape = type ? shape_of(parser, type) : (struct shape){0};
        if (shape.pointers || shape.holds_pointer || shape.is_unknown) return true;
        if (token_is(token, "*") || token->keyword == KEYWORD_TYPEOF ||
            parser->tag_holds_pointer[token->symbol])
            return true;
        if (token->keyword == KEYWORD_ATTRIBUTE)
            at = skip_operator(parser, at);
        else
            at = token_is(token, "[") ? parser_step(parser, at) : at + 1;
    }
    return false;
}

/* Returns false if the token is no qualifier. */
static bool qualify(struct qualifiers *qualifiers, const struct token *token) {
    switch (token->keyword) {
    case KEYWORD_GLOBAL:
        qualifiers->space = SPACE_GLOBAL;
        return true;
    case KEYWORD_CONSTANT:
        qualifiers->space = SPACE_CONSTANT;
        return true;
    case KEYWORD_LOCAL:
        qualifiers->space = SPACE_LOCAL;
        return true;
    case KEYWORD_PRIVATE:
        qualifiers->space = SPACE_PRIVATE;
        return true;
    case KEYWORD_GENERIC:
        qualifiers->space = SPACE_GENERIC;
        return true;
    case KEYWORD_CONST:
        qualifiers->is_const = true;
        return true;
    case KEYWORD_VOLATILE:
        qualifiers->is_volatile = true;
        return true;
    case KEYWORD_RESTRICT:
        qualifiers->is_restrict = true;
        return true;
    default:
        return false;
    }
}

static void adopt_typedef(struct type *type, const struct type *named) {
    struct type written = *type;
    *type = *named;
    if (written.own.space) type->own.space = written.own.space;
    type->own.is_const |= written.own.is_const;
    type->own.is_volatile |= written.own.is_volatile;
    type->own.is_restrict |= written.own.is_restrict;
    type->shape.is_opaque |= written.shape.is_opaque;
    type->shape.is_unknown |= written.shape.is_unknown;
}

static uint32_t read_tagged(const struct parser *parser, uint32_t at, struct type *type) {
    uint32_t tag;
    struct span members;
    uint32_t end = outline_tagged(parser, at, &tag, &members);
    if (parser->tokens[at].keyword == KEYWORD_ENUM) return end;
    type->tag = tag;
    type->shape.is_record = true;
    type->shape.holds_pointer = members_hold_pointer(parser, members);
    return end;
}

/* Returns the end of the type specifier at `at`, or `at` if there is none. */
static uint32_t read_type(const struct parser *parser, uint32_t at, bool *has_type, struct type *type) {
    const struct token *token = &parser->tokens[at];
    enum keyword keyword = token->keyword;
    if (token->kind != TOKEN_NAME || (*has_type && !keyword_is_basic_type(token->text))) return at;
    const struct type *named = typedef_at(parser, at);
    uint32_t end = at + 1;
    if (named) {
        adopt_typedef(type, named);
    } else if (token_is_tagged(token)) {
        end = read_tagged(parser, at, type);
    } else if (keyword == KEYWORD_TYPEOF || token_is(token, "_Atomic")) {
        type->shape.is_unknown = true;
        end = skip_operator(parser, at);
    } else if (keyword == KEYWORD_NONE) {
        /* A type or an attribute that the driver predefines, unless it is the name being declared. */
        const struct token *next = &parser->tokens[skip_attributes(parser, end)];
        if (next->kind != TOKEN_NAME && !token_is(next, "*")) return at;
        type->shape.is_unknown = true;
        return end;
    } else if (keyword != KEYWORD_TYPE && keyword != KEYWORD_OPAQUE_TYPE) {
        return at;
    }
    type->shape.is_opaque |= keyword == KEYWORD_OPAQUE_TYPE;
    *has_type = true;
    return end;
}

static bool read_keyword(const struct token *token, struct specifiers *specifiers) {
    switch (token->keyword) {
    case KEYWORD_KERNEL:
        specifiers->is_kernel = true;
        return true;
    case KEYWORD_TYPEDEF:
        specifiers->is_typedef = true;
        return true;
    case KEYWORD_ACCESS:
        specifiers->type.shape.is_opaque = true;
        return true;
    case KEYWORD_STATIC:
    case KEYWORD_EXTERN:
    case KEYWORD_INLINE:
    case KEYWORD_STORAGE:
        return true;
    default:
        return qualify(&specifiers->type.own, token);
    }
}

void parse_specifiers(const struct parser *parser, uint32_t *at, struct specifiers *specifiers) {
    *specifiers = (struct specifiers){0};
    for (bool has_type = false;;) {
        uint32_t start = skip_attributes(parser, *at);
        bool is_keyword = read_keyword(&parser->tokens[start], specifiers);
        *at = is_keyword ? start + 1 : read_type(parser, start, &has_type, &specifiers->type);
        if (*at == start) return;
    }
}

static void point_to(struct type *type) {
    if (type->shape.pointers < UINT8_MAX) type->shape.pointers++;
    type->target = type->own;
    type->own = (struct qualifiers){0};
    type->is_array = false;
}

static uint32_t read_pointers(const struct parser *parser, uint32_t at, struct type *type) {
    for (;; at++) {
        at = skip_attributes(parser, at);
        if (token_is(&parser->tokens[at], "*"))
            point_to(type);
        else if (!qualify(&type->own, &parser->tokens[at]))
            return at;
    }
}

static uint32_t read_suffixes(const struct parser *parser, uint32_t at, struct declarator *declarator) {
    for (;; at = parser_step(parser, at)) {
        at = skip_attributes(parser, at);
        if (token_is(&parser->tokens[at], "(")) {
            declarator->parameter_list = (struct span){at, parser_step(parser, at)};
        } else if (token_is(&parser->tokens[at], "[")) {
            if (declarator->type.shape.dimensions < UINT8_MAX) declarator->type.shape.dimensions++;
            declarator->type.is_array = true;
            for (uint32_t i = at; i < parser->tokens[at].match; i++)
                declarator->restricts_array |= parser->tokens[i].keyword == KEYWORD_RESTRICT;
        } else {
            return at;
        }
    }
}

/* A type is built from the outside in: in `*(*name)[4]` come a pointer, an array, and then a pointer. */
grtError_t parse_declarator(const struct parser *parser, uint32_t *at, struct type base,
                            struct declarator *declarator) {
    *declarator = (struct declarator){.type = base, .name = NO_TOKEN};
    uint32_t group_end = NO_TOKEN;
    for (uint32_t next = *at;; next++) {
        next = read_pointers(parser, next, &declarator->type);
        const struct token *core = &parser->tokens[next];
        bool is_group = token_is(core, "(");
        if (core->kind == TOKEN_NAME) declarator->name = next;
        uint32_t suffixes = is_group || core->kind == TOKEN_NAME ? parser_step(parser, next) : next;
        uint32_t end = read_suffixes(parser, suffixes, declarator);
        if (group_end == NO_TOKEN)
            *at = end;
        else if (end != group_end)
            return PARSER_DECLINE(parser, end, "`%s` is not understood in a declarator",
                                  parser->tokens[end].text);
        if (!is_group) return grtSuccess;
        group_end = core->match;
    }
}

struct type parameter_type(const struct declarator *declarator) {
    struct type type = declarator->type;
    if (type.is_array) {
        type.shape.dimensions--;
        point_to(&type);
        type.own.is_restrict = declarator->restricts_array;
    }
    return type;
}

struct shape shape_of(const struct parser *parser, const struct type *type) {
    struct shape shape = type->shape;
    const struct qualifiers *qualifiers = shape.pointers ? &type->target : &type->own;
    shape.space = qualifiers->space;
    shape.is_const = qualifiers->is_const;
    shape.is_volatile = qualifiers->is_volatile;
    shape.is_restrict = type->own.is_restrict;
    shape.holds_pointer |= type->tag && parser->tag_holds_pointer[parser->tokens[type->tag].symbol];
    return shape;
}
