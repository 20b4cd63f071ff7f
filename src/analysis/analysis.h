/* What the analyses of one kernel share. Each fills a side table, indexed by the ids of the program's nodes
 * or variables. They run inside ir_attempt on `builder`, and fail there when memory or the budget runs out.
 */
#ifndef GRT_ANALYSIS_ANALYSIS_H
#define GRT_ANALYSIS_ANALYSIS_H

#include "ir/program.h"

/* The budget: of visits to nodes, by all analyses together. */
enum { ANALYSIS_MAX_STEPS = 32 * IR_MAX_NODES };

/* What may happen in a node, below it, or in a function that it calls. */
enum effect {
    EFFECT_ITEM_ID = 1 << 0,
    EFFECT_GEOMETRY = 1 << 1, /* any work-item function */
    EFFECT_BLOCK_SIZE = 1 << 2,
    EFFECT_BARRIER = 1 << 3,
    EFFECT_LOAD = 1 << 4, /* from memory */
    EFFECT_STORE = 1 << 5,
    EFFECT_ATOMIC = 1 << 6, /* an atomic or volatile access, or a fence */
    EFFECT_POLL = 1 << 7,   /* such an access, whose value may come from another work-item and is used */
    EFFECT_LOOP = 1 << 8,
    EFFECT_LIBRARY = 1 << 9, /* a built-in function that computes */
    EFFECT_FLOAT = 1 << 10,
    EFFECT_DOUBLE = 1 << 11,
    EFFECT_TRAP = 1 << 12,   /* an integer division by what may be zero */
    EFFECT_ASSIGN = 1 << 13, /* to a register; it stays inside its function */
    EFFECTS_OF_WRITING = EFFECT_STORE | EFFECT_ATOMIC | EFFECT_ASSIGN | EFFECT_BARRIER,
};

#define NO_JUMP UINT32_MAX

struct node_effects {
    unsigned flags;
    uint32_t jump; /* the least id that a jump in it has as its target; for a return, the body's */
    uint32_t first_store, end_store; /* its part of `stored` */
    bool is_left;                    /* it is the target of a break */
};

struct variable_usage {
    const struct ir_variable *variable;
    const struct ir_node *declaration; /* NULL for a parameter */
    uint32_t stores;                   /* beside its declaration */
    bool is_memory;                    /* a pointer may reach it; else it is a register */
};

struct analysis {
    struct ir_builder builder;
    const struct ir_program *program;
    size_t steps;
    char reason[IR_REASON_BYTES]; /* why the kernel cannot fuse; else empty */
    bool folds_clamps;            /* the interior is to lie where min, max and clamp move no index */

    /* effects.c */
    struct node_effects *effects;
    struct variable_usage *variables;
    const struct ir_variable **stored;   /* the register of each store to one, in order */
    bool has_locals;                     /* the kernel declares __local variables */
    bool is_collective;                  /* it has barriers or local memory, so its groups run whole */
    const struct ir_node *table_pointer; /* an address in a __constant table that is kept or passed on */

    struct access_note *accesses;     /* access_map.h */
    struct statement_role *roles;     /* uniformity.h */
    struct variable_storage *storage; /* likewise */
};

#define ANALYSIS_TABLE(analysis, type, count) ((type *)ir_allocate(&(analysis)->builder, count, sizeof(type)))
/* The first reason stays. The analyses go on, since what the kernel touches still matters. */
#define DECLINE(analysis, node, ...)                                                                         \
    ((analysis)->reason[0] ? (void)0 : ir_word((analysis)->reason, (node)->location, __VA_ARGS__))

/* Comes before every other analysis. O(nodes). */
void effects_find(struct analysis *analysis);
/* waiting.c: declines a kernel with a loop that may wait for another work-item. */
void waiting_check(struct analysis *analysis);

static inline void analysis_spend(struct analysis *analysis, size_t steps) {
    if ((analysis->steps += steps) > ANALYSIS_MAX_STEPS)
        IR_FAIL(&analysis->builder, "takes too long to analyse");
}

static inline unsigned effects_of(const struct analysis *analysis, const struct ir_node *node) {
    return analysis->effects[node->id].flags;
}

static inline bool lies_in(const struct ir_node *node, const struct ir_node *around) {
    return node && node->id >= around->id && node->id < around->end;
}

/* Whether a jump inside the statement leaves it. */
static inline bool jumps_out(const struct analysis *analysis, const struct ir_node *node) {
    return analysis->effects[node->id].jump < node->id;
}

/* The register that a place lies in, or NULL if it is memory. */
static inline const struct ir_variable *register_of(const struct analysis *analysis,
                                                    const struct ir_node *place) {
    const struct ir_variable *variable = ir_variable_of(place);
    return variable && !variable->is_global && !analysis->variables[variable->id].is_memory ? variable : NULL;
}

/* How many stores in the statement go to the register. */
uint32_t stores_in(struct analysis *analysis, const struct ir_node *node, const struct ir_variable *variable);

static inline const struct ir_node *without_conversions(const struct ir_node *node) {
    while (node->op == IR_CONVERT)
        node = node->first;
    return node;
}

#endif
