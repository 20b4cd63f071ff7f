/* The parts of the parser of top-level declarations. The driver has compiled the source already, so the
 * parser finds its outline and checks little. */
#ifndef GRT_SOURCE_PARSER_H
#define GRT_SOURCE_PARSER_H

#include "source/unit.h"

struct qualifiers {
    uint8_t space;
    bool is_const, is_volatile, is_restrict;
};

/* As much of a type as a shape needs, in a form that declarators can build on. */
struct type {
    struct shape shape; /* without the qualifiers */
    struct qualifiers own, target;
    bool is_array; /* outermost */
    uint32_t tag;  /* the token of its struct's or union's tag, or 0 */
};

struct specifiers {
    struct type type;
    bool is_typedef, is_kernel;
};

struct declarator {
    struct type type; /* of a function: its result */
    uint32_t name;
    struct span parameter_list; /* empty unless it declares a function */
    bool restricts_array;       /* as in `float a[restrict]` */
};

struct parser {
    struct unit *unit;
    const struct token *tokens;
    ARRAY(struct type) name_types, parameter_types; /* beside the unit's names and parameters */
    bool *tag_holds_pointer;                        /* by symbol */
};

/* Declines the source at a token. */
#define PARSER_DECLINE(parser, at, ...)                                                                      \
    (error_note(__VA_ARGS__), parser_locate_cause(parser, at), (grtError_t)grtErrorNotSupported)

/* declarations.c */

/* Matches the brackets of the unit's tokens, and fills its declarations and names. */
grtError_t parse_declarations(struct unit *unit);

/* declarators.c. Each parse_ function moves `*at` past what it reads. */

void parser_locate_cause(const struct parser *parser, uint32_t at);
/* After the token, or after the whole group that it opens. */
uint32_t parser_step(const struct parser *parser, uint32_t at);
uint32_t skip_attributes(const struct parser *parser, uint32_t at);
/* For the struct, union or enum keyword at `at`: its tag, or 0, and its braces, or an empty span. Returns its
 * end. */
uint32_t outline_tagged(const struct parser *parser, uint32_t at, uint32_t *tag, struct span *members);
/* May err towards true. */
bool members_hold_pointer(const struct parser *parser, struct span members);
void parse_specifiers(const struct parser *parser, uint32_t *at, struct specifiers *specifiers);
grtError_t parse_declarator(const struct parser *parser, uint32_t *at, struct type base,
                            struct declarator *declarator);
/* An array parameter is a pointer. */
struct type parameter_type(const struct declarator *declarator);
struct shape shape_of(const struct parser *parser, const struct type *type);

#endif
