#include "fusion/kernel/access_map.h"

static bool are(const struct term *a, enum term_kind a_kind, const struct term *b, enum term_kind b_kind) {
    return a->constant == b->constant &&
           ((a->kind == a_kind && b->kind == b_kind) || (a->kind == b_kind && b->kind == a_kind));
}

static bool is_first_of_group(const struct access_map *map, const struct term *term, int32_t dimension) {
    const struct term *left = &map->terms[term->left];
    return term->kind == TERM_MULTIPLY && left->constant == dimension &&
           are(left, TERM_GROUP_ID, &map->terms[term->right], TERM_LOCAL_SIZE);
}

/* Code from CUDA spells the global id and size out. Launches with a global offset are not evaluated. */
static struct term simplified(const struct access_map *map, struct term term) {
    const struct term *left = &map->terms[term.left], *right = &map->terms[term.right];
    if (left->kind == TERM_CONSTANT && right->kind == TERM_CONSTANT && term.kind >= TERM_ADD &&
        term.kind <= TERM_MULTIPLY) {
        int64_t a = left->constant, b = right->constant,
                result = term.kind == TERM_ADD        ? a + b
                         : term.kind == TERM_SUBTRACT ? a - b
                                                      : a * b;
        /* An unsigned negative operand would be something else by now. */
        if (result <= INT32_MAX && result >= -INT32_MAX && a >= 0 && b >= 0)
            return (struct term){.kind = TERM_CONSTANT, .constant = (int32_t)result};
    }
    if (term.kind == TERM_MULTIPLY && are(left, TERM_GROUP_COUNT, right, TERM_LOCAL_SIZE))
        return (struct term){.kind = TERM_GLOBAL_SIZE, .constant = left->constant};
    const struct term *id = left->kind == TERM_LOCAL_ID ? left : right;
    if (term.kind == TERM_ADD && id->kind == TERM_LOCAL_ID &&
        is_first_of_group(map, id == left ? right : left, id->constant))
        return (struct term){.kind = TERM_GLOBAL_ID, .constant = id->constant};
    return term;
}

static uint8_t axes_of(const struct access_map *map, const struct term *term) {
    if (term->kind == TERM_GLOBAL_ID) return (uint8_t)(1U << term->constant);
    if (term->kind == TERM_SWEEP) return 1U << AXIS_SWEEP;
    if (term->kind == TERM_LOCAL_ID || term->kind == TERM_GROUP_ID) return AXES_INEXACT;
    if (term->kind < TERM_ADD) return 0;
    uint8_t left = map->terms[term->left].axes, right = map->terms[term->right].axes;
    if (term->kind == TERM_EITHER || term->kind == TERM_COUNTER) return AXES_INEXACT;
    bool is_linear = term->kind == TERM_ADD || term->kind == TERM_SUBTRACT || term->kind == TERM_ADVANCE ||
                     (term->kind == TERM_MULTIPLY && (!left || !right));
    return is_linear || !(left | right) ? left | right : AXES_INEXACT;
}

uint16_t term_make(struct access_map *map, enum term_kind kind, uint16_t left, uint16_t right,
                   int32_t constant) {
    if (kind >= TERM_ADD && (!left || !right)) return 0;
    struct term term = simplified(map, (struct term){(uint8_t)kind, 0, left, right, constant});
    term.axes = axes_of(map, &term);
    for (uint16_t i = 1; i < map->term_count; i++) {
        const struct term *known = &map->terms[i];
        if (known->kind == term.kind && known->left == term.left && known->right == term.right &&
            known->constant == term.constant)
            return i;
        if (kind == TERM_SWEEP && known->kind == TERM_SWEEP) return 0; /* there is one such axis */
    }
    if (map->term_count == MAX_TERMS) return 0;
    map->terms[map->term_count] = term;
    return map->term_count++;
}

void access_map_list_needed(struct access_map *map) {
    bool needed[MAX_TERMS] = {false};
    for (size_t i = 0; i < map->site_count; i++)
        needed[map->sites[i].offset] = true;
    for (size_t i = 0; i < map->guard_count; i++)
        needed[map->guards[i].comparison.left] = needed[map->guards[i].comparison.right] = true;
    for (size_t i = 0; i < map->interior_count; i++)
        needed[map->interior[i].left] = needed[map->interior[i].right] = true;
    for (size_t i = 0; i < map->loop_count; i++)
        needed[map->loops[i].start] = needed[map->loops[i].bound] = needed[map->loops[i].step] = true;
    for (size_t i = map->term_count; i-- > 1;) {
        const struct term *term = &map->terms[i];
        if (!needed[i]) continue;
        needed[term->left] = needed[term->right] = true;
        if (term->kind == TERM_COUNTER) needed[term->constant] = true;
    }
    for (uint16_t i = 1; i < map->term_count; i++)
        if (needed[i]) map->needed[map->needed_count++] = i;
}
