#include "fusion/explain.h"

#include "base/settings.h"
#include "fusion/dispatch.h"

enum { LISTED_PARTNERS = 4 };

static void add_node(struct text *text, const struct survey *survey, uint32_t step) {
    const struct step *named = &survey->plan->steps[step];
    text_printf(text, "node %u (%s)", named->node, op_name(named->op));
}

static void add_crossing(struct text *text, const struct survey *survey, uint32_t step, uint8_t crossing) {
    const struct work *work = &survey->works[step];
    if (work->facts->is_collective)
        text_add(text, "it has barriers or local memory");
    else if (!crossing)
        text_add(text, "one of the two follows stored pointers");
    else
        text_printf(text,
                    "through parameter %u its work-items may touch what other work-items of that node touch",
                    work->facts->map.pointers[crossing - 1] + 1U);
}

static void add_parting(struct text *text, const struct survey *survey, uint32_t step,
                        const struct placement *placement) {
    text_add(text, "it must follow ");
    add_node(text, survey, placement->after);
    if (placement->parting == PARTING_UNFUSABLE) {
        text_add(text, ", which cannot fuse or runs beside a node that cannot");
    } else if (placement->parting == PARTING_FAMILY) {
        text_add(text, ", which is built with other options or pragmas");
    } else if (placement->parting == PARTING_TOO_MANY) {
        text_add(text, ", and too many nodes run side by side there");
    } else {
        text_printf(text,
                    "; not Serial, as that is too much for one work-group (this node has %u work-items)",
                    survey->works[step].items);
        if (!placement->crossing && !survey->works[step].facts->is_collective &&
            survey->works[step].reach == REACH_ACCESSES &&
            survey->works[placement->after].reach == REACH_ACCESSES)
            return;
        text_add(text, "; not Pointwise, as ");
        add_crossing(text, survey, step, placement->crossing);
    }
}

static void add_partners(struct text *text, const struct survey *survey, const struct dispatch *dispatch,
                         uint32_t member) {
    const struct piece *piece = &dispatch->pieces.at[dispatch->piece_of[member]];
    bool is_chain = piece->count > 1 || dispatch->shape.loops;
    uint32_t first = is_chain ? piece->first : 0, count = is_chain ? piece->count : dispatch->count,
             listed = 0;
    text_add(text, !is_chain ? "Batch" : piece->is_serial ? "Serial" : "Pointwise");
    for (uint32_t i = first; i < first + count && listed < LISTED_PARTNERS; i++) {
        if (i == member) continue;
        text_add(text, listed++ ? ", " : " with ");
        add_node(text, survey, dispatch->steps[i]);
    }
    if (count > listed + 1) text_printf(text, " and %u more", count - listed - 1);
    if (is_chain && dispatch->pieces.count > 1)
        text_printf(text, ", in a Batch of %zu", dispatch->pieces.count);
    if (dispatch->shape.cached_count && dispatch->cached_forms[member] != NO_FORM)
        text_add(text, ", with values in registers");
    if (dispatch->shape.loops) text_add(text, ", looping on the device");
}

static void explain_step(const struct survey *survey, const struct arrangement *arrangement,
                         const struct packing *packing, uint32_t step) {
    const struct group *group = &packing->groups.at[packing->group_of[step]];
    const struct placement *placement = &arrangement->of[step];
    const char *obstacle = survey->works[step].obstacle;
    struct text text = {0};
    add_node(&text, survey, step);
    if (group->dispatch) {
        text_printf(&text, ": fused into step %u: ", group->fused_step);
        add_partners(&text, survey, group->dispatch, packing->position_of[step] - group->first);
    } else {
        text_add(&text, ": not fused");
    }
    if (obstacle) {
        text_printf(&text, ": it %s", obstacle);
    } else if (!group->dispatch && group->count > 1) {
        text_add(&text, ": its program was not built");
    } else if (placement->parting != PARTING_NONE) {
        text_add(&text, group->dispatch ? "; " : ": ");
        add_parting(&text, survey, step, placement);
    } else if (!group->dispatch) {
        text_add(
            &text,
            ": no other node that could run beside it fits one kernel with it, or it is too long to gain");
    }
    log_line("fusion: %s", text_view(&text));
    text_free(&text);
}

static void log_plan(const struct plan *plan) {
    struct text text = {0};
    plan_dump(plan, &text);
    for (const char *line = text_view(&text); *line;) {
        size_t length = strcspn(line, "\n");
        log_line("fusion:   %.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    text_free(&text);
}

void explain(const struct survey *survey, const struct arrangement *arrangement,
             const struct packing *packing, const struct plan *fused) {
    uint32_t jobs[2] = {0}, depth = 0;
    for (uint32_t i = 0; i < survey->order_count; i++) {
        uint32_t step = survey->order[i];
        jobs[arrangement->of[step].is_serial] += arrangement->of[step].job == step;
        depth = survey->works[step].depth;
    }
    log_line("fusion: after Relax: %u nodes, %u deep instead of %u", survey->order_count,
             arrangement->level_count, depth);
    log_line("fusion: after Pointwise and Serial: %u jobs, %u of them serial, in %u waves", jobs[0] + jobs[1],
             jobs[1], arrangement->wave_count);
    log_line("fusion: after Batch: %zu steps", packing->groups.count);
    if (fused) log_plan(fused);
    for (uint32_t i = 0; i < survey->order_count; i++)
        explain_step(survey, arrangement, packing, survey->order[i]);
}
