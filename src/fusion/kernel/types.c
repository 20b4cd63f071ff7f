#include "fusion/kernel/types.h"

#include "base/numbers.h"
#include "source/keywords.h"

#include <stdlib.h>

enum { MAX_TYPE_DEPTH = 8, MAX_STRUCT_BYTES = 1 << 24, MAX_MEMBER_VISITS = 4096 };

static const char signed_types[] = "char short int long ptrdiff_t";
static const char *const unsigned_types[] = {"uchar", "ushort", "uint", "ulong", "size_t"};

struct reader {
    const struct unit *unit;
    unsigned depth, visits;
};

static const struct type_info unknown_record = {
    .is_record = true, .may_hold_array = true, .may_hold_pointer = true};

static struct type_info read_type(struct reader *reader, struct span specifiers);

bool integer_literal(const struct token *token, int64_t *value, bool *is_signed) {
    if (token->kind != TOKEN_NUMBER) return false;
    char *suffix;
    unsigned long long parsed = strtoull(token->text, &suffix, 0);
    if (suffix[strspn(suffix, "uUlL")] || parsed > INT32_MAX) return false;
    *value = (int64_t)parsed;
    *is_signed = !*suffix;
    return true;
}

uint32_t attribute_end(const struct unit *unit, uint32_t at) {
    const struct token *tokens = unit->tokens.at;
    while (tokens[at].keyword == KEYWORD_ATTRIBUTE && token_is(&tokens[at + 1], "("))
        at = tokens[at + 1].match + 1;
    return at;
}

uint64_t element_count(const struct unit *unit, struct span declarator) {
    const struct token *tokens = unit->tokens.at;
    uint64_t count = 1;
    for (uint32_t open = declarator.begin; open < declarator.end; open++) {
        if (!token_is(&tokens[open], "[")) continue;
        if (tokens[open].match == open + 1) return 0;
        for (uint32_t at = open + 1; at < tokens[open].match; at++) {
            int64_t factor = 1;
            bool is_signed;
            if (!is_one_of(tokens[at].text, "( ) *") && !integer_literal(&tokens[at], &factor, &is_signed))
                return 0;
            count *= (uint64_t)factor;
            if (count > INT32_MAX) return 0;
        }
    }
    return count;
}

static const struct unit_name *typedef_named(const struct unit *unit, const struct token *token) {
    const struct unit_name *name = token_is_identifier(token) ? unit_lookup(unit, token) : NULL;
    return name && name->kind == NAME_TYPEDEF ? name : NULL;
}

/* Where the braces of the struct, union or enum at `at` would open. */
static uint32_t members_start(const struct unit *unit, uint32_t at) {
    at = attribute_end(unit, at + 1);
    return token_is_identifier(&unit->tokens.at[at]) ? at + 1 : at;
}

uint32_t specifiers_end(const struct unit *unit, uint32_t at) {
    const struct token *tokens = unit->tokens.at;
    for (bool has_type = false;;) {
        at = attribute_end(unit, at);
        enum keyword keyword = tokens[at].keyword;
        if (token_is_tagged(&tokens[at])) {
            at = members_start(unit, at);
            if (token_is(&tokens[at], "{")) at = tokens[at].match + 1;
            has_type = true;
        } else if (keyword == KEYWORD_TYPE || keyword == KEYWORD_OPAQUE_TYPE ||
                   (!has_type && typedef_named(unit, &tokens[at]))) {
            at++;
            has_type = true;
        } else if (keyword >= KEYWORD_KERNEL && keyword <= KEYWORD_TYPEDEF) {
            at++;
        } else {
            return at;
        }
    }
}

static struct type_info builtin_type(const char *name) {
    uint32_t size = (uint32_t)builtin_type_size(name);
    bool is_signed = is_one_of(name, signed_types), is_integer = is_signed;
    for (size_t i = 0; i < COUNT_OF(unsigned_types); i++)
        is_integer |= strcmp(name, unsigned_types[i]) == 0;
    if (!size && !is_integer) return (struct type_info){0};
    return (struct type_info){.size = size,
                              .alignment = size,
                              .name = name,
                              .is_scalar = !strpbrk(name, "0123456789"),
                              .is_integer = is_integer,
                              .is_signed = is_signed};
}

/* C spells an integer type with several words. */
static struct type_info basic_type(const struct token *tokens, struct span words) {
    const char *name = "int";
    bool is_unsigned = false;
    for (uint32_t at = words.begin; at < words.end; at++) {
        if (tokens[at].keyword != KEYWORD_TYPE || is_one_of(tokens[at].text, "int signed")) continue;
        if (token_is(&tokens[at], "unsigned"))
            is_unsigned = true;
        else if (strcmp(name, "int") == 0)
            name = tokens[at].text;
        else
            return (struct type_info){0};
    }
    for (size_t i = 0; is_unsigned && i < COUNT_OF(unsigned_types); i++)
        if (strcmp(unsigned_types[i] + 1, name) == 0) return builtin_type(unsigned_types[i]);
    return builtin_type(name);
}

/* Returns false if the layout is not known from here on. */
static bool add_member(struct type_info *record, bool is_union, const struct type_info *member,
                       const struct unit *unit, struct span declarator) {
    bool plain = member->size != 0 && !member->pointers && !member->dimensions;
    record->may_hold_array |= member->may_hold_array || member->dimensions;
    record->may_hold_pointer |= member->may_hold_pointer || member->pointers;
    record->is_volatile |= member->is_volatile;
    for (uint32_t at = declarator.begin; at < declarator.end; at++) {
        const struct token *token = &unit->tokens.at[at];
        if (token_is(token, "[")) {
            record->may_hold_array = true;
            at = token->match;
        } else if (!token_is_identifier(token)) {
            record->may_hold_pointer |= token_is(token, "*");
            plain = false;
        }
    }
    uint64_t bytes = member->size * element_count(unit, declarator);
    if (!plain || !bytes || bytes + record->size > MAX_STRUCT_BYTES) return false;
    uint64_t end = is_union ? bytes : round_up(record->size, member->alignment) + bytes;
    if (end > record->size) record->size = (uint32_t)end;
    if (member->alignment > record->alignment) record->alignment = member->alignment;
    return true;
}

static struct type_info record_type(struct reader *reader, uint32_t open, bool is_union) {
    const struct unit *unit = reader->unit;
    const struct token *tokens = unit->tokens.at;
    struct type_info record = {.alignment = 1, .is_record = true};
    bool laid_out = true;
    for (uint32_t at = open + 1; at < tokens[open].match;) {
        struct span specifiers = {at, specifiers_end(unit, at)};
        if (specifiers.end == at || ++reader->visits > MAX_MEMBER_VISITS) return unknown_record;
        struct type_info member = read_type(reader, specifiers);
        at = specifiers.end;
        do {
            uint32_t begin = at;
            while (at < tokens[open].match && !is_one_of(tokens[at].text, ", ;"))
                at = tokens[at].match != NO_TOKEN ? tokens[at].match + 1 : at + 1;
            laid_out &= add_member(&record, is_union, &member, unit, (struct span){begin, at});
        } while (token_is(&tokens[at++], ","));
    }
    record.size = laid_out ? (uint32_t)round_up(record.size, record.alignment) : 0;
    return record;
}

/* Attributes and `#pragma pack` can change a layout, or make a vector of a scalar. */
static bool has_plain_layout(const struct unit *unit, const struct unit_name *name) {
    const struct declaration *declarations = unit->declarations.at;
    struct span span = declarations[name->declaration].tokens;
    for (uint32_t at = span.begin; at < span.end; at++)
        if (unit->tokens.at[at].keyword == KEYWORD_ATTRIBUTE) return false;
    for (uint32_t i = 0; name->shape.is_record && i < name->declaration; i++)
        if (declarations[i].kind == DECLARATION_PRAGMA &&
            strstr(unit->tokens.at[declarations[i].tokens.begin].text, "pack"))
            return false;
    return true;
}

static struct type_info named_type(struct reader *reader, const struct unit_name *name,
                                   struct type_info type) {
    if (!has_plain_layout(reader->unit, name)) {
        type.size = 0;
        type.name = NULL;
        type.is_scalar = type.is_integer = false;
    }
    type.may_hold_pointer |= name->shape.is_unknown;
    return type;
}

static struct type_info tagged_type(struct reader *reader, uint32_t at) {
    const struct token *tokens = reader->unit->tokens.at;
    if (tokens[at].keyword == KEYWORD_ENUM) return (struct type_info){0};
    bool is_union = tokens[at].keyword == KEYWORD_UNION;
    uint32_t open = members_start(reader->unit, at);
    if (token_is(&tokens[open], "{")) return record_type(reader, open, is_union);
    const struct unit_name *tag = unit_lookup_tag(reader->unit, &tokens[open - 1]);
    if (!tag || !token_is(&tokens[tag->token + 1], "{")) return unknown_record;
    return named_type(reader, tag, record_type(reader, tag->token + 1, is_union));
}

static struct type_info typedef_type(struct reader *reader, const struct unit_name *name) {
    uint32_t begin = reader->unit->declarations.at[name->declaration].tokens.begin;
    struct span specifiers = {begin, specifiers_end(reader->unit, begin)};
    if (specifiers.end > name->token) specifiers.end = name->token;
    struct type_info type = named_type(reader, name, read_type(reader, specifiers));
    type.pointers = name->shape.pointers;
    type.dimensions = name->shape.dimensions;
    type.space = name->shape.space;
    type.is_volatile |= name->shape.is_volatile;
    return type;
}

static struct type_info read_type(struct reader *reader, struct span specifiers) {
    static const uint8_t spaces[KEYWORD_RETURN + 1] = {
        [KEYWORD_GLOBAL] = SPACE_GLOBAL, [KEYWORD_CONSTANT] = SPACE_CONSTANT, [KEYWORD_LOCAL] = SPACE_LOCAL};
    if (reader->depth == MAX_TYPE_DEPTH) return unknown_record;
    reader->depth++;
    const struct token *tokens = reader->unit->tokens.at;
    struct type_info type = {0};
    bool found = false, is_volatile = false;
    uint8_t space = SPACE_NONE;
    for (uint32_t at = specifiers.begin; at < specifiers.end; at++) {
        const struct token *token = &tokens[at];
        const struct unit_name *name = found ? NULL : typedef_named(reader->unit, token);
        if (token->match != NO_TOKEN) at = token->match;
        if (spaces[token->keyword]) space = spaces[token->keyword];
        is_volatile |= token->keyword == KEYWORD_VOLATILE;
        if (found || !(name || token_is_tagged(token) || token->keyword == KEYWORD_TYPE)) continue;
        found = true;
        type = name                     ? typedef_type(reader, name)
               : token_is_tagged(token) ? tagged_type(reader, at)
                                        : basic_type(tokens, specifiers);
    }
    if (space) type.space = space;
    type.is_volatile |= is_volatile;
    reader->depth--;
    return type;
}

struct type_info type_of(const struct unit *unit, struct span specifiers) {
    return read_type(&(struct reader){.unit = unit}, specifiers);
}
