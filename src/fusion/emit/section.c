/* A kernel's share of a generated program: its own copy of all that it names, and the function PREFIX run,
 * which runs a range of its work-items from a record. */
#include "fusion/emit/emitter.h"

static const char *const form_names[] = {"kernel", "cached", "tiled", "lockstep"};

/* ---- What is printed otherwise than the IR has it ---- */

static void emit_with_item(struct emitter *emitter, const struct ir_node *call) {
    emit(emitter, "(grt_it");
    FOR_CHILDREN(argument, call) {
        emit(emitter, ", ");
        ir_print_value(&emitter->printer, argument, false);
    }
    emit(emitter, ")");
}

static bool takes_item(const struct emitter *emitter, const struct ir_function *function) {
    return effects_of(emitter->analysis, function->body) & EFFECT_GEOMETRY;
}

static bool emit_call(struct emitter *emitter, const struct ir_node *call) {
    if (call->op == IR_CALL && takes_item(emitter, call->callee)) {
        EMIT(emitter, PREFIX "f%u", call->callee->id);
        emit_with_item(emitter, call);
    } else if (ir_calls(call, IR_BUILTIN_ITEM_ID) || ir_calls(call, IR_BUILTIN_GEOMETRY)) {
        EMIT(emitter, "((%s)grt_%s", call->type->name, call->text);
        emit_with_item(emitter, call);
        emit(emitter, ")");
    } else if (ir_calls(call, IR_BUILTIN_BARRIER)) {
        emit(emitter, "GRT_BARRIER");
        ir_print_as_it_is(&emitter->printer, call);
    } else {
        return false;
    }
    return true;
}

static bool emit_access(struct emitter *emitter, const struct ir_node *place) {
    const struct kernel_summary *summary = emitter->summary;
    size_t number = emitter->analysis->accesses[place->id].site;
    const struct site *site = number ? &summary->map.sites[--number] : NULL;
    if (!site || !(summary->map.direct >> site->pointer & 1)) return false;
    if (emitter->form == FORM_TILED) {
        EMIT(emitter, "(*" PREFIX "at%zu(", number);
        ir_print_type(&emitter->printer, place->type);
        emit(emitter, ", (");
        ir_print_value(&emitter->printer, place->first, false);
        emit(emitter, ")))");
    } else if (emitter->form == FORM_CACHED && *summary->registers.types[site->pointer]) {
        EMIT(emitter, "%s(%u, ", site->writes ? "GRT_KEEP" : "GRT_READ", site->pointer);
        ir_print_as_it_is(&emitter->printer, place);
        emit(emitter, ")");
    } else {
        return false;
    }
    return true;
}

static bool emit_otherwise(struct ir_printer *printer, const struct ir_node *node, bool is_statement) {
    struct emitter *emitter = CONTAINER_OF(printer, struct emitter, printer);
    const struct access_note *note = &emitter->analysis->accesses[node->id];
    bool is_local =
        (node->op == IR_DECLARE || node->op == IR_VARIABLE) && node->variable->space == IR_SPACE_LOCAL;
    if (emitter->form == FORM_LOCKSTEP && emit_in_lockstep(emitter, node, is_statement)) return true;
    if (is_statement) return is_local;
    if (is_local) {
        EMIT(emitter, "grt_shared->v%u", node->variable->id);
    } else if (note->is_folded) {
        EMIT(emitter, "(grt_it.inside ? %d : ", note->outcome > 0);
        ir_print_as_it_is(printer, node);
        emit(emitter, ")");
    } else if (note->winner) {
        EMIT(emitter, "(grt_it.inside ? (%s)(", node->type->name);
        ir_print_value(printer, note->winner, false);
        emit(emitter, ") : ");
        ir_print_as_it_is(printer, node);
        emit(emitter, ")");
    } else {
        return node->op == IR_DEREF ? emit_access(emitter, node) : emit_call(emitter, node);
    }
    return true;
}

/* ---- Functions ---- */

static void emit_helper(struct emitter *emitter, const struct ir_function *function) {
    emit(emitter, function->is_noinline ? "__attribute__((noinline)) " : "GRT_INLINE ");
    ir_print_type(&emitter->printer, function->result);
    EMIT(emitter, " " PREFIX "f%u(%s", function->id,
         takes_item(emitter, function) ? "grt_item grt_it"
         : function->parameter_count   ? ""
                                       : "void");
    ir_print_parameters(&emitter->printer, function, !takes_item(emitter, function));
    emit(emitter, ") ");
    ir_print_statement(&emitter->printer, function->body);
}

static void emit_slot_parameters(struct emitter *emitter, bool with_types) {
    emit(emitter, with_types ? ", ulong grt_slotted, uint grt_bit" : ", grt_slotted, grt_bit");
    for (size_t i = 0; i < emitter->summary->map.pointer_count; i++) {
        const char *type = emitter->summary->registers.types[i];
        if (*type && with_types) EMIT(emitter, ", %s *grt_value%zu, grt_dirt *grt_dirty%zu", type, i, i);
        if (*type && !with_types) EMIT(emitter, ", grt_value%zu, grt_dirty%zu", i, i);
    }
}

void emit_form(struct emitter *emitter, enum body_form form) {
    const struct ir_function *kernel = emitter->analysis->program->kernel;
    emitter->form = form;
    EMIT(emitter, "GRT_INLINE void " PREFIX "%s(grt_item grt_it%s", form_names[form],
         form == FORM_TILED ? " GRT_TILE_PARAMETERS" : "");
    if (emitter->summary->has_shared) emit(emitter, ", __local struct " PREFIX "shared *grt_shared");
    if (form == FORM_CACHED) emit_slot_parameters(emitter, true);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        emit(emitter, ", ");
        ir_print_variable(&emitter->printer, kernel->parameters[i], "",
                          form == FORM_LOCKSTEP ? "_given" : "");
    }
    emit(emitter, ") ");
    if (form == FORM_LOCKSTEP)
        emit_lockstep_body(emitter);
    else
        ir_print_statement(&emitter->printer, kernel->body);
    emitter->form = FORM_PLAIN;
}

void emit_invocation(struct emitter *emitter, enum body_form form, const char *item) {
    EMIT(emitter, PREFIX "%s(%s%s", form_names[form], item,
         emitter->summary->has_shared ? ", grt_shared" : "");
    if (form == FORM_CACHED) emit_slot_parameters(emitter, false);
    emit(emitter, " " PREFIX "argument_list);\n");
}

void emit_cached_forms(struct emitter *emitter, const char *id_type, const char *record, const char *item) {
    if (!emitter->summary->registers.any) return;
    emit_form(emitter, FORM_CACHED);
    EMIT(emitter, "GRT_CACHED_FORM void " PREFIX "run_cached(GRT_CONTEXT, %s x, %s y, %s z", id_type, id_type,
         id_type);
    emit_slot_parameters(emitter, true);
    EMIT(emitter,
         ") {\nGRT_TABLE const grt_launch *grt_fresh = %s;\n" PREFIX "arguments\n"
         "const %s grt_zero = grt_fresh->items >> 31;\n"
         "grt_item grt_it = %s;\n"
         "grt_it.inside = 1;\n",
         record, id_type, item);
    emit_invocation(emitter, FORM_CACHED, "grt_it");
    emit(emitter, "}\n");
}

static void emit_argument_macros(struct emitter *emitter) {
    const struct ir_function *kernel = emitter->analysis->program->kernel;
    emit(emitter, "#define " PREFIX "arguments");
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const struct ir_type *type = kernel->parameters[i]->type;
        uint32_t offset = emitter->summary->offsets[i];
        emit(emitter, " ");
        if (ir_is_pointer(type)) {
            bool is_local = type->space == IR_SPACE_LOCAL;
            EMIT(emitter, "%s void *grt_a%u = %s(%u);", is_local ? "__local" : "__global", i,
                 is_local ? "GRT_LOCAL" : "GRT_POINTER", offset);
            continue;
        }
        ir_print_type(&emitter->printer, type);
        EMIT(emitter, " grt_a%u = *(GRT_TABLE const ", i);
        ir_print_type(&emitter->printer, type);
        EMIT(emitter, " *)GRT_VALUE(%u);", offset);
    }
    emit(emitter, "\n#define " PREFIX "argument_list");
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        EMIT(emitter, " , grt_a%u", i);
    emit(emitter, "\n");
}

static void emit_shared(struct emitter *emitter) {
    const struct analysis *analysis = emitter->analysis;
    emit(emitter, "struct " PREFIX "shared {\n");
    for (uint32_t i = 0; i < analysis->program->variable_count; i++) {
        if (analysis->variables[i].variable->space != IR_SPACE_LOCAL) continue;
        ir_print_variable(&emitter->printer, analysis->variables[i].variable, "", "");
        emit(emitter, ";\n");
    }
    emit(emitter, "};\n");
}

grtError_t emit_sections(struct emitter *emitter, struct kernel_summary *summary, bool one_thread) {
    const struct ir_program *program = emitter->analysis->program;
    struct ir_printer *printer = &emitter->printer;
    emitter->summary = summary;
    printer->program = program;
    printer->prefix = PREFIX;
    printer->text = &emitter->code;
    printer->most_bytes = MAX_SECTION_BYTES;
    printer->override = emit_otherwise;
    TRY(ir_printer_open(printer));

    for (uint32_t i = 0; i + 1 < program->function_count; i++)
        emit_helper(emitter, program->functions[i]);
    if (summary->has_shared) emit_shared(emitter);
    emit_argument_macros(emitter);
    (one_thread ? emit_cpu_forms : emit_gpu_forms)(emitter);
    emit(emitter, "GRT_INLINE void " PREFIX
                  "run(GRT_CONTEXT, uint grt_low, uint grt_high, uint grt_lane, uint grt_skip, "
                  "__local uchar *grt_arena");
    emit(emitter, summary->has_shared ? ", __local struct " PREFIX "shared *grt_shared) {\n" : ") {\n");
    (one_thread ? emit_cpu_run : emit_gpu_run)(emitter);
    emit(emitter, "}\n");

    bool can_tile =
        !one_thread && !summary->is_collective && !summary->map.is_wild && !summary->needs_its_loads;
    printer->text = &emitter->tile_code;
    if (can_tile) emit_form(emitter, FORM_TILED);
    can_tile &= emitter->tile_code.length <= MAX_SECTION_BYTES;
    struct text section = {0};
    ir_printer_finish(printer, &emitter->code, &section);
    summary->section_bytes = section.length;
    TRY(text_finish(&section, &summary->section));
    return can_tile ? text_finish(&emitter->tile_code, &summary->tile_section) : grtSuccess;
}

void emitter_free(struct emitter *emitter) {
    ir_printer_close(&emitter->printer);
    text_free(&emitter->code);
    text_free(&emitter->tile_code);
    text_free(&emitter->loop.prologue);
    text_free(&emitter->loop.body);
}
