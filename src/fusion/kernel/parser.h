/* Shared by the two halves of the parser of function bodies. After a failure the parse functions still
 * return nodes, and every loop stops. */
#ifndef GRT_FUSION_KERNEL_PARSER_H
#define GRT_FUSION_KERNEL_PARSER_H

#include "fusion/kernel/syntax.h"

/* Bounds the stack of every walk over the syntax, through calls too. */
enum { MAX_SYNTAX_DEPTH = 160 };

struct body_parser {
    struct sketch *sketch;
    const struct token *tokens;
    struct routine *routine;
    struct variable *scope;
    uint32_t at;
    unsigned depth;
    size_t *tokens_left; /* for the whole kernel */
    struct syntax spare;
};

static inline const struct token *current(const struct body_parser *parser) {
    return &parser->tokens[parser->at];
}

/* syntax.c */

struct syntax *node_begin(struct body_parser *parser, enum syntax_kind kind);
/* A node at the current token whose first child has been parsed already. */
struct syntax *node_around(struct body_parser *parser, enum syntax_kind kind, struct syntax *first);
/* `last` is the child added before, or NULL. Returns `child`. */
struct syntax *node_add(struct body_parser *parser, struct syntax *node, struct syntax *last,
                        struct syntax *child);
struct syntax *node_end(struct body_parser *parser, struct syntax *node);
bool parser_accept(struct body_parser *parser, const char *text);
void parser_expect(struct body_parser *parser, const char *text);
void parser_fail(struct body_parser *parser);
/* False if the parse has failed or is too deep. The caller lowers `depth` either way. */
bool parser_descend(struct body_parser *parser);
struct variable *parser_lookup(const struct body_parser *parser, const struct token *token);
bool parser_at_type(const struct body_parser *parser, uint32_t at);
/* Parses the function on its first call. NULL after a failure. */
struct routine *parser_routine(struct body_parser *parser, const struct declaration *declaration);

/* expressions.c */

struct syntax *parse_expression(struct body_parser *parser);
struct syntax *parse_assignment(struct body_parser *parser);
struct syntax *parse_initializer(struct body_parser *parser);

/* statements.c */

/* Reads a declarator, with or without a name. Array bounds become children of `define` unless it is NULL. */
struct variable *parse_variable(struct body_parser *parser, struct span specifiers, struct syntax *define);
struct syntax *parse_statement(struct body_parser *parser);

#endif
