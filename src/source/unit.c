#include "source/unit.h"

#include "source/symbols.h"

void unit_free(struct unit *unit) {
    if (!unit) return;
    ARRAY_FREE(unit->tokens);
    ARRAY_FREE(unit->declarations);
    ARRAY_FREE(unit->names);
    ARRAY_FREE(unit->file_names);
    ARRAY_FREE(unit->unmasked);
    ARRAY_FREE(unit->parameters);
    ARRAY_FREE(unit->attributes);
    heap_free(unit->flags);
    heap_free(unit->ordinary_names);
    heap_free(unit->tag_names);
    symbols_free(unit->symbols);
    heap_free(unit);
}

static const struct unit_name *name_at(const struct unit *unit, uint32_t entry) {
    return entry ? &unit->names.at[entry - 1] : NULL;
}

const struct unit_name *unit_lookup(const struct unit *unit, const struct token *token) {
    return name_at(unit, unit->ordinary_names[token->symbol]);
}

const struct unit_name *unit_lookup_tag(const struct unit *unit, const struct token *token) {
    return name_at(unit, unit->tag_names[token->symbol]);
}

const struct declaration *unit_kernel(const struct unit *unit, const char *name) {
    const struct symbol *symbol = symbols_find(unit->symbols, name);
    const struct unit_name *found = symbol ? name_at(unit, unit->ordinary_names[symbol->id]) : NULL;
    if (!found || found->kind != NAME_FUNCTION) return NULL;
    const struct declaration *declaration = &unit->declarations.at[found->declaration];
    return declaration->kind == DECLARATION_FUNCTION && declaration->is_kernel ? declaration : NULL;
}

const char *unit_file_name(const struct unit *unit, const struct token *token) {
    return unit->file_names.at[token->file];
}

bool pragma_affects_results(const struct token *pragma) {
    static const char *const kinds[] = {"OPENCL",         "STDC",          "clang fp",    "clang attribute",
                                        "clang optimize", "float_control", "fp_contract", "fenv_access",
                                        "pack",           "align",         "options",     "ms_struct"};
    const char *words = pragma->text + strlen("#pragma ");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strncmp(words, kinds[i], strlen(kinds[i])) == 0) return true;
    return false;
}

void token_print(const struct token *token, struct text *text) {
    bool is_pragma = token->kind == TOKEN_PRAGMA;
    if (is_pragma && (!text->length || text->chars[text->length - 1] != '\n')) text_add(text, "\n");
    text_add(text, token->text);
    text_add(text,
             is_pragma || token_is(token, ";") || token_is(token, "{") || token_is(token, "}") ? "\n" : " ");
}

void unit_print(const struct unit *unit, struct span span, struct text *text) {
    for (uint32_t i = span.begin; i < span.end; i++)
        token_print(&unit->tokens.at[i], text);
}
