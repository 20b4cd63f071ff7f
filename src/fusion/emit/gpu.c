/* The emitter for GPUs, where work-items are lanes of a real work-group and barriers stay. */
#include "fusion/emit/emitter.h"

/* `at` names the number of the work-item or group, inside a loop over them. */
static void emit_arguments(struct emitter *emitter, const char *at) {
    EMIT(emitter,
         "GRT_TABLE const grt_launch *grt_fresh = GRT_AFRESH(grt_record, %s);\n" PREFIX "arguments\n", at);
}

void emit_gpu_forms(struct emitter *emitter) {
    emit_form(emitter, FORM_PLAIN);
    emit_cached_forms(emitter, "uint", "GRT_AFRESH(grt_record, x)",
                      "grt_place(grt_fresh, x + grt_zero, y + grt_zero, z + grt_zero)");
}

/* `grt_skip` has a bit for each of the lane's work-items that runs in registers instead. */
static void emit_lanes(struct emitter *emitter) {
    emit(emitter,
         "#pragma unroll 1\n"
         "for (uint grt_at = grt_low + grt_lane; grt_at < grt_high; grt_at += GRT_WIDTH, grt_skip >>= 1) {\n"
         "if (grt_skip & 1) continue;\n"
         "GRT_UNFOLD(grt_at, grt_record->width, " PREFIX
         "flat ? 0 : GRT_ROWS_BELOW(grt_at, grt_record), " PREFIX "flat ? 1 : grt_record->height)\n");
    emit_arguments(emitter, "grt_at");
    emit_invocation(emitter, FORM_PLAIN, "grt_place(grt_fresh, x, y, z)");
    emit(emitter, "}\n");
}

static void emit_teams(struct emitter *emitter) {
    EMIT(emitter,
         "const uint grt_team = GRT_TEAM, grt_teams = GRT_TEAM_COUNT;\n"
         "if (grt_team >= grt_teams) return;\n"
         "const uint grt_member = grt_lane - grt_team * grt_record->block_items;\n"
         "grt_arena += grt_team * grt_record->arena_bytes;\n%s"
         "#pragma unroll 1\n"
         "for (uint grt_at = GRT_GROUPS_BELOW(grt_low) + grt_team, grt_end = GRT_GROUPS_BELOW(grt_high); "
         "grt_at < grt_end; grt_at += grt_teams) {\n",
         emitter->summary->has_shared ? "grt_shared += grt_team;\n" : "");
    emit_arguments(emitter, "grt_at");
    emit(emitter, "const grt_item grt_it = grt_member_at(grt_fresh, grt_at, grt_member, grt_team);\n");
    emit_invocation(emitter, FORM_PLAIN, "grt_it");
    emit(emitter, "GRT_BARRIER(barrier(CLK_LOCAL_MEM_FENCE));\n}\n");
}

void emit_gpu_run(struct emitter *emitter) {
    (emitter->summary->is_collective ? emit_teams : emit_lanes)(emitter);
}
