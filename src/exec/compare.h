/* What an update may change, and what a graph would change in an executable. Nothing here alters either. */
#ifndef GRT_EXEC_COMPARE_H
#define GRT_EXEC_COMPARE_H

#include "exec/update.h"

struct pairing {
    const struct part *part;
    struct graph *graph;
};

struct change {
    uint32_t node;
    struct op *op;
};

/* Set `exec` and `refusal`, and zero the rest. */
struct comparison {
    struct exec *exec;
    ARRAY(struct pairing) pairings;
    ARRAY(struct change) changes;
    struct refusal *refusal;
};

/* Why one op cannot take the place of another of its kind, or NULL. */
const char *update_obstacle(const struct op *old, const struct op *new);
/* Lists the changes, or says in the refusal why there can be no update. O(nodes + edges). */
grtError_t compare_graphs(struct comparison *comparison, struct pairing outermost);
void comparison_free(struct comparison *comparison);

#endif
