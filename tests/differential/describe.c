/* Prints what it takes to understand a failure. */
#include "scenario.h"

static void print_region(struct region region, bool is_written, FILE *to) {
    fprintf(to, " %sm%u+%zu:%zu", is_written ? "->" : "", region.allocation, region.offset, region.bytes);
}

static void print_launch(const struct kernel *kernel, const struct node *node, FILE *to) {
    fprintf(to, "module %u %s, grid %ux%ux%u, block %ux%ux%u:", kernel->module, kernel->name, node->grid[0],
            node->grid[1], node->grid[2], kernel->block[0], kernel->block[1], kernel->block[2]);
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        if (is_memory(parameter))
            print_region(node->arguments[i].region, parameter->is_written, to);
        else if (parameter->role <= ROLE_DEPTH)
            fprintf(to, " %d", node_extent(node, parameter->role));
        else if (parameter->role == ROLE_VALUE)
            fprintf(to, " %.9g", node->arguments[i].value[0]);
        else
            fputs(parameter->role == ROLE_SCRATCH ? " local" : " condition", to);
    }
}

static void print_node(const struct scenario *scenario, const struct node *node, unsigned index, FILE *to) {
    static const char *const kinds[] = {[NODE_KERNEL] = "",
                                        [NODE_COPY] = "copy",
                                        [NODE_FILL] = "fill",
                                        [NODE_HOST] = "host",
                                        [NODE_EMPTY] = "empty"};
    fprintf(to, "  node %u: %s%s", index, node->is_disabled ? "disabled " : "", kinds[node->kind]);
    if (node->kind == NODE_KERNEL) print_launch(&scenario->program->kernels[node->kernel], node, to);
    if (node->kind == NODE_COPY || node->kind == NODE_FILL) print_region(node->arguments[0].region, true, to);
    if (node->kind == NODE_COPY) print_region(node->arguments[1].region, false, to);
    if (node->kind == NODE_FILL) fprintf(to, " by %u", node->pattern_bytes);
    if (node->kind != NODE_KERNEL && node_rows(node).count > 1)
        fprintf(to, ", %zu of every %zu bytes", node_rows(node).width, node_rows(node).pitch);
    if (scenario->edges[index]) fputs("; after", to);
    for (unsigned j = 0; j < index; j++)
        if (scenario->edges[index] >> j & 1) fprintf(to, " %u", j);
    fputs("\n", to);
}

static void print_sources(const struct program *program, const bool *is_used, FILE *to) {
    for (unsigned module = 0; module < program->module_count; module++) {
        bool is_introduced = false;
        for (unsigned i = 0; i < program->kernel_count; i++) {
            const struct kernel *kernel = &program->kernels[i];
            if (!is_used[i] || kernel->module != module || !kernel->text) continue;
            if (!is_introduced)
                fprintf(to, "---- module %u, options \"%s\"\n%s---- its kernels\n", module,
                        program->modules[module].options, program->modules[module].preamble);
            is_introduced = true;
            fputs(kernel->text, to);
        }
    }
}

void scenario_print(const struct scenario *scenario, FILE *to) {
    bool is_used[MAX_KERNELS] = {0};
    fprintf(to, "%s, %s, updated %s. Memory reads mALLOCATION+OFFSET:BYTES, with -> if written.\n",
            shape_names[scenario->shape], scenario->is_captured ? "captured" : "built by hand",
            scenario->updates_whole_graph ? "as a whole" : "node by node");
    if (scenario->nesting != FLAT)
        fprintf(to, "Nodes %u to %u lie in a %s.\n", scenario->inner_begin, scenario->inner_end - 1,
                scenario->nesting == IN_CHILD ? "child graph" : "while node");
    for (unsigned r = 0; r < scenario->round_count; r++) {
        const struct round *round = &scenario->rounds[r];
        fprintf(to, "round %u%s%s\n", r, round->uploads ? ", uploaded" : "",
                round->is_checked ? "" : ", not waited for");
        for (unsigned i = 0; i < scenario->node_count; i++) {
            const struct node *node = &round->nodes[i];
            if (node->kind != NODE_EMPTY && (r == 0 || !nodes_equal(node, &round[-1].nodes[i])))
                print_node(scenario, node, i, to);
            is_used[node->kernel] |= node->kind == NODE_KERNEL;
        }
    }
    print_sources(scenario->program, is_used, to);
}
