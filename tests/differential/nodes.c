/* Gives nodes their grids, values and memory. Allocations grow to fit whatever is placed in them. */
#include "scenario.h"

#include <stdlib.h>
#include <string.h>

struct scenario *scenario_new(const struct program *program, uint64_t seed) {
    struct scenario *scenario = calloc(1, sizeof *scenario);
    assert_non_null(scenario);
    scenario->program = program;
    scenario->random.state = seed;
    return scenario;
}

int node_extent(const struct node *node, enum role role) {
    return (int)(role == ROLE_COUNT ? node->size[0] * node->size[1] * node->size[2]
                                    : node->size[role - ROLE_WIDTH]);
}

/* Copies and fills are described as kernels. */
static const struct kernel *kernel_of(const struct scenario *scenario, const struct node *node) {
    static struct kernel others[NODE_EMPTY + 1][2];
    if (node->kind == NODE_KERNEL) return &scenario->program->kernels[node->kernel];
    struct kernel *other = &others[node->kind][node->moves_bytes];
    unsigned unit = node->moves_bytes ? 1 : 4;
    struct parameter side = {.bytes = unit, .alignment = unit, .pool = node->moves_bytes ? INTEGERS : FLOATS};
    *other = (struct kernel){.dimensions = 2,
                             .block = {1, 1, 1},
                             .parameter_count = node->kind == NODE_COPY ? 2 : node->kind == NODE_FILL,
                             .parameters = {side, side}};
    other->parameters[0].is_written = true;
    return other;
}

struct rows node_rows(const struct node *node) {
    size_t bytes = node->arguments[0].region.bytes;
    size_t unit = node->moves_bytes ? 1 : 4;
    size_t pitch = node->size[0] * unit;
    if (!node->has_gaps || pitch == unit) return (struct rows){1, bytes, bytes};
    return (struct rows){bytes / pitch, pitch - unit, pitch};
}

static bool overlap(struct region first, struct region second) {
    return first.bytes && second.bytes && first.allocation == second.allocation &&
           first.offset < second.offset + second.bytes && second.offset < first.offset + first.bytes;
}

static bool conflict(const struct scenario *scenario, const struct node *first, const struct node *second) {
    const struct kernel *first_kernel = kernel_of(scenario, first);
    const struct kernel *second_kernel = kernel_of(scenario, second);
    for (unsigned i = 0; i < first_kernel->parameter_count; i++) {
        for (unsigned j = 0; j < second_kernel->parameter_count; j++) {
            const struct parameter *one = &first_kernel->parameters[i];
            const struct parameter *other = &second_kernel->parameters[j];
            struct region here = first->arguments[i].region;
            struct region there = second->arguments[j].region;
            if (!is_memory(one) || !is_memory(other) || !(one->is_written || other->is_written)) continue;
            bool is_in_place =
                one->is_own && other->is_own && here.offset == there.offset && one->bytes == other->bytes;
            if (overlap(here, there) && !(first == second && (i == j || is_in_place))) return true;
        }
    }
    return false;
}

bool node_races_with_itself(const struct scenario *scenario, const struct node *node) {
    return conflict(scenario, node, node);
}

bool nodes_conflict(const struct scenario *scenario, const struct node *first, const struct node *second) {
    return (kernel_of(scenario, first)->has_state && kernel_of(scenario, second)->has_state) ||
           conflict(scenario, first, second);
}

static void lay_out_grid(struct scenario *scenario, struct node *node, const unsigned size[3]) {
    const struct kernel *kernel = kernel_of(scenario, node);
    node->size[0] = node->size[1] = node->size[2] = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        node->size[axis < kernel->dimensions ? axis : kernel->dimensions - 1] *= size[axis];
    for (unsigned axis = 0; axis < 3; axis++) {
        node->grid[axis] = (node->size[axis] + kernel->block[axis] - 1) / kernel->block[axis];
        if (kernel->is_unguarded) node->size[axis] = node->grid[axis] * kernel->block[axis];
    }
    if (kernel->is_strided) node->grid[0] = random_between(&scenario->random, 1, node->grid[0] + 1);
    if (kernel->has_spare_rows) node->grid[1] = 2;
}

/* Some memory of the strand, with a liking for what was written last. */
static bool find_used(struct scenario *scenario, const struct round *round, unsigned strand, unsigned seen,
                      enum pool pool, struct region *region) {
    for (unsigned index = seen, found = 0; index-- > 0;) {
        const struct node *node = &round->nodes[index];
        const struct kernel *kernel = kernel_of(scenario, node);
        for (unsigned i = 0;
             node->strand == strand && kernel->temper != HELPING && i < kernel->parameter_count; i++) {
            const struct parameter *parameter = &kernel->parameters[i];
            if (!is_memory(parameter) || parameter->pool != pool || !node->arguments[i].region.bytes)
                continue;
            bool is_taken = random_chance(&scenario->random, parameter->is_written ? 55 : 15);
            if (is_taken || !found++) *region = node->arguments[i].region;
            if (is_taken) return true;
        }
        if (index == 0) return found;
    }
    return false;
}

static struct region fresh_region(struct scenario *scenario, enum pool pool, struct habits habits) {
    unsigned count = scenario->allocation_count;
    bool is_slice = count && habits.shifts && random_chance(&scenario->random, 30);
    if (is_slice && scenario->allocations[count - 1].pool == pool && scenario->allocations[count - 1].bytes)
        return (struct region){.allocation = count - 1, .offset = scenario->allocations[count - 1].bytes};
    assert_true(count < MAX_ALLOCATIONS);
    scenario->allocations[scenario->allocation_count++] = (struct allocation){.pool = pool};
    return (struct region){.allocation = count};
}

static void place(struct scenario *scenario, struct round *round, unsigned index, unsigned seen,
                  unsigned position, struct habits habits) {
    struct random *random = &scenario->random;
    struct node *node = &round->nodes[index];
    const struct parameter *parameter = &kernel_of(scenario, node)->parameters[position];
    struct region region;
    if (!random_chance(random, habits.reuses) ||
        !find_used(scenario, round, node->strand, seen, parameter->pool, &region))
        region = fresh_region(scenario, parameter->pool, habits);
    region.bytes = (size_t)node_extent(node, ROLE_COUNT) * parameter->bytes;
    if (random_chance(random, habits.shifts)) {
        /* Among them: overlaps by the last item only, and neighbours that only touch. */
        const size_t shifts[] = {parameter->alignment, 3 * parameter->alignment,        128,
                                 region.bytes / 2,     region.bytes - parameter->bytes, region.bytes};
        size_t shift = RANDOM_ITEM(random, shifts);
        region.offset = random_chance(random, 50) && shift <= region.offset ? region.offset - shift
                                                                            : region.offset + shift;
    }
    region.offset += (parameter->alignment - region.offset % parameter->alignment) % parameter->alignment;
    node->arguments[position].region = region;
    size_t *bytes = &scenario->allocations[region.allocation].bytes;
    if (*bytes < region.offset + region.bytes) *bytes = region.offset + region.bytes;
}

void node_draw_values(struct scenario *scenario, struct node *node) {
    for (unsigned i = 0; i < kernel_of(scenario, node)->parameter_count; i++)
        for (unsigned k = 0; k < LENGTH(node->arguments[i].value); k++)
            node->arguments[i].value[k] = random_float(&scenario->random);
    /* Repeated, these bytes are a float near 1 too. */
    if (node->kind == NODE_FILL && node->pattern_bytes < 4) {
        unsigned char *pattern = (unsigned char *)node->arguments[0].value;
        pattern[1] = random_chance(&scenario->random, 50) ? 0x3F : 0xBF;
        if (node->pattern_bytes == 1) pattern[0] = pattern[1];
    }
}

void node_bind(struct scenario *scenario, struct round *round, unsigned index, unsigned seen,
               const unsigned size[3], struct habits habits) {
    struct node *node = &round->nodes[index];
    const struct kernel *kernel = kernel_of(scenario, node);
    memset(node->arguments, 0, sizeof node->arguments);
    lay_out_grid(scenario, node, size);
    node_draw_values(scenario, node);
    /* Inputs first, so that they continue the strand; an output that would race moves to fresh memory. */
    for (unsigned writes = 0; writes < 2; writes++) {
        for (unsigned i = 0; i < kernel->parameter_count; i++) {
            if (!is_memory(&kernel->parameters[i]) || kernel->parameters[i].is_written != writes) continue;
            place(scenario, round, index, writes && seen == index ? seen + 1 : seen, i, habits);
            if (node_races_with_itself(scenario, node))
                place(scenario, round, index, seen, i, (struct habits){0});
        }
    }
}

void node_redirect(struct scenario *scenario, struct round *round, unsigned index) {
    const struct kernel *kernel = kernel_of(scenario, &round->nodes[index]);
    unsigned position = random_below(&scenario->random, MAX_PARAMETERS);
    for (unsigned tried = 0; tried < kernel->parameter_count; tried++) {
        position = (position + 1) % kernel->parameter_count;
        if (!is_memory(&kernel->parameters[position])) continue;
        /* For the moment it joins another strand, whose order with its own the optimiser may have dropped. */
        unsigned strand = round->nodes[index].strand;
        round->nodes[index].strand =
            round->nodes[random_below(&scenario->random, scenario->node_count)].strand;
        place(scenario, round, index, random_between(&scenario->random, 1, scenario->node_count), position,
              (struct habits){85, 45});
        round->nodes[index].strand = strand;
        return;
    }
}

bool nodes_equal(const struct node *first, const struct node *second) {
    return memcmp((const char *)first, (const char *)second, sizeof *first) == 0;
}
