/* Runs the analyses over one kernel, in order, and then the emitter. */
#include "fusion/plan/summary.h"

#include "analysis/rounding.h"
#include "analysis/uniformity.h"
#include "base/digest.h"
#include "fusion/emit/emitter.h"
#include "fusion/plan/table_format.h"

#include <stdio.h>
#include <string.h>

struct kernel_study {
    struct kernel_summary *summary;
    const struct device *device;
    const char *flags;
    bool one_thread;
    struct ir_program program;
    struct analysis analysis;
    struct vector_check vectors; /* of the whole body */
    struct emitter emitter;
    grtError_t error;
};

bool device_prefers_one_thread(const struct device *device) {
    return device->is_cpu && !device->quirks[QUIRK_SIMULATED_TIME];
}

static bool agrees_with_driver(const struct ir_type *type, const struct parameter *parameter) {
    if (!ir_is_pointer(type)) return parameter->kind == PARAMETER_VALUE && parameter->size == type->size;
    return type->space == IR_SPACE_LOCAL ? parameter->kind == PARAMETER_LOCAL
                                         : parameter_is_pointer(parameter);
}

static void lay_out_record(struct kernel_study *study) {
    struct kernel_summary *summary = study->summary;
    const struct ir_function *kernel = study->program.kernel;
    size_t end = launch_bytes(study->one_thread);
    summary->record_alignment = QUAD_BYTES;
    for (size_t i = 0; i < kernel->parameter_count || i < summary->function->parameter_count; i++) {
        const struct ir_type *type = i < kernel->parameter_count ? kernel->parameters[i]->type : NULL;
        if (!type || i >= summary->function->parameter_count ||
            !agrees_with_driver(type, &summary->function->parameters[i]))
            IR_FAIL(&study->analysis.builder, "is not declared as the driver describes it");
        summary->offsets[i] = (uint32_t)(end = round_up(end, type->alignment));
        end += type->alignment > LOCAL_ALIGNMENT || type->size > MAX_RECORD_BYTES ? MAX_RECORD_BYTES
                                                                                  : type->size;
        if (type->alignment > summary->record_alignment) summary->record_alignment = type->alignment;
        /* A chain may write that memory. */
        study->emitter.printer.constant_is_global |= type->space == IR_SPACE_CONSTANT;
    }
    if (end > MAX_RECORD_BYTES) DECLINE(&study->analysis, kernel, "has too large arguments");
    summary->record_bytes = (uint32_t)end;
}

static void check_rounding(struct kernel_study *study) {
    struct analysis *analysis = &study->analysis;
    const struct ir_function *kernel = study->program.kernel;
    unsigned effects = effects_of(analysis, kernel->body);
    bool has_unsafe_math = strstr(study->flags, "-cl-fast-relaxed-math") ||
                           strstr(study->flags, "-cl-unsafe-math-optimizations");
    study->emitter.spares_vectoriser =
        study->device->quirks[QUIRK_FRAGILE_VECTORISER] && effects & EFFECT_LIBRARY;
    if (effects & EFFECT_FLOAT) {
        if (study->one_thread && has_unsafe_math)
            DECLINE(analysis, kernel,
                    "is built with unsafe math, whose results on a CPU depend on the code around it");
        if (study->device->is_gpu)
            study->summary->needs_its_loads = !contraction_check(analysis, has_unsafe_math);
        if (study->device->quirks[QUIRK_VECTOR_MATH_DIFFERS]) vector_math_check(analysis);
        if (study->device->quirks[QUIRK_REORDERS_SUMS]) study->summary->has_sums = sums_check(analysis);
    }
    if (study->summary->has_sums || study->emitter.spares_vectoriser)
        study->emitter.printer.loop_hint = "GRT_SCALAR ";
    if (study->device->quirks[QUIRK_MOVES_STRIDED_ACCESSES] &&
        interleaving_find(&study->summary->interleaving, &study->summary->map))
        DECLINE(analysis, kernel,
                "returns to a strided element after another access, which this driver reorders");
}

static void check_groups(struct kernel_study *study) {
    struct analysis *analysis = &study->analysis;
    const struct ir_node *body = study->program.kernel->body, *culprit = NULL;
    const char *obstacle = uniformity_find(analysis, study->one_thread, &culprit);
    if (obstacle && analysis->is_collective) DECLINE(analysis, culprit, "%s", obstacle);
    study->summary->is_wide = !obstacle && !analysis->is_collective && analysis->roles[body->id].is_lockstep;
    vector_check_add(&study->vectors, analysis, body);
    study->summary->is_vectorised =
        !study->vectors.is_unsafe && (study->summary->is_wide || !(effects_of(analysis, body) & EFFECT_LOOP));
}

/* On a CPU, kernels with registers share a loop, which one that is not vectorised would slow down.
 * A branch in one, before a call in the next, would crash Intel's vectoriser. */
static bool gains_from_registers(const struct kernel_study *study) {
    const struct kernel_summary *summary = study->summary;
    if (summary->is_collective || summary->needs_its_loads) return false;
    if (!study->one_thread) return true;
    for (const struct site *site = summary->map.sites; site < summary->map.sites + summary->map.site_count;
         site++) {
        const struct ir_type *element = summary->map.elements[site->pointer];
        if (!site->is_certain || (site->writes && !(element && ir_is_floating(element)))) return false;
    }
    const struct vector_check *check = &study->vectors;
    return summary->is_vectorised && !summary->is_wide && !summary->needs_block && !summary->has_sums &&
           !check->irregular_loads && !check->stores_after_merge && !check->has_library_call;
}

/* Warnings would only be noise, and the driver may print them. Libraries name an old version of the language,
 * which would keep their kernels apart from the program's own. */
static grtError_t choose_flags(struct kernel_study *study) {
    bool needs_version = false;
    for (uint32_t i = 0; i < study->program.function_count; i++)
        needs_version |= study->program.functions[i]->needs_version;
    for (const struct ir_extension *enabled = study->program.kernel->extensions; enabled;
         enabled = enabled->next)
        if (needs_version && strcmp(enabled->name, "cl_khr_fp64") == 0)
            DECLINE(&study->analysis, study->program.kernel,
                    "has numbers whose type depends on where doubles are enabled");
    struct text text = {0};
    text_add(&text, "-w");
    for (const char *flag = study->flags; *(flag += strspn(flag, " ")); flag += strcspn(flag, " ")) {
        size_t length = strcspn(flag, " ");
        bool is_dropped = strncmp(flag, "-w", length) == 0 || strncmp(flag, "-W", 2) == 0 ||
                          strncmp(flag, "-cl-kernel-arg-info", length) == 0 ||
                          (!needs_version && strncmp(flag, "-cl-std=CL1.", strlen("-cl-std=CL1.")) == 0);
        if (!is_dropped) text_printf(&text, " %.*s", (int)length, flag);
    }
    if (study->summary->function->module)
        study->summary->family = XXH3_64bits(text_view(&text), text.length) | 1;
    return text_finish(&text, &study->summary->flags);
}

static void study_kernel(void *context) {
    struct kernel_study *study = context;
    struct kernel_summary *summary = study->summary;
    struct analysis *analysis = &study->analysis;
    const struct ir_function *kernel = study->program.kernel;
    analysis->builder.location = kernel->location;
    effects_find(analysis);
    waiting_check(analysis);
    /* What such a loop waits for is no access that a map could show. */
    summary->is_opaque = analysis->reason[0];
    lay_out_record(study);
    unsigned effects = effects_of(analysis, kernel->body);
    /* A smaller interior would cost GPU tiles their unchecked form, and Intel's sums whole vectors. */
    analysis->folds_clamps = study->one_thread && !(effects & EFFECT_LOOP);
    access_map_trace(&summary->map, analysis);
    summary->has_atomics = effects & EFFECT_ATOMIC;
    summary->has_barrier = effects & EFFECT_BARRIER;
    summary->has_shared = analysis->has_locals;
    summary->is_collective = analysis->is_collective;
    summary->needs_block = summary->is_collective || effects & EFFECT_BLOCK_SIZE;

    if (analysis->table_pointer && study->emitter.printer.constant_is_global)
        DECLINE(analysis, analysis->table_pointer,
                "keeps pointers both to a __constant table and to a __constant argument");
    check_rounding(study);
    check_groups(study);
    study->error = choose_flags(study);
    if (analysis->reason[0] || study->error != grtSuccess) return;
    if (gains_from_registers(study)) registers_find(&summary->registers, &summary->map, kernel->body);
    study->error = emit_sections(&study->emitter, summary, study->one_thread);
    if (summary->section_bytes > MAX_SECTION_BYTES) DECLINE(analysis, kernel, "has too much source");
    if (study->error == grtSuccess) summary->digest = XXH3_64bits(summary->section, summary->section_bytes);
}

static grtError_t fill(struct kernel_study *study, const struct ir_module *module,
                       const struct ir_function *kernel) {
    struct kernel_summary *summary = study->summary;
    struct analysis *analysis = &study->analysis;
    TRY(ir_program_extract(&study->program, module, kernel));
    const char *reason = study->program.reason;
    *analysis = (struct analysis){.builder.module = &study->program.own, .program = &study->program};
    study->emitter.analysis = analysis;
    if (study->program.kernel) {
        bool is_done = ir_attempt(&analysis->builder, study_kernel, study);
        summary->is_opaque |= !is_done;
        reason = is_done ? analysis->reason : analysis->builder.reason;
    }
    memcpy(summary->reason, reason, sizeof summary->reason);
    return analysis->builder.is_out_of_memory ? FAIL_NO_MEMORY() : study->error;
}

grtError_t summary_create_declined(const struct function *function, const char *reason, const char *detail,
                                   struct kernel_summary **summary) {
    *summary = NEW(struct kernel_summary);
    if (!*summary) return FAIL_NO_MEMORY();
    (*summary)->function = function;
    (*summary)->is_opaque = true;
    snprintf((*summary)->reason, sizeof((*summary)->reason), "%s%s", reason, detail);
    return grtSuccess;
}

grtError_t summary_create(const struct ir_module *module, const struct ir_function *kernel, const char *flags,
                          const struct function *function, const struct device *device,
                          struct kernel_summary **summary) {
    TRY(summary_create_declined(function, "is not declared as the driver describes it", "", summary));
    if (!kernel) return grtSuccess;
    struct kernel_study study = {*summary, device, flags, device_prefers_one_thread(device),
                                 .error = grtSuccess};
    (*summary)->offsets = NEW_ARRAY(uint32_t, function->parameter_count);
    grtError_t error = (*summary)->offsets ? fill(&study, module, kernel) : FAIL_NO_MEMORY();
    emitter_free(&study.emitter);
    ir_program_free(&study.program);
    if (error == grtSuccess) return grtSuccess;
    summary_free(*summary);
    *summary = NULL;
    return error;
}

void summary_free(struct kernel_summary *summary) {
    if (!summary) return;
    heap_free(summary->flags);
    heap_free(summary->section);
    heap_free(summary->tile_section);
    heap_free(summary->offsets);
    heap_free(summary);
}
