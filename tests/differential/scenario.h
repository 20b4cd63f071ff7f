/* A graph, its memory, and how it changes between launches. No two nodes race, so running the nodes in their
 * order gives the one right result. */
#ifndef GRT_TESTS_DIFFERENTIAL_SCENARIO_H
#define GRT_TESTS_DIFFERENTIAL_SCENARIO_H

#include "program.h"

#include <stdio.h>

enum { MAX_NODES = 64, MAX_ROUNDS = 6, MAX_ALLOCATIONS = 1024 };

struct region {
    unsigned allocation;
    size_t offset, bytes;
};

enum node_kind { NODE_KERNEL, NODE_COPY, NODE_FILL, NODE_HOST, NODE_EMPTY };

struct argument {
    struct region region;
    float value[MAX_VALUE_BYTES / sizeof(float)];
};

/* A copy's arguments are its target and its source. A fill has its target, with the pattern as its value. */
struct node {
    enum node_kind kind;
    unsigned strand; /* nodes of a strand share memory */
    bool is_disabled;
    unsigned kernel;
    unsigned size[3], grid[3];
    unsigned pattern_bytes;
    bool moves_bytes; /* a copy or fill, of integers at any offset rather than of floats */
    bool has_gaps;    /* between its rows, which are size[0] items apart */
    struct argument arguments[MAX_PARAMETERS];
};

enum shape { FRAGMENTS, SMALL_CHAIN, LARGE_CHAIN, PARALLEL_CHAINS, LOOP, TANGLE, SHAPE_COUNT };
enum nesting { FLAT, IN_CHILD, IN_WHILE };

struct round {
    struct node nodes[MAX_NODES];
    bool uploads;    /* waits for the optimiser before the launch */
    bool is_checked; /* else the next round's updates meet a queued launch */
};

struct scenario {
    const struct program *program;
    struct random random;
    enum shape shape;
    bool is_tame; /* the optimiser has no excuse */
    bool is_captured;
    bool updates_whole_graph;
    enum nesting nesting;
    unsigned inner_begin, inner_end; /* the nodes of the child or body; all others form a chain around it */
    unsigned node_count, round_count, allocation_count;
    uint64_t edges[MAX_NODES]; /* a bit for each node that this one depends on */
    struct round rounds[MAX_ROUNDS];
    struct allocation {
        enum pool pool;
        size_t bytes;
    } allocations[MAX_ALLOCATIONS];
};

extern const char *const shape_names[SHAPE_COUNT];

/* generate.c. The caller frees the scenario. */
struct scenario *scenario_generate(const struct program *program, uint64_t seed, enum shape shape,
                                   bool is_tame, const struct abilities *abilities);

/* nodes.c */

struct scenario *scenario_new(const struct program *program, uint64_t seed);
/* How a node picks its memory, in percent. */
struct habits {
    unsigned reuses; /* memory that its strand has used */
    unsigned shifts; /* and then starts a few items off */
};
/* Fills in what a node of `round` needs besides its kind, strand and kernel. It draws on the nodes before
 * `seen`. */
void node_bind(struct scenario *scenario, struct round *round, unsigned index, unsigned seen,
               const unsigned size[3], struct habits habits);
void node_draw_values(struct scenario *scenario, struct node *node);
/* Gives one pointer another target, which may cause a race. */
void node_redirect(struct scenario *scenario, struct round *round, unsigned index);
/* May err towards false. */
bool nodes_equal(const struct node *first, const struct node *second);
bool node_races_with_itself(const struct scenario *scenario, const struct node *node);
bool nodes_conflict(const struct scenario *scenario, const struct node *first, const struct node *second);
/* The value of a ROLE_COUNT, ROLE_WIDTH, ROLE_HEIGHT or ROLE_DEPTH parameter. */
int node_extent(const struct node *node, enum role role);

struct rows {
    size_t count, width, pitch; /* in bytes */
};

/* Of a copy or a fill, on both sides. */
struct rows node_rows(const struct node *node);

/* describe.c */
void scenario_print(const struct scenario *scenario, FILE *to);

#endif
