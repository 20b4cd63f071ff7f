/* Runs several records of a pointwise job as one piece of code, with their values in registers throughout. */
#include "fusion/run/dispatch.h"

enum {
    LEAST_REPEATING_JOB = 2 * MAX_SEQUENCE_LENGTH,
    LEAST_ROW = 512, /* a CPU's loop takes up to 64 work-items at a time, and the rest of a row one by one */
};

/* ---- On a GPU the whole job is in registers already. A sequence saves finding each record's form, and lets
 * their loads overlap. A long chain usually repeats a few kernels, so there is one. ---- */

void sequences_find_repeat(struct dispatch *dispatch) {
    struct form_sequence *repeat = dispatch->shape.sequences;
    const struct job *longest = dispatch->jobs.at;
    for (const struct job *job = longest; job < dispatch->jobs.at + dispatch->jobs.count; job++)
        if (job->count > longest->count) longest = job;
    const uint8_t *forms = dispatch->special_forms + longest->first;
    if (longest->count < LEAST_REPEATING_JOB || *forms == NO_FORM) return;
    for (uint8_t length = MAX_SEQUENCE_LENGTH; length > MAX_SEQUENCE_LENGTH / 2 && !repeat->length; length--)
        if (memcmp(forms, forms + length, longest->count - length) == 0) repeat->length = length;
    memcpy(repeat->forms, forms, repeat->length);
    dispatch->shape.sequence_count = repeat->length > 0;
}

void sequences_mark_repeats(struct dispatch *dispatch, const struct job *job) {
    const struct program_shape *shape = &dispatch->shape;
    uint32_t length = shape->sequences[0].length;
    for (uint32_t at = 0; length && at + length <= job->count; at += length) {
        uint8_t *forms = dispatch->special_forms + job->first + at;
        bool fits = at % shape->staged + length <= shape->staged &&
                    memcmp(forms, shape->sequences[0].forms, length) == 0;
        for (uint32_t i = 0; i < length; i++)
            fits &= !member_is_disabled(dispatch, job->first + at + i);
        if (fits) *forms = shape->cached_count;
    }
}

/* ---- On a CPU a sequence is one vectorised loop, and values go through memory between sequences. ---- */

static bool share_a_loop(const struct node_info *first, const struct node_info *other) {
    const struct box *interior = &first->footprint.interior;
    return interior->high[0] - interior->low[0] >= LEAST_ROW && first->summary->registers.any &&
           other->summary->registers.any && first->items == other->items &&
           memcmp(interior, &other->footprint.interior, sizeof(struct box)) == 0;
}

static bool have_one_grid(const struct dispatch *dispatch, const struct job *piece) {
    struct transfer_call room;
    struct ndrange first = step_call(dispatch->info, dispatch->steps[piece->first], &room)->range;
    for (uint32_t member = piece->first + 1; member < piece->first + piece->count; member++) {
        const size_t *global = step_call(dispatch->info, dispatch->steps[member], &room)->range.global;
        bool both_are_flat = first.global[1] * first.global[2] * global[1] * global[2] == 1;
        if (!both_are_flat && memcmp(global, first.global, sizeof first.global) != 0) return false;
    }
    return true;
}

static uint8_t sequence_for(struct dispatch *dispatch, const struct job *piece, bool may_grow) {
    struct program_shape *shape = &dispatch->shape;
    for (uint32_t member = piece->first; !may_grow && member < piece->first + piece->count; member++)
        if (member_is_disabled(dispatch, member)) return NO_FORM;
    if (piece->count < 2 || !have_one_grid(dispatch, piece)) return NO_FORM;
    may_grow &= shape->sequence_count < MAX_SEQUENCES;
    slots_arrange(dispatch, piece, may_grow, NULL);
    struct form_sequence wanted = {.length = (uint8_t)piece->count};
    memcpy(wanted.forms, dispatch->special_forms + piece->first, piece->count);
    for (uint8_t i = 0; i < shape->sequence_count; i++)
        if (memcmp(&shape->sequences[i], &wanted, sizeof wanted) == 0) return i;
    if (!may_grow || wanted.forms[0] == NO_FORM) return NO_FORM;
    shape->sequences[shape->sequence_count] = wanted;
    return shape->sequence_count++;
}

void sequences_arrange(struct dispatch *dispatch, const struct job *job, bool may_grow) {
    uint32_t end = job->first + job->count;
    for (struct job piece = *job; job->kind == JOB_POINTWISE && piece.first < end;
         piece.first += piece.count) {
        piece.count = 1;
        while (piece.count < MAX_SEQUENCE_LENGTH && piece.first + piece.count < end &&
               share_a_loop(member_info(dispatch, piece.first),
                            member_info(dispatch, piece.first + piece.count)))
            piece.count++;
        uint8_t sequence = sequence_for(dispatch, &piece, may_grow);
        memset(dispatch->special_forms + piece.first, sequence == NO_FORM ? NO_FORM : IN_SEQUENCE,
               piece.count);
        dispatch->special_forms[piece.first] = sequence;
    }
}
