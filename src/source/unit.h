/* A translation unit of OpenCL C: its preprocessed tokens and its top-level declarations.
 *
 * The author's macros are expanded. The driver's own (M_PI, FLT_MAX, NULL, CLK_LOCAL_MEM_FENCE, as_float)
 * stay as names, for the driver to expand when the tokens are printed and built. Function bodies are not
 * parsed, but their brackets match. A unit never changes, so any thread may read it. */
#ifndef GRT_SOURCE_UNIT_H
#define GRT_SOURCE_UNIT_H

#include "base/heap.h"
#include "base/text.h"
#include "source/token.h"

enum address_space { SPACE_NONE, SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* The outline of a declared type, with typedefs followed. */
struct shape {
    uint8_t pointers;   /* levels of `*`; a parameter's outermost [] counts as one */
    uint8_t dimensions; /* the other [] levels */
    uint8_t space;      /* enum address_space: of what a pointer points to, else of the object itself */
    bool is_const;      /* likewise */
    bool is_volatile;   /* likewise */
    bool is_restrict;   /* the outermost pointer */
    bool is_record;     /* beneath the pointers and arrays is a struct or union */
    bool holds_pointer; /* and that has a pointer somewhere inside */
    bool is_opaque;     /* an image, sampler, pipe, event or queue */
    bool is_unknown;    /* typeof, or a type name that only the driver knows: the rest may be incomplete */
};

struct unit_parameter {
    struct span tokens; /* without the comma */
    uint32_t name;      /* NO_TOKEN if it has none */
    struct shape shape;
};

enum name_kind { NAME_FUNCTION, NAME_VARIABLE, NAME_TYPEDEF, NAME_ENUMERATOR, NAME_TAG };

/* A name at program scope. Tags have a name space of their own, and are listed wherever a declaration
 * mentions one outside a function's body. Members are not listed. */
struct unit_name {
    enum name_kind kind;
    uint32_t token;
    uint32_t declaration;
    struct shape shape; /* of a variable, a typedef, a tag or a function's result */
};

enum declaration_kind {
    DECLARATION_FUNCTION,  /* with a body */
    DECLARATION_PROTOTYPE, /* of one or more functions */
    DECLARATION_TYPEDEF,
    DECLARATION_TYPE,     /* a struct, union or enum alone */
    DECLARATION_VARIABLE, /* one or more; it may define a type too */
    DECLARATION_PRAGMA,
    DECLARATION_OTHER, /* a lone `;`, _Static_assert, asm */
};

struct declaration {
    enum declaration_kind kind;
    struct span tokens; /* with the closing ; or }. The declarations cover all tokens, in order */
    const struct unit_name *names;
    size_t name_count;

    /* Functions, and the first function of a prototype. Specifiers, attributes and the result type lie
     * before `name`; more attributes may follow the parameter list. */
    bool is_kernel; /* said here or by an earlier prototype */
    uint32_t name;
    struct span parameter_list; /* with its parentheses */
    const struct unit_parameter *parameters;
    size_t parameter_count;        /* 0 for (void) */
    struct span body;              /* with its braces; empty in a prototype */
    const struct span *attributes; /* each whole __attribute__((...)) outside the parameters and the body */
    size_t attribute_count;
};

struct unit {
    ARRAY(struct token) tokens; /* at[count] is a TOKEN_END */
    ARRAY(struct declaration) declarations;
    ARRAY(struct unit_name) names; /* of all declarations, in order */
    size_t symbol_count;           /* above every token's symbol */
    char *flags; /* the build options without -D, -U, -I and -Werror: what printed tokens are built with */

    /* Private. */
    struct symbols *symbols;
    ARRAY(const char *) file_names;
    ARRAY(uint32_t) unmasked; /* the first token of each name that the author had defined or undefined */
    ARRAY(struct unit_parameter) parameters;
    ARRAY(struct span) attributes;
    uint32_t *ordinary_names, *tag_names; /* by symbol: 1 + an index into `names`, or 0 */
};

/* Accepts NULL. source/read.h makes units. */
void unit_free(struct unit *unit);

/* What the spelling of `token` means at program scope, or NULL. Of several declarations it gives the first
 * that has a body, else the first; overloads are found by walking `names`. Inner scopes are the caller's. */
const struct unit_name *unit_lookup(const struct unit *unit, const struct token *token);
const struct unit_name *unit_lookup_tag(const struct unit *unit, const struct token *token);
/* The definition of a kernel, or NULL. */
const struct declaration *unit_kernel(const struct unit *unit, const char *name);
/* "<source>" for the module's own text, else the path of an included file. */
const char *unit_file_name(const struct unit *unit, const struct token *token);

/* False for hints such as unroll, and for pragmas that no compiler knows. */
bool pragma_affects_results(const struct token *pragma);

/* Appends one token so that it cannot join its neighbours: a pragma gets a line of its own, and any other
 * token is followed by a space or a newline. */
void token_print(const struct token *token, struct text *text);
void unit_print(const struct unit *unit, struct span span, struct text *text);

#endif
