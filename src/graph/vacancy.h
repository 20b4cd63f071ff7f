/* Reuse of graph memory. A new allocation may take a stretch whose free node comes before it. That stays
 * true, because a graph with memory nodes cannot lose edges. */
#ifndef GRT_GRAPH_VACANCY_H
#define GRT_GRAPH_VACANCY_H

#include "graph/arena.h"
#include "graph/graph.h"

/* Adjoining pieces of an arena. */
struct vacancy {
    struct arena *arena; /* NULL: none was found */
    size_t first, count;
};

/* The tightest fit for an allocation node that would be added at `place`. */
struct vacancy vacancy_find(struct placement place, const struct device *device, size_t bytes);
/* Moves the tenant in and sets its address. The arena's pieces have room for one more. Returns how many
 * pieces stopped being vacant. */
size_t vacancy_fill(struct vacancy vacancy, struct tenant *tenant);

static inline char *vacancy_address(struct vacancy vacancy) {
    return vacancy.arena->allocation->base + vacancy.arena->pieces.at[vacancy.first].offset;
}

#endif
