#include "fusion/kernel/registers.h"

#include <stdio.h>

/* True if the variable only ever appears as `variable[index]`, and no address is taken of that. */
static bool is_only_indexed(const struct syntax *node, const struct variable *variable, bool is_addressed) {
    if (node->kind == SYNTAX_VARIABLE) return node->variable != variable;
    if (node->kind == SYNTAX_INDEX && node->first->kind == SYNTAX_VARIABLE &&
        node->first->variable == variable)
        return !is_addressed && !(node->effects & (EFFECT_ASSIGN | EFFECT_STORE)) &&
               is_only_indexed(node->first->next, variable, false);
    is_addressed = node->kind == SYNTAX_ADDRESS || node->kind == SYNTAX_SIZEOF ||
                   (is_addressed && node->kind == SYNTAX_MEMBER);
    FOR_CHILDREN(child, node)
        if (!is_only_indexed(child, variable, is_addressed)) return false;
    return true;
}

/* Returns false if a work-item may not get past the statement. */
static bool always_overwrites(const struct sketch *sketch, const struct syntax *node,
                              const struct variable *pointer, bool *overwrites) {
    const struct syntax *first = node->first;
    int outcome = node->kind == SYNTAX_IF ? outcome_inside(sketch, first) : 0;
    if (outcome) {
        const struct syntax *branch = outcome > 0 ? first->next : first->next->next;
        return !branch || always_overwrites(sketch, branch, pointer, overwrites);
    }
    if (node->kind == SYNTAX_EXPRESSION && syntax_is(sketch, first, SYNTAX_ASSIGN, "="))
        *overwrites |= first->first->kind == SYNTAX_INDEX && first->first->first->variable == pointer;
    if (node->kind != SYNTAX_BLOCK) return !(node->effects & EFFECT_RETURN);
    FOR_CHILDREN(child, node)
        if (!always_overwrites(sketch, child, pointer, overwrites)) return false;
    return true;
}

void registers_find(struct registers *registers, const struct access_map *map, const struct sketch *sketch) {
    const struct routine *kernel = sketch->kernel;
    for (size_t i = 0; i < map->pointer_count; i++) {
        const struct variable *pointer = &kernel->variables[map->pointers[i]];
        const struct type_info *type = &pointer->type;
        if (!type->name || !type->size || type->is_volatile || type->dimensions ||
            strncmp(type->name, "half", 4) == 0 || !is_only_indexed(kernel->body, pointer, false))
            continue;
        snprintf(registers->types[i], sizeof registers->types[i], "%s", type->name);
        registers->bytes[i] = (uint8_t)type->size;
        bool overwrites = false;
        if (!kernel->has_goto) always_overwrites(sketch, kernel->body, pointer, &overwrites);
        registers->overwritten |= (uint64_t)overwrites << i;
    }
}
