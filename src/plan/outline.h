/* The shape of a graph as it was instantiated, and where each of its nodes went in the plans. Updates are
 * checked against it. It never changes, and points into no graph. */
#ifndef GRT_PLAN_OUTLINE_H
#define GRT_PLAN_OUTLINE_H

#include "graph/graph.h"
#include "plan/plan.h"

/* One graph of the tree: the outermost, a child or a conditional body. Its nodes' entries adjoin. */
struct part {
    uint32_t first, count;
    uint32_t owner; /* the entry of the node that holds it; NO_NODE for the outermost */
    uint32_t plan;  /* 0 for the outermost. A body has a plan of its own, and a child shares its owner's */
    uint32_t plans_end; /* the plans of the bodies inside it, at any depth, are numbered up to here */
};

/* One node. Its index is the `node` of its step. */
struct entry {
    grtGraphNode_t handle;
    uint32_t part;
    uint32_t first_inner, inner_count; /* the parts that it holds */
    uint32_t step;
    bool is_child; /* then it stands in the plan as two empty steps, around its nodes */
};

struct outline {
    ARRAY(struct entry) entries;
    ARRAY(struct part) parts;
    uint32_t *first_dependency; /* entries.count + 1 offsets */
    uint32_t *dependencies;     /* positions within the part, in the order of the edges */
    uint32_t plan_count;
    size_t work_nodes; /* all but child graph nodes */
};

/* Describes the graph, and makes its plans: an array of outline->plan_count that the caller frees, with each
 * plan. A cycle is grtErrorInvalidValue, with *culprit a node on it. O(nodes + edges). */
grtError_t outline_build(struct graph *graph, struct outline *outline, struct plan ***plans,
                         grtGraphNode_t *culprit);
/* Accepts one that is zeroed. */
void outline_free(struct outline *outline);

/* The second half of outline_build. `nodes` has the node of each entry. */
grtError_t outline_flatten(struct outline *outline, struct node *const *nodes, struct plan **plans,
                           grtGraphNode_t *culprit);

static inline const uint32_t *entry_dependencies(const struct outline *outline, uint32_t entry,
                                                 uint32_t *count) {
    *count = outline->first_dependency[entry + 1] - outline->first_dependency[entry];
    return outline->dependencies + outline->first_dependency[entry];
}

static inline const struct part *entry_part(const struct outline *outline, uint32_t entry) {
    return &outline->parts.at[outline->entries.at[entry].part];
}

static inline const struct part *entry_inner(const struct outline *outline, uint32_t entry, uint32_t index) {
    return &outline->parts.at[outline->entries.at[entry].first_inner + index];
}

#endif
