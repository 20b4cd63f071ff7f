#include "analysis/registers.h"

#include <stdio.h>
#include <string.h>

/* In the original, a value is loaded again, and an overwritten store is kept, wherever another pointer may be
 * the same. Without memory a compiler would drop both, and might then contract a product that it did not. */
static bool relies_on_aliasing(const struct access_map *map) {
    uint64_t touched = 0, stored = 0;
    uint64_t unsure = 0;   /* touched, and since then another pointer was written */
    uint64_t observed = 0; /* stored, and since then another pointer was used */
    for (const struct site *site = map->sites; site < map->sites + map->site_count; site++) {
        uint64_t bit = (uint64_t)1 << site->pointer;
        if ((site->reads && unsure & bit) || (site->writes && (observed & bit || site->is_in_loop)))
            return true;
        observed |= stored & ~bit;
        if (site->writes) unsure |= touched & ~bit;
        if (site->writes) stored |= bit;
        touched |= bit;
    }
    return map->reads_anywhere || map->writes_anywhere;
}

static bool reads_come_first(const struct access_map *map) {
    bool has_stored = false;
    for (const struct site *site = map->sites; site < map->sites + map->site_count; site++) {
        if (site->reads && has_stored) return false;
        has_stored |= site->writes;
    }
    return true;
}

static bool may_fold(const struct ir_node *node) {
    bool is_fma = ir_calls(node, IR_BUILTIN_PURE) && strcmp(node->text, "fma") == 0;
    if (node->op == IR_CALL || (ir_calls(node, IR_BUILTIN_PURE) && !is_fma)) return true;
    if (node->op == IR_VARIABLE) return node->variable->constant && !ir_is_integer(node->type);
    if (node->type && !ir_is_integer(node->type) &&
        (node->op == IR_LITERAL || node->op == IR_UNARY || node->op == IR_AGGREGATE ||
         (node->op == IR_CONVERT && !ir_is_pointer(node->type))))
        return true;
    /* A literal beside an unknown operand gives an unknown result. */
    bool takes_literal = is_fma || (node->op == IR_BINARY && node->operation != IR_SEQUENCE);
    FOR_CHILDREN(child, node) {
        if (takes_literal && child->op == IR_LITERAL)
            takes_literal = false;
        else if (may_fold(child))
            return true;
    }
    return false;
}

void registers_find(struct registers *registers, const struct access_map *map, const struct ir_node *body) {
    if (relies_on_aliasing(map)) return;
    registers->has_nothing_to_fold = !may_fold(body);
    registers->reads_come_first = reads_come_first(map);
    for (const struct site *site = map->sites; site < map->sites + map->site_count; site++) {
        if (!(map->direct >> site->pointer & 1)) continue;
        snprintf(registers->types[site->pointer], sizeof registers->types[0], "%s",
                 map->elements[site->pointer]->name);
        registers->any = true;
        registers->has_nothing_to_fold &= ir_is_floating(map->elements[site->pointer]);
        registers->bytes[site->pointer] = (uint8_t)site->size;
        registers->overwritten |= (uint64_t)site->overwrites << site->pointer;
    }
}
