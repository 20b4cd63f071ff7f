/* The emitter for CPUs, where one thread plays a work-group with loops that the driver vectorises. */
#include "fusion/emit/emitter.h"

const char *item_loop_hint(const struct emitter *emitter, const struct vector_check *check) {
    return emitter->spares_vectoriser && check->calls_after_merge ? "GRT_SCALAR "
           : check->is_unsafe                                     ? ""
                                                                  : "GRT_VECTORISE ";
}

void emit_cpu_forms(struct emitter *emitter) {
    if (!emitter->summary->is_collective) emit_form(emitter, FORM_PLAIN);
    if (emitter->summary->is_collective || emitter->summary->is_wide) emit_form(emitter, FORM_LOCKSTEP);
    emit_cached_forms(emitter, "int", "grt_record",
                      "grt_along(grt_place(grt_fresh, 0, y + grt_zero, z + grt_zero), x + grt_zero, 1)");
}

/* One loop serves the edges on both sides. With `grt_skip`, a sequence has run the interior. */
static void emit_rows(struct emitter *emitter) {
    const struct kernel_summary *summary = emitter->summary;
    struct vector_check check = {0};
    vector_check_add(&check, emitter->analysis, emitter->analysis->program->kernel->body);
    const char *hint = item_loop_hint(emitter, &check);
    EMIT(emitter,
         "for (uint grt_at = grt_low; grt_at < grt_high;) {\n"
         "const grt_row grt_run = grt_row_at(grt_record, grt_at, grt_high, %d);\n"
         "grt_at += grt_run.length;\n",
         summary->needs_block);
    if (summary->map.interior_count) {
        EMIT(emitter,
             "for (int grt_begin = grt_run.first.x, grt_end = grt_run.inner_begin;; "
             "grt_begin = grt_run.inner_end, grt_end = grt_run.end) {\n"
             "%sfor (int grt_x = grt_begin; grt_x < grt_end; grt_x++) ",
             hint);
        emit_invocation(emitter, FORM_PLAIN, "grt_along(grt_run.first, grt_x, 0)");
        emit(emitter, "if (grt_end == grt_run.end) break;\n");
    }
    if (summary->registers.any) emit(emitter, "if (!grt_skip) ");
    EMIT(emitter, "%sfor (int grt_x = grt_run.inner_begin; grt_x < grt_run.inner_end; grt_x += %s) ",
         summary->is_wide ? "" : hint, summary->is_wide ? "GRT_BLOCK" : "1");
    if (summary->is_wide)
        emit_invocation(emitter, FORM_LOCKSTEP,
                        "grt_stretch(grt_run.first, grt_x, min(grt_run.inner_end - grt_x, GRT_BLOCK))");
    else
        emit_invocation(emitter, FORM_PLAIN, "grt_along(grt_run.first, grt_x, 1)");
    emit(emitter, summary->map.interior_count ? "}\n}\n" : "}\n");
}

void emit_cpu_run(struct emitter *emitter) {
    emit(emitter, "GRT_TABLE const grt_launch *grt_fresh = grt_record;\n" PREFIX "arguments\n");
    if (!emitter->summary->is_collective) {
        emit_rows(emitter);
        return;
    }
    emit(emitter, "for (uint grt_at = GRT_GROUPS_BELOW(grt_low), grt_end = GRT_GROUPS_BELOW(grt_high); "
                  "grt_at < grt_end; grt_at++)\n");
    emit_invocation(emitter, FORM_LOCKSTEP, "grt_group_at(grt_record, grt_at)");
}
