/* Where a kernel reads and writes, as formulas over its arguments and ids. The map outlives the IR. */
#ifndef GRT_ANALYSIS_ACCESS_MAP_H
#define GRT_ANALYSIS_ACCESS_MAP_H

#include "analysis/analysis.h"

/* What does not fit is left unknown. */
enum { MAX_TERMS = 384, MAX_SITES = 192, MAX_LOOPS = 32, MAX_INTERIOR = 16, MAX_ARGUMENTS = 32 };
enum { MAX_POINTERS = 63 };

/* A number's term gives the integers that it may equal, up to what its type drops as it wraps. Adding and
 * multiplying keep that true. Everything else takes only TERM_EXACT operands. */
enum term_kind {
    TERM_UNKNOWN,   /* term 0 */
    TERM_CONSTANT,  /* `constant` */
    TERM_ARGUMENT,  /* of the map's, by number */
    TERM_GLOBAL_ID, /* these six have their dimension in `constant` */
    TERM_LOCAL_ID,
    TERM_GROUP_ID,
    TERM_GLOBAL_SIZE,
    TERM_LOCAL_SIZE,
    TERM_GROUP_COUNT,
    TERM_EXACT, /* `left`, if wherever `guard` holds it lies from `constant` to `most` */
    TERM_ADD,   /* `left` and `constant` times `right` */
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_MINIMUM,
    TERM_MAXIMUM,
    TERM_EITHER,  /* `left` where `guard` holds, else `right` */
    TERM_COUNTER, /* from `left` to below `right`, by the term `guard`; it wraps above `most`. If `constant`,
                     it may be a grid-stride loop's */
    /* Conditions. One that is unknown may hold anywhere, and fail anywhere. */
    TERM_LESS, /* `left` is less than `right` plus `constant`; asked only where `guard` holds */
    TERM_EQUAL,
    TERM_AND,
    TERM_NOT,
};

/* What a term depends on. The low three bits are the dimensions. */
enum { ON_LOCAL_ID = 8, ON_GROUP_ID = 16, ON_MORE = 32 };

struct term {
    uint8_t kind, depends;
    uint16_t left, right, guard;
    int64_t constant, most;
};

/* An integer that a launch passes, alone or in a struct. */
struct integer_argument {
    uint16_t parameter, offset;
    uint8_t size;
    bool is_signed;
};

/* One access through a pointer parameter. They are in the order in which a work-item makes them. */
struct site {
    uint32_t size;
    uint16_t offset, guard; /* terms */
    uint8_t pointer;        /* counts the kernel's pointer parameters */
    bool reads, writes;
    bool is_certain; /* every work-item of the interior comes here */
    bool overwrites; /* and stores all of it */
    bool is_strided; /* neighbouring work-items lie a fixed distance apart, but not side by side */
    bool is_in_loop;
    uint32_t part_offset, part_size; /* the member that it touches, within `size` */
    uint64_t sources; /* bit min(N, 63) for each site N that what it stores, or whether it does, depends on */
};

/* For estimates only. Loop 0 is the kernel's body. */
struct loop_estimate {
    uint16_t start, bound, step; /* terms */
    uint16_t outer;
    float operations; /* in one pass, without the inner loops */
};

struct access_map {
    struct term terms[MAX_TERMS]; /* each after its operands */
    struct site sites[MAX_SITES];
    struct loop_estimate loops[MAX_LOOPS];
    uint16_t interior[MAX_INTERIOR]; /* the box of work-items for which these TERM_LESS all hold */
    uint16_t needed[MAX_TERMS];      /* the terms that the above use, in order */
    struct integer_argument arguments[MAX_ARGUMENTS];
    uint16_t term_count, site_count, loop_count, interior_count, needed_count, argument_count;

    uint16_t pointers[MAX_POINTERS]; /* the numbers of the global and constant parameters */
    uint8_t pointer_count;
    /* These have a bit for each pointer. */
    uint64_t reads_anywhere, writes_anywhere; /* at sites that did not fit */
    uint64_t direct; /* its sites are all plain loads and stores of its element, in the kernel's own body */
    const struct ir_type *elements[MAX_POINTERS]; /* of those: a static type */

    bool asks_beyond_x; /* it may ask for an id or a size in another dimension */
    bool is_wild;       /* it may follow a pointer that was no argument */
    bool is_repeatable; /* it is not wild, has no atomic or volatile accesses, and never sees an address */
};

/* What the trace found out about one node. */
struct access_note {
    uint16_t term;
    uint8_t site;    /* of a DEREF: 1 + its latest site, or 0 */
    int8_t outcome;  /* of a condition: 1 or -1 if it is true or false throughout the interior */
    bool is_folded;  /* that holds by the choice of the interior, so the code there need not test it */
    bool is_local_x; /* the value is get_local_id(0) */
    const struct ir_node *winner; /* of min, max or clamp: the operand that it equals in the interior */
    /* An access. It is regular if neighbouring work-items touch neighbouring scalars, or read the same. */
    bool is_irregular, is_private;
    /* A loop. */
    bool is_short;                /* of so few passes that any compiler unrolls it */
    bool is_uniform_count;        /* every work-item takes it equally often, and not just a few times */
    const struct ir_node *stride; /* if neighbouring work-items count side by side to one bound: their step */
};

/* Fills a zeroed map, and the analysis's `accesses`. A function is traced at each call. */
void access_map_trace(struct access_map *map, struct analysis *analysis);

/* terms.c */

/* Finds or adds a term. A number with an unknown operand is unknown. */
uint16_t term_make(struct access_map *map, struct term term);
/* Of a number of this type, where the guard holds. */
uint16_t term_exact(struct access_map *map, uint16_t number, const struct ir_type *type, uint16_t guard);
void access_map_list_needed(struct access_map *map);

static inline uint16_t term_constant(struct access_map *map, int64_t value) {
    return term_make(map, (struct term){TERM_CONSTANT, .constant = value});
}

static inline uint16_t term_of(struct access_map *map, enum term_kind kind, uint16_t left, uint16_t right,
                               int64_t constant) {
    return term_make(map, (struct term){(uint8_t)kind, .left = left, .right = right, .constant = constant});
}

static inline bool term_is_condition(const struct access_map *map, uint16_t term) {
    return map->terms[term].kind >= TERM_LESS;
}

static inline int64_t largest_of(const struct ir_type *type) {
    return type->size == 8 ? INT64_MAX : ((int64_t)1 << (8 * type->size - type->is_signed)) - 1;
}

#endif
