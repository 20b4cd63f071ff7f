#include "fusion/kernel/mentions.h"

#include "source/keywords.h"

static uint32_t enclosing_bracket(const struct token *tokens, uint32_t at) {
    while (at-- > 0) {
        if (tokens[at].match == NO_TOKEN) continue;
        if (tokens[at].match > at) return at;
        at = tokens[at].match;
    }
    return NO_TOKEN;
}

static bool opens_members(const struct token *tokens, uint32_t brace) {
    uint32_t at = brace - 1;
    if (at > 0 && token_is_identifier(&tokens[at])) at--;
    while (token_is(&tokens[at], ")") && tokens[at].match > 1 &&
           tokens[tokens[at].match - 1].keyword == KEYWORD_ATTRIBUTE)
        at = tokens[at].match - 2;
    return tokens[at].keyword == KEYWORD_STRUCT || tokens[at].keyword == KEYWORD_UNION;
}

bool names_a_member(const struct token *tokens, uint32_t at) {
    if (at < 3) return false;
    if (is_one_of(tokens[at - 1].text, ". ->")) return true;
    uint32_t open = enclosing_bracket(tokens, at);
    if (open == NO_TOKEN || open == 0) return false;
    if (token_is(&tokens[open], "("))
        return open >= 2 && token_is(&tokens[open - 1], "(") && tokens[open - 2].keyword == KEYWORD_ATTRIBUTE;
    return token_is(&tokens[open], "{") && opens_members(tokens, open) &&
           (is_one_of(tokens[at + 1].text, "; , [ :") || tokens[at + 1].keyword == KEYWORD_ATTRIBUTE);
}

static void need(struct mentions *mentions, struct sketch *sketch, const struct unit_name *name,
                 uint32_t use) {
    if (!name || name->kind == NAME_FUNCTION) return;
    mentions->needed[name->declaration] = true;
    const struct shape *shape = &name->shape;
    bool is_constant = (shape->space == SPACE_CONSTANT || shape->is_const) && !shape->pointers &&
                       !shape->holds_pointer && !shape->is_opaque && !shape->is_unknown;
    if (name->kind == NAME_VARIABLE && !is_constant)
        SKETCH_GIVE_UP(sketch, use, "uses the program-scope variable %s", sketch->tokens[use].text);
}

/* OpenCL C 1.2 reads a 1.1 kernel alike, except where doubles, which 1.1 lacks unless asked, come in. */
static bool differs_by_version(const struct token *token) {
    const char *text = token->text;
    if (token->kind == TOKEN_NUMBER) return token_is_real(token) && !strchr("fF", text[strlen(text) - 1]);
    return strstr(text, "double") || strstr(text, "VERSION") || strncmp(text, "DBL_", 4) == 0 ||
           strcmp(text, "HUGE_VAL") == 0 || (strncmp(text, "M_", 2) == 0 && !strstr(text, "_F"));
}

static void scan(struct mentions *mentions, struct sketch *sketch, struct span span) {
    const struct unit *unit = sketch->unit;
    const struct token *tokens = sketch->tokens;
    for (uint32_t at = span.begin; at < span.end; at++) {
        const struct token *token = &tokens[at];
        mentions->needs_its_version |= differs_by_version(token);
        mentions->uses_doubles |= strstr(token->text, "double") != NULL;
        mentions->uses_floats |= mentions->uses_doubles || strstr(token->text, "float") ||
                                 strstr(token->text, "half") ||
                                 (token->kind == TOKEN_NUMBER && strpbrk(token->text, ".eEpP"));
        if (strchr(token->text, PREFIX[0]) || strncmp(token->text, "grt_", 4) == 0 ||
            strncmp(token->text, "GRT_", 4) == 0)
            sketch_decline(sketch, at, "uses %s, and generated names start that way", token->text);
        if (!token_is_identifier(token)) continue;
        const struct unit_name *name = unit_lookup(unit, token);
        if (name && !names_a_member(tokens, at)) need(mentions, sketch, name, at);
        need(mentions, sketch, unit_lookup_tag(unit, token), at);
    }
}

bool mentions_find(struct mentions *mentions, struct sketch *sketch) {
    const struct unit *unit = sketch->unit;
    bool *scanned = NEW_ARRAY(bool, unit->declarations.count);
    mentions->needed = NEW_ARRAY(bool, unit->declarations.count);
    bool has_memory = scanned && mentions->needed;
    for (const struct routine *routine = sketch->kernel; routine && has_memory; routine = routine->next)
        scan(mentions, sketch, routine->declaration->tokens);
    /* A declaration names earlier ones, apart from a struct that is completed later. */
    for (bool found = has_memory; found;) {
        found = false;
        for (size_t i = unit->declarations.count; i-- > 0;) {
            if (!mentions->needed[i] || scanned[i]) continue;
            scanned[i] = found = true;
            scan(mentions, sketch, unit->declarations.at[i].tokens);
        }
    }
    heap_free(scanned);
    return has_memory;
}
