/* Says in words which plan each node got, and why not a better one. */
#include "fusion/run/state.h"

enum { LISTED_PARTNERS = 4 };

static void add_node(struct text *text, const struct plan_info *info, uint32_t step) {
    const struct step *named = &info->plan->steps[step];
    text_printf(text, "node %u (%s)", named->node, op_name(named->op));
}

static void add_not_pointwise(struct text *text, const struct plan_info *info, uint32_t step,
                              const struct step_placement *placement, const char *separator) {
    const struct node_info *node = &info->nodes[step];
    if (node->summary->is_collective)
        text_printf(text, "%snot Pointwise, as it has barriers or local memory", separator);
    else if (placement->shared_access)
        text_printf(text,
                    "%snot Pointwise, as through parameter %u its work-items may touch what other work-items "
                    "of that node touch",
                    separator, node->summary->map.pointers[placement->shared_access - 1] + 1U);
    else if (node->reach != REACH_ACCESSES || info->nodes[placement->after].reach != REACH_ACCESSES)
        text_printf(text, "%snot Pointwise, as one of the two follows stored pointers", separator);
}

static void add_cut(struct text *text, const struct plan_info *info, uint32_t step,
                    const struct step_placement *placement, const char *separator) {
    static const char *const endings[] = {
        [CUT_UNFUSABLE] = ", which cannot fuse or runs beside a node that cannot",
        [CUT_FAMILY] = ", which is built with other options or pragmas",
        [CUT_TOO_MANY] = ", and too many nodes run side by side there",
        [CUT_TILED] = ", which is Tiled without it",
        [CUT_TOO_LARGE] = "",
    };
    text_printf(text, "%sit must follow ", separator);
    add_node(text, info, placement->after);
    text_add(text, endings[placement->cut]);
    if (placement->cut != CUT_TOO_LARGE) return;
    text_printf(text, "%snot Serial, as that is too much for one work-group (this node has %u work-items)",
                separator, info->nodes[step].items);
    add_not_pointwise(text, info, step, placement, separator);
}

static const char *why_not_persistent(const struct plan_info *info, const struct pack *pack) {
    if (info->passes & PASS_PERSISTENT) return pack->not_persistent;
    if (!info->device->quirks[QUIRK_FAIR_GROUPS])
        return "this driver is not known to keep every started work-group running";
    return info->one_thread ? "a CPU does not gain from it" : "this plan was made without it";
}

static const char *why_not_tiled(const struct planning *planning, uint32_t step) {
    return planning->tiling.obstacles ? planning->tiling.obstacles[step] : "this plan was made without tiles";
}

void explain_reasons(const struct fusion *fusion, uint32_t step, const char *separator, struct text *text) {
    const struct planning *planning = &fusion->planning;
    const struct plan_info *info = &planning->info;
    const struct node_info *node = &info->nodes[step];
    if (node->reach == REACH_NOTHING) return;
    const struct pack *pack = &planning->packing.packs.at[planning->packing.pack_of[step]];
    const struct step_placement *placement = &planning->clustering.of[step];
    if (node->obstacle) {
        text_printf(text, "%sit %s", separator, node->obstacle);
    } else if (pack->kind != PACK_PLAIN && !dispatch_of(fusion, step)) {
        text_printf(text, "%sits program was not built", separator);
    } else if (placement->cut != CUT_NONE) {
        add_cut(text, info, step, placement, separator);
        if (placement->cut == CUT_TOO_LARGE && pack->kind != PACK_PERSISTENT &&
            why_not_persistent(info, pack))
            text_printf(text, "%snot Persistent, as %s", separator, why_not_persistent(info, pack));
        if (placement->cut != CUT_UNFUSABLE)
            text_printf(text, "%snot Tiled, as %s", separator, why_not_tiled(planning, step));
    } else if (pack->kind == PACK_PLAIN) {
        text_printf(
            text,
            "%sno other node that could run beside it fits one kernel with it, or it is too long to gain",
            separator);
    }
}

static void add_partners(struct text *text, const struct dispatch *dispatch, uint32_t member) {
    const struct job *job = &dispatch->jobs.at[dispatch->job_of[member]];
    bool is_chain = !dispatch->kind->name && (job->count > 1 || dispatch->shape.loops);
    uint32_t first = is_chain ? job->first : 0, count = is_chain ? job->count : dispatch->count, listed = 0;
    text_add(text, is_chain                             ? job_kind_name(job->kind)
                   : dispatch->kind->name || count == 1 ? dispatch_passes(dispatch)
                                                        : "Batch");
    for (uint32_t i = first; i < first + count && listed < LISTED_PARTNERS; i++) {
        if (i == member) continue;
        text_add(text, listed++ ? ", " : " with ");
        add_node(text, dispatch->info, dispatch->steps[i]);
    }
    if (count > listed + 1) text_printf(text, " and %u more", count - listed - 1);
    if (is_chain && dispatch->jobs.count > 1) text_printf(text, ", in a Batch of %zu", dispatch->jobs.count);
    if (dispatch->shape.kind == PACK_PERSISTENT && job->count > 1)
        text_printf(text, ", in a %s job of %u", job_kind_name(job->kind), job->count);
    if (dispatch->shape.cached_count && dispatch->special_forms[member] != NO_FORM)
        text_add(text, ", with values in registers");
    if (batch_drops_temporary(dispatch, member)) text_add(text, ", without storing a temporary");
    if (dispatch->region)
        text_printf(text, ", on %u tiles in %u rounds", region_tiles(dispatch->region),
                    dispatch->region->rounds);
    if (dispatch->shape.loops) text_add(text, ", looping on the device");
}

void explain_nodes(const struct fusion *fusion, struct text *text) {
    const struct plan_info *info = &fusion->planning.info;
    const struct packing *packing = &fusion->planning.packing;
    for (uint32_t i = 0; i < info->order_count; i++) {
        uint32_t step = info->order[i];
        const struct dispatch *dispatch = dispatch_of(fusion, step);
        add_node(text, info, step);
        if (dispatch) {
            text_printf(text, ": fused into step %u: ", dispatch->fused_step);
            add_partners(text, dispatch,
                         packing->position_of[step] - packing->packs.at[packing->pack_of[step]].first);
        } else {
            text_add(text, ": not fused");
        }
        size_t first_reason = text->length;
        explain_reasons(fusion, step, "; ", text);
        if (!dispatch && text->length > first_reason) text->chars[first_reason] = ':';
        text_add(text, "\n");
    }
}
