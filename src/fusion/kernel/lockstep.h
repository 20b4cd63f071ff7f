/* Which statements of a kernel with barriers are the same for a whole work-group. */
#ifndef GRT_FUSION_KERNEL_LOCKSTEP_H
#define GRT_FUSION_KERNEL_LOCKSTEP_H

#include "fusion/kernel/syntax.h"

/* Gives roles to statements and storage to variables, or declines the kernel. `one_thread` says that a single
 * thread will play the group; otherwise the barriers stay, and every work-item must provably reach them. */
void lockstep_assign(struct sketch *sketch, bool one_thread);

/* The kernel's first statement with a return after its last barrier, or NULL. From there on each work-item
 * runs to its end by itself. */
const struct syntax *lockstep_tail(const struct sketch *sketch);
/* The same for every work-item of a group, and without effect on memory. A collective call has been made by
 * the time its statement runs, and stands for its result. Marked comparisons count as they are in the
 * interior. */
bool is_uniform(const struct syntax *node);

static inline bool is_barrier_call(const struct syntax *node) {
    return node->builtin && node->builtin->kind == BUILTIN_BARRIER;
}

/* A call of one of the author's functions that has a barrier in it. */
static inline bool is_collective_call(const struct syntax *node) {
    return node->callee && node->callee->body->effects & EFFECT_BARRIER;
}

/* As opposed to one with statements inside. */
static inline bool is_simple_statement(const struct syntax *node) {
    return node->kind <= SYNTAX_EXPRESSION || node->kind == SYNTAX_DEFINE || node->kind >= SYNTAX_JUMP;
}

#endif
