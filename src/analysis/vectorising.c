#include "analysis/vectorising.h"

#include "analysis/uniformity.h"

#include <string.h>

static bool is_early_return(const struct ir_node *node) {
    const struct ir_node *only = ir_second(node)->first;
    return only && only->op == IR_RETURN && !only->first && !ir_third(node)->first;
}

static void add_access(struct vector_check *check, const struct analysis *analysis,
                       const struct ir_node *node) {
    const struct access_note *note = &analysis->accesses[node->id];
    bool writes = node->op == IR_STORE ? !register_of(analysis, node->first)
                                       : node->op == IR_BUILTIN && node->builtin->kind >= IR_BUILTIN_STORE;
    check->is_unsafe |= note->is_private || (note->is_irregular && (writes || check->is_after_store));
    check->is_after_store |= writes && check->irregular_loads;
    check->irregular_loads += note->is_irregular;
    check->stores += writes;
    check->stores_after_merge |= writes && check->has_merged;
}

/* An array over the work-items is side by side only if its elements are scalars. */
static bool is_strided_variable(const struct analysis *analysis, const struct ir_node *node) {
    const struct ir_variable *variable =
        node->op == IR_VARIABLE || node->op == IR_DECLARE ? node->variable : NULL;
    return variable && !variable->is_global && !variable->constant && !ir_is_scalar(variable->type) &&
           ir_is_private(variable) &&
           (analysis->variables[variable->id].is_memory ||
            (analysis->storage && analysis->storage[variable->id].storage == STORAGE_PER_ITEM));
}

void vector_check_add(struct vector_check *check, struct analysis *analysis, const struct ir_node *node) {
    struct vector_check before = *check;
    analysis_spend(analysis, 1);
    check->has_merged |= node->op == IR_LOOP || node->op == IR_LABEL || node->op == IR_CASE;
    FOR_CHILDREN(child, node) {
        vector_check_add(check, analysis, child);
        /* The paths of a plain condition lead to the arms, and carry no value there. */
        if (node->op == IR_IF && child == node->first &&
            !(effects_of(analysis, child) & (EFFECT_ASSIGN | EFFECT_LIBRARY)))
            check->has_merged = before.has_merged;
    }
    if (node->op == IR_CALL) vector_check_add(check, analysis, node->callee->body);
    add_access(check, analysis, node);
    check->has_library_call |= ir_calls(node, IR_BUILTIN_PURE) && strcmp(node->text, "fma") != 0 &&
                               strncmp(node->text, "as_", strlen("as_")) != 0;
    check->is_unsafe |= effects_of(analysis, node) & EFFECT_ATOMIC || is_strided_variable(analysis, node) ||
                        (node->op == IR_CALL && node->callee->is_noinline) ||
                        (node->op == IR_LOOP && check->stores > before.stores &&
                         check->irregular_loads > before.irregular_loads);
    check->has_merged |= ir_is_conditional(node) || (node->op == IR_IF && !is_early_return(node));
    check->calls_after_merge |= check->has_merged && node->op == IR_BUILTIN &&
                                node->builtin->kind != IR_BUILTIN_ITEM_ID &&
                                node->builtin->kind != IR_BUILTIN_GEOMETRY;
}

bool gains_outside(struct analysis *analysis, const struct ir_node *loop) {
    const struct access_note *note = &analysis->accesses[loop->id];
    unsigned effects = effects_of(analysis, ir_second(loop)) | effects_of(analysis, ir_third(loop));
    if (analysis->effects[loop->id].jump <= loop->id || effects & (EFFECT_LOOP | EFFECT_ATOMIC)) return false;
    if (note->stride) return effects & (EFFECT_LOAD | EFFECT_STORE);
    if (!note->is_uniform_count || !(effects & EFFECT_LOAD)) return false;
    struct vector_check check = {0};
    vector_check_add(&check, analysis, ir_second(loop));
    return !check.is_unsafe && !check.irregular_loads;
}
