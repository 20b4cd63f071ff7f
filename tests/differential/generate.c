/* Generates graphs of a given shape, and the updates between their launches. */
#include "scenario.h"

#include <string.h>

const char *const shape_names[SHAPE_COUNT] = {"fragments",       "small chain", "large chain",
                                              "parallel chains", "loop",        "tangle"};

struct design {
    struct scenario *scenario;
    unsigned size[3];
    unsigned palette[6], palette_size; /* the kernels in use */
    struct habits habits;
};

static uint64_t bit(unsigned index) {
    return UINT64_C(1) << index;
}

static void choose_size(struct design *design, const struct abilities *abilities) {
    static const unsigned small[][3] = {{1, 1, 1},  {5, 3, 1},  {16, 4, 1}, {16, 4, 4},
                                        {16, 8, 2}, {13, 7, 3}, {33, 5, 2}, {32, 8, 4}};
    static const unsigned large[][3] = {{256, 64, 4}, {251, 67, 5}, {512, 128, 4}};
    static const unsigned large_if_slow[][3] = {{128, 6, 4}, {131, 7, 3}};
    struct random *random = &design->scenario->random;
    const unsigned *size = small[random_below(random, LENGTH(small) - 4 * abilities->is_slow)];
    if (design->scenario->shape == LARGE_CHAIN)
        size = abilities->is_slow ? RANDOM_ITEM(random, large_if_slow) : RANDOM_ITEM(random, large);
    memcpy(design->size, size, sizeof design->size);
}

static bool suits(const struct scenario *scenario, const struct kernel *kernel, bool is_first) {
    if (kernel->temper == HELPING) return false;
    if (scenario->shape == LARGE_CHAIN && kernel->is_small) return false;
    if (!scenario->is_tame) return true;
    /* Modules with different options need not fuse, so a tame graph stays in one. A loop's is the counter's.
     */
    if (is_first && scenario->shape == LOOP && kernel->module + 1 != scenario->program->module_count)
        return false;
    return scenario->shape == LARGE_CHAIN ? kernel->temper == ELEMENTWISE : kernel->temper != DEVIOUS;
}

static void choose_palette(struct design *design) {
    struct scenario *scenario = design->scenario;
    const struct program *program = scenario->program;
    unsigned wanted =
        random_between(&scenario->random, scenario->shape == FRAGMENTS ? 1 : 2, scenario->is_tame ? 4 : 5);
    bool crosses_modules = !scenario->is_tame && random_chance(&scenario->random, 50);
    while (design->palette_size < wanted) {
        unsigned index = random_below(&scenario->random, program->kernel_count);
        const struct kernel *kernel = &program->kernels[index];
        bool is_first = design->palette_size == 0;
        if (!suits(scenario, kernel, is_first)) continue;
        if (is_first || crosses_modules || kernel->module == program->kernels[design->palette[0]].module)
            design->palette[design->palette_size++] = index;
    }
}

static void bind(struct design *design, struct round *round, unsigned index, unsigned seen) {
    struct scenario *scenario = design->scenario;
    unsigned size[3] = {design->size[0], design->size[1], design->size[2]};
    unsigned varies = scenario->shape == FRAGMENTS ? 70 : 20;
    if ((scenario->shape == FRAGMENTS || !scenario->is_tame) && random_chance(&scenario->random, varies))
        size[0] = random_between(&scenario->random, (size[0] + 1) / 2, size[0] + 3);
    node_bind(scenario, round, index, seen, size, design->habits);
}

static void add_node(struct design *design, unsigned strand) {
    static const enum node_kind extras[] = {NODE_COPY, NODE_COPY, NODE_COPY,  NODE_FILL,
                                            NODE_FILL, NODE_FILL, NODE_EMPTY, NODE_HOST};
    struct scenario *scenario = design->scenario;
    struct random *random = &scenario->random;
    unsigned index = scenario->node_count++;
    struct node *node = &scenario->rounds[0].nodes[index];
    node->strand = strand;
    node->kernel = design->palette[random_below(random, design->palette_size)];
    node->pattern_bytes = 1U << random_below(random, 3);
    node->moves_bytes = random_chance(random, 25);
    node->has_gaps = random_chance(random, 30);
    /* Streams have fewer kinds of fill than graphs. */
    if (node->moves_bytes || (scenario->is_captured && (node->has_gaps || node->pattern_bytes == 2)))
        node->pattern_bytes = 1;
    if (!scenario->is_tame && random_chance(random, 15)) node->kind = RANDOM_ITEM(random, extras);
    if (node->kind >= NODE_HOST && (scenario->shape == LOOP || scenario->is_captured)) node->kind = NODE_FILL;
    bind(design, scenario->rounds, index, index);
}

static void add_loop(struct design *design) {
    struct scenario *scenario = design->scenario;
    if (random_chance(&scenario->random, 50)) add_node(design, 0);
    scenario->nesting = IN_WHILE;
    scenario->inner_begin = scenario->node_count;
    unsigned length = random_between(&scenario->random, 2, 4);
    unsigned counter_place = random_below(&scenario->random, length + 1);
    for (unsigned i = 0; i <= length; i++) {
        if (i != counter_place) {
            add_node(design, 0);
            continue;
        }
        unsigned index = scenario->node_count++;
        scenario->rounds[0].nodes[index].kernel = scenario->program->kernel_count - 1;
        node_bind(scenario, scenario->rounds, index, index, (unsigned[]){1, 1, 1}, (struct habits){0});
    }
    scenario->inner_end = scenario->node_count;
    if (random_chance(&scenario->random, 50)) add_node(design, 0);
}

static void add_nodes(struct design *design) {
    static const struct {
        unsigned least_strands, most_strands, least_length, most_length;
    } ranges[SHAPE_COUNT] = {[FRAGMENTS] = {8, 24, 1, 1},
                             [SMALL_CHAIN] = {1, 1, 5, 10},
                             [LARGE_CHAIN] = {1, 1, 3, 6},
                             [PARALLEL_CHAINS] = {3, 6, 2, 4},
                             [TANGLE] = {1, 3, 3, 7}};
    struct scenario *scenario = design->scenario;
    struct random *random = &scenario->random;
    unsigned strands =
        random_between(random, ranges[scenario->shape].least_strands, ranges[scenario->shape].most_strands);
    unsigned length =
        random_between(random, ranges[scenario->shape].least_length, ranges[scenario->shape].most_length);
    /* Longer than what a group fetches of its table at once. */
    if (scenario->shape == SMALL_CHAIN && random_chance(random, 15)) length *= 3;
    bool interleaves = random_chance(random, 50);
    for (unsigned i = 0; i < strands * length; i++)
        add_node(design, interleaves ? i % strands : i / length);
    if (scenario->is_captured || !random_chance(random, 15)) return;
    scenario->nesting = IN_CHILD;
    scenario->inner_begin = random_below(random, 2);
    scenario->inner_end = scenario->node_count - random_below(random, 2);
}

/* For each node, all that precede it. */
static void find_ancestors(const struct scenario *scenario, uint64_t *ancestors) {
    for (unsigned i = 0; i < scenario->node_count; i++) {
        ancestors[i] = scenario->edges[i];
        for (unsigned j = 0; j < i; j++)
            if (scenario->edges[i] & bit(j)) ancestors[i] |= ancestors[j];
    }
}

static void add_edges(struct scenario *scenario, bool is_in_order) {
    const struct node *nodes = scenario->rounds[0].nodes;
    uint64_t ancestors[MAX_NODES];
    for (unsigned i = 1; i < scenario->node_count; i++) {
        for (unsigned j = i; j-- > 0;) {
            find_ancestors(scenario, ancestors);
            if (ancestors[i] & bit(j)) continue;
            bool is_outside =
                scenario->nesting != FLAT && (j < scenario->inner_begin || i >= scenario->inner_end);
            bool is_spare = scenario->shape == TANGLE && random_chance(&scenario->random, 15);
            if (is_in_order || is_outside || is_spare || nodes_conflict(scenario, &nodes[j], &nodes[i]))
                scenario->edges[i] |= bit(j);
        }
    }
}

static bool has_race(const struct scenario *scenario, const struct round *round, unsigned index) {
    uint64_t ancestors[MAX_NODES];
    find_ancestors(scenario, ancestors);
    for (unsigned other = 0; other < scenario->node_count; other++) {
        bool is_ordered =
            other == index || (ancestors[index] & bit(other)) || (ancestors[other] & bit(index));
        if (!is_ordered && nodes_conflict(scenario, &round->nodes[index], &round->nodes[other])) return true;
    }
    return node_races_with_itself(scenario, &round->nodes[index]);
}

/* An executable takes no new parameters for a copy or a fill with several rows. */
static bool is_fixed(const struct scenario *scenario, const struct node *node) {
    if (node->kind == NODE_KERNEL) return scenario->program->kernels[node->kernel].temper == HELPING;
    return node->kind >= NODE_HOST || node->has_gaps;
}

static void change_node(struct design *design, struct round *round, unsigned index) {
    struct scenario *scenario = design->scenario;
    struct node *node = &round->nodes[index];
    struct node before = *node;
    unsigned choice = random_below(&scenario->random, 10);
    if (is_fixed(scenario, node)) return;
    if (choice < 2) {
        node_draw_values(scenario, node);
    } else if (choice < 7) {
        node_redirect(scenario, round, index);
    } else if (choice == 7 && !scenario->updates_whole_graph) {
        node->is_disabled = !node->is_disabled;
    } else {
        if (choice == 8 && !scenario->updates_whole_graph)
            node->kernel = design->palette[random_below(&scenario->random, design->palette_size)];
        design->size[0] += random_below(&scenario->random, 20);
        bind(design, round, index, scenario->node_count);
    }
    if (has_race(scenario, round, index)) *node = before;
}

static void add_rounds(struct design *design) {
    struct scenario *scenario = design->scenario;
    struct random *random = &scenario->random;
    scenario->rounds[0].uploads = scenario->rounds[0].is_checked = true;
    for (unsigned r = 1; r < scenario->round_count; r++) {
        struct round *round = &scenario->rounds[r];
        *round = round[-1];
        round->uploads = random_chance(random, 25);
        round->is_checked =
            r + 1 == scenario->round_count || !round[-1].is_checked || random_chance(random, 60);
        if (r == 1) {
            /* New values alone leave every fusion legal. */
            for (unsigned i = 0; i < scenario->node_count; i++)
                if (!is_fixed(scenario, &round->nodes[i])) node_draw_values(scenario, &round->nodes[i]);
            continue;
        }
        if (random_chance(random, 20)) memcpy(round->nodes, scenario->rounds[0].nodes, sizeof round->nodes);
        for (unsigned changes = random_below(random, 3); changes; changes--)
            change_node(design, round, random_below(random, scenario->node_count));
    }
}

struct scenario *scenario_generate(const struct program *program, uint64_t seed, enum shape shape,
                                   bool is_tame, const struct abilities *abilities) {
    struct scenario *scenario = scenario_new(program, seed);
    struct random *random = &scenario->random;
    struct design design = {.scenario = scenario, .habits = {85, is_tame ? 0 : 15}};
    scenario->shape = shape;
    scenario->is_tame = is_tame;
    scenario->is_captured = shape != LOOP && random_chance(random, 40);
    if (shape == TANGLE) design.habits = (struct habits){92, 30};
    choose_size(&design, abilities);
    choose_palette(&design);
    (shape == LOOP ? add_loop : add_nodes)(&design);
    add_edges(scenario, scenario->is_captured ||
                            random_chance(random, shape == SMALL_CHAIN || shape == LARGE_CHAIN ? 70 : 25));
    scenario->updates_whole_graph = scenario->nesting != FLAT || random_chance(random, 30);
    scenario->round_count = abilities->is_slow ? MAX_ROUNDS - 2 : MAX_ROUNDS;
    add_rounds(&design);
    return scenario;
}
