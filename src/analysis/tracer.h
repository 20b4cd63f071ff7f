/* The abstract interpretation that fills an access map. */
#ifndef GRT_ANALYSIS_TRACER_H
#define GRT_ANALYSIS_TRACER_H

#include "analysis/access_map.h"

#define STRIDE_UNKNOWN INT32_MIN

/* Where a pointer may point. Nowhere stands for local memory and constant tables too. */
struct provenance {
    uint64_t pointers; /* a bit for each pointer parameter */
    bool is_private, is_wild;
};

/* What is known of a value. */
struct abstract_value {
    struct provenance from;
    uint64_t sources; /* as a site's */
    int32_t stride;   /* from one work-item to the next in x */
    uint16_t term;    /* the integer or condition, or the pointer's offset in bytes */
    int8_t outcome;   /* as a note's */
};

/* Where the trace stands. Code that may not run leaves this as it found it. */
struct trace_context {
    uint16_t guard;
    bool is_certain;  /* every work-item of the interior comes here */
    bool is_exterior; /* none does */
};

struct trace_frame {
    const struct ir_function *function;
    struct abstract_value result;
    unsigned returns, loops;
};

struct tracer {
    struct analysis *analysis;
    struct access_map *map;
    struct abstract_value *registers; /* by variable */
    struct provenance *ever;          /* likewise: all that it has held */
    bool has_grown;                   /* one of those did, in this pass */
    struct trace_frame *frame;
    struct trace_context context;
    uint64_t indirect, control_sources;
    uint16_t loop;
    unsigned loop_depth;
    bool is_sweeping; /* inside a loop that may be a grid-stride one */
};

static const struct abstract_value unknown_value = {.sources = UINT64_MAX, .stride = STRIDE_UNKNOWN};

/* trace_expressions.c */

/* `likely` is 1 or -1 if the value is a condition that most work-items find true or false. Else 0. */
struct abstract_value trace_value(struct tracer *tracer, const struct ir_node *node, int likely);
/* A value that is `a` where the condition holds, and else `b`. */
struct abstract_value trace_either(struct tracer *tracer, struct abstract_value condition,
                                   struct abstract_value a, struct abstract_value b);
void trace_assign(struct tracer *tracer, const struct ir_variable *variable, struct abstract_value value);
/* The term of an integer parameter of the kernel, or of the integer `place` in one. `place` may be NULL. */
uint16_t trace_argument(struct tracer *tracer, const struct ir_variable *parameter,
                        const struct ir_node *place);
/* Enters code that runs only if the condition is `truth`. */
void trace_assume(struct tracer *tracer, struct abstract_value condition, bool truth);

/* trace_arithmetic.c */

struct abstract_value trace_conversion(struct tracer *tracer, struct abstract_value value,
                                       const struct ir_type *from, const struct ir_type *to);
/* Of two values of `type`, or a pointer and a count that is a long. */
struct abstract_value trace_operation(struct tracer *tracer, enum ir_operation operation,
                                      const struct ir_type *type, struct abstract_value a,
                                      struct abstract_value b);
struct abstract_value trace_comparison(struct tracer *tracer, const struct ir_node *node,
                                       enum ir_operation operation, struct abstract_value a,
                                       struct abstract_value b, int likely);
/* The term of `test ? a : b` if that is the smaller or the larger of the two, else 0. */
uint16_t trace_chosen_extreme(struct tracer *tracer, const struct ir_type *type, struct abstract_value test,
                              struct abstract_value a, struct abstract_value b);
/* Of a built-in function that touches no memory. */
struct abstract_value trace_function(struct tracer *tracer, const struct ir_node *call,
                                     const struct abstract_value *arguments);
/* Some function of the two. */
struct abstract_value trace_mixture(struct abstract_value a, struct abstract_value b);

/* trace_statements.c */

struct abstract_value trace_body(struct tracer *tracer, const struct ir_function *function,
                                 const struct abstract_value *arguments);
/* Leaves unknown every register that the node stores to. */
void trace_forget(struct tracer *tracer, const struct ir_node *node);

static inline struct access_note *note_of(const struct tracer *tracer, const struct ir_node *node) {
    return &tracer->analysis->accesses[node->id];
}

static inline void trace_cost(const struct tracer *tracer, float operations) {
    tracer->map->loops[tracer->loop].operations += operations;
}

static inline struct provenance provenance_union(struct provenance a, struct provenance b) {
    return (struct provenance){a.pointers | b.pointers, a.is_private || b.is_private, a.is_wild || b.is_wild};
}

#endif
