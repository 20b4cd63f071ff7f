#include "graph/picture.h"

#include "graph/dot.h"
#include "graph/kernel_node.h"
#include "graph/memory/arena.h"

#include <inttypes.h>

/* Everything is named after its handle: node n..., the cluster of a graph or of a conditional node
 * cluster_..., and the dot that stands in an empty graph's cluster n... after that graph. */

struct graph_picture {
    struct text dot, label;
    unsigned flags;
};

static bool shows(const struct graph_picture *picture, unsigned flag) {
    return picture->flags & (flag | grtGraphDebugDotFlagsVerbose);
}

static void add_name(struct graph_picture *picture, const char *prefix, const void *handle) {
    text_printf(&picture->dot, "%s%" PRIxPTR, prefix, (uintptr_t)handle);
}

static void describe_attributes(struct text *label, const struct node *node) {
    grtKernelNodeAttrValue priority, cooperative;
    kernel_node_get_attribute(node, grtKernelNodeAttributePriority, &priority);
    kernel_node_get_attribute(node, grtKernelNodeAttributeCooperative, &cooperative);
    text_printf(label, "\npriority %d%s", priority.priority, cooperative.cooperative ? ", cooperative" : "");
}

static const char *side_letter(grtArray_t array, struct location first) {
    if (array) return "A";
    return location_on_device(first) ? "D" : "H";
}

/* Scripts look for HIP's words for nodes and directions. In an SVG they become CSS classes. */
static void add_class(struct text *dot, const struct op *op) {
    static const char *const words[OP_KIND_COUNT] = {[OP_EMPTY] = "EMPTY",
                                                     [OP_KERNEL] = "KERNEL",
                                                     [OP_COPY] = "MEMCPY",
                                                     [OP_FILL] = "MEMSET",
                                                     [OP_HOST] = "HOST",
                                                     [OP_EVENT_RECORD] = "EVENT_RECORD",
                                                     [OP_EVENT_WAIT] = "EVENT_WAIT",
                                                     [OP_ALLOC] = "MEM_ALLOC",
                                                     [OP_FREE] = "MEM_FREE",
                                                     [OP_CONDITIONAL] = "CONDITIONAL"};
    text_printf(dot, "class=\"%s", words[op->kind]);
    if (op->kind == OP_COPY)
        text_printf(dot, " %sto%s", side_letter(op->copy.given.srcArray, op->copy.from.first),
                    side_letter(op->copy.given.dstArray, op->copy.to.first));
    text_add(dot, "\" ");
}

static void draw_node(struct graph_picture *picture, const struct node *node) {
    dot_describe_op(&picture->label, node->op, picture->flags);
    if (node->suballocation) {
        text_add(&picture->label, "\n");
        dot_describe_bytes(&picture->label, node->suballocation->params.bytesize);
    }
    if (node_is(node, OP_KERNEL) && shows(picture, grtGraphDebugDotFlagsKernelNodeAttributes))
        describe_attributes(&picture->label, node);
    if (shows(picture, grtGraphDebugDotFlagsHandles))
        text_printf(&picture->label, "\nnode %p", (void *)node->handle);
    add_name(picture, "n", node->handle);
    text_printf(&picture->dot, " [%s ", dot_op_style(node->op->kind));
    add_class(&picture->dot, node->op);
    dot_add_label(&picture->dot, &picture->label);
    text_add(&picture->dot, "]\n");
}

static void describe_subgraph(struct text *label, const struct graph *graph) {
    const struct op *op = graph->parent->op;
    if (!op)
        text_add(label, "child graph");
    else if (op->condition.kind == CONDITION_SWITCH)
        text_printf(label, "case %zu", graph->index_in_parent);
    else if (op->condition.kind == CONDITION_WHILE)
        text_add(label, "repeat");
    else
        text_add(label, graph->index_in_parent ? "else" : "then");
}

static void open_subgraph(struct graph_picture *picture, const struct graph *graph) {
    describe_subgraph(&picture->label, graph);
    if (shows(picture, grtGraphDebugDotFlagsHandles))
        text_printf(&picture->label, " %p", (void *)graph->handle);
    add_name(picture, "subgraph cluster_", graph->handle);
    text_add(&picture->dot, " {\nstyle=\"rounded,filled\" color=\"#9aa4b1\" fillcolor=\"#f7f8fa\" ");
    dot_add_label(&picture->dot, &picture->label);
    text_add(&picture->dot, "\n");
    if (graph->first) return;
    add_name(picture, "n", graph->handle);
    text_add(&picture->dot, " [shape=point]\n");
}

static void open_conditional(struct graph_picture *picture, const struct node *node) {
    add_name(picture, "subgraph cluster_", node->handle);
    text_add(&picture->dot,
             " {\nstyle=\"rounded,filled\" color=\"#d9b44a\" fillcolor=\"#fffaeb\" label=\"\"\n");
}

/* An arrow that is clipped at a cluster still needs a node inside: the oldest one coming in, and the newest
 * going out. */
static const void *entry_of(const struct graph *graph) {
    while (graph->first && !graph->first->op)
        graph = graph->first->subgraphs.at[0];
    return graph->first ? (const void *)graph->first->handle : graph->handle;
}

static const void *exit_of(const struct node *node) {
    while (node->subgraphs.count) {
        const struct graph *graph = node->subgraphs.at[0];
        for (size_t i = 1; i < node->subgraphs.count; i++)
            if (node->subgraphs.at[i]->total.nodes > graph->total.nodes) graph = node->subgraphs.at[i];
        if (!graph->first) return graph->handle;
        node = graph->first->prev;
    }
    return node->handle;
}

static const void *cluster_of(const struct node *node) {
    return node->op ? (const void *)node->handle : node->subgraphs.at[0]->handle;
}

/* Clusters are NULL where the arrow touches the node itself. */
static void draw_arrow(struct graph_picture *picture, const void *from, const void *from_cluster,
                       const void *to, const void *to_cluster) {
    add_name(picture, "n", from);
    add_name(picture, " -> n", to);
    if (from_cluster || to_cluster) {
        text_add(&picture->dot, " [minlen=2");
        if (from_cluster) add_name(picture, " ltail=cluster_", from_cluster);
        if (to_cluster) add_name(picture, " lhead=cluster_", to_cluster);
        text_add(&picture->dot, "]");
    }
    text_add(&picture->dot, "\n");
}

static void draw_arrows_from(struct graph_picture *picture, const struct node *node) {
    const void *exit = exit_of(node), *cluster = node->subgraphs.count ? cluster_of(node) : NULL;
    for (size_t i = 0; i < node->dependents.count; i++) {
        const struct node *to = node->dependents.at[i];
        if (to && to->op)
            draw_arrow(picture, exit, cluster, to->handle, NULL);
        else if (to)
            draw_arrow(picture, exit, cluster, entry_of(to->subgraphs.at[0]), cluster_of(to));
    }
    for (size_t i = 0; node->op && i < node->subgraphs.count; i++)
        draw_arrow(picture, node->handle, NULL, entry_of(node->subgraphs.at[i]),
                   node->subgraphs.at[i]->handle);
}

/* Clusters nest, so this descends into subgraphs, and finds its way back by the parent pointers. */
static void draw_nodes(struct graph_picture *picture, const struct graph *top) {
    const struct graph *graph = top;
    const struct node *node = top->first;
    while (node || graph != top) {
        const struct node *owner = node ? node : graph->parent;
        size_t next_subgraph = node ? 0 : graph->index_in_parent + 1;
        if (!node) text_add(&picture->dot, "}\n");
        if (node && node_is(node, OP_CONDITIONAL)) open_conditional(picture, node);
        if (node && node->op) draw_node(picture, node);
        if (next_subgraph < owner->subgraphs.count) {
            graph = owner->subgraphs.at[next_subgraph];
            node = graph->first;
            open_subgraph(picture, graph);
        } else {
            if (node_is(owner, OP_CONDITIONAL)) text_add(&picture->dot, "}\n");
            graph = owner->graph;
            node = owner->next;
        }
    }
}

grtError_t graph_draw(struct graph *graph, const char *path, unsigned flags) {
    struct graph_picture picture = {.flags = flags};
    dot_begin(&picture.dot, "graph");
    /* As in HIP, each graph is a subgraph. This one is no cluster, so it has no frame. */
    text_add(&picture.dot, "subgraph outermost {\n");
    draw_nodes(&picture, graph);
    text_add(&picture.dot, "}\n");
    for (const struct graph *inner = graph; inner; inner = graph_next_inside(graph, inner))
        for (const struct node *node = inner->first; node; node = node->next)
            draw_arrows_from(&picture, node);
    return dot_finish(&picture.dot, path);
}
