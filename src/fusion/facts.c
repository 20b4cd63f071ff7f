#include "fusion/facts.h"

#include "fusion/generate/printer.h"
#include "fusion/generate/section.h"
#include "fusion/generate/table_layout.h"
#include "fusion/kernel/lockstep.h"
#include "fusion/kernel/products.h"
#include "fusion/kernel/sums.h"
#include "fusion/kernel/widening.h"
#include "runtime/module_unit.h"
#include "source/keywords.h"

#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_SECTION_BYTES = 256 << 10 };

/* The facts of a module's kernels. */
struct shelf {
    pthread_mutex_t lock;
    ARRAY(struct facts *) facts;
};

struct study {
    struct facts *facts;
    struct sketch sketch;
    const struct device *device;
    bool one_thread;
    bool *needed; /* by declaration */
    bool uses_floats, uses_doubles, needs_its_version;
};

bool device_prefers_one_thread(const struct device *device) {
    return device->is_cpu && !(device->quirks & QUIRK_SIMULATED_TIME);
}

static void need(struct study *study, const struct unit_name *name, uint32_t use) {
    if (!name || name->kind == NAME_FUNCTION) return;
    study->needed[name->declaration] = true;
    const struct shape *shape = &name->shape;
    bool is_constant = (shape->space == SPACE_CONSTANT || shape->is_const) && !shape->pointers &&
                       !shape->holds_pointer && !shape->is_opaque && !shape->is_unknown;
    if (name->kind == NAME_VARIABLE && !is_constant)
        SKETCH_GIVE_UP(&study->sketch, use, "uses the program-scope variable %s",
                       study->sketch.tokens[use].text);
}

/* OpenCL C 1.2 reads a 1.1 kernel alike, except where doubles, which 1.1 lacks unless asked, come in. */
static bool differs_by_version(const struct token *token) {
    const char *text = token->text;
    if (token->kind == TOKEN_NUMBER) {
        bool is_hex = strpbrk(text, "xX");
        return strpbrk(text, is_hex ? "pP" : ".eE") && !strchr("fF", text[strlen(text) - 1]);
    }
    return strstr(text, "double") || strstr(text, "VERSION") || strncmp(text, "DBL_", 4) == 0 ||
           strcmp(text, "HUGE_VAL") == 0 || (strncmp(text, "M_", 2) == 0 && !strstr(text, "_F"));
}

static void scan(struct study *study, struct span span) {
    const struct unit *unit = study->sketch.unit;
    const struct token *tokens = study->sketch.tokens;
    for (uint32_t at = span.begin; at < span.end; at++) {
        const struct token *token = &tokens[at];
        study->needs_its_version |= differs_by_version(token);
        study->uses_doubles |= strstr(token->text, "double") != NULL;
        study->uses_floats |= study->uses_doubles || strstr(token->text, "float") ||
                              strstr(token->text, "half") ||
                              (token->kind == TOKEN_NUMBER && strpbrk(token->text, ".eEpP"));
        if (strchr(token->text, PREFIX[0]) || strncmp(token->text, "grt_", 4) == 0 ||
            strncmp(token->text, "GRT_", 4) == 0)
            sketch_decline(&study->sketch, at, "uses %s, and generated names start that way", token->text);
        if (!token_is_identifier(token)) continue;
        const struct unit_name *name = unit_lookup(unit, token);
        if (name && !names_a_member(tokens, at)) need(study, name, at);
        need(study, unit_lookup_tag(unit, token), at);
    }
}

static bool find_needed(struct study *study) {
    const struct unit *unit = study->sketch.unit;
    bool *scanned = NEW_ARRAY(bool, unit->declarations.count);
    study->needed = NEW_ARRAY(bool, unit->declarations.count);
    bool has_memory = scanned && study->needed;
    for (const struct routine *routine = study->sketch.kernel; routine && has_memory; routine = routine->next)
        scan(study, routine->declaration->tokens);
    /* A declaration names earlier ones, apart from a struct that is completed later. */
    for (bool found = has_memory; found;) {
        found = false;
        for (size_t i = unit->declarations.count; i-- > 0;) {
            if (!study->needed[i] || scanned[i]) continue;
            scanned[i] = found = true;
            scan(study, unit->declarations.at[i].tokens);
        }
    }
    heap_free(scanned);
    return has_memory;
}

/* A result must not depend on how the compiler arranges the fused code around it. */
static void check_arithmetic(struct study *study) {
    struct sketch *sketch = &study->sketch;
    const char *flags = sketch->unit->flags;
    if (study->one_thread && study->uses_floats &&
        (strstr(flags, "-cl-fast-relaxed-math") || strstr(flags, "-cl-unsafe-math-optimizations")))
        sketch_decline(sketch, sketch->kernel->declaration->name,
                       "is built with unsafe math, whose results on a CPU depend on the code around it");
    if (study->device->is_gpu) products_check(sketch);
    if (!(study->device->quirks & QUIRK_VECTOR_MATH_DIFFERS)) return;
    for (const struct routine *routine = sketch->kernel; routine; routine = routine->next) {
        for (const struct syntax *node = routine->pool; node < routine->pool + routine->pool_used; node++) {
            const char *name = sketch->tokens[node->token].text;
            if (node->builtin &&
                is_one_of(name, study->uses_doubles ? "rsqrt length distance normalize" : "rsqrt"))
                sketch_decline(sketch, node->token,
                               "calls %s, which this driver rounds differently in vectorised code", name);
        }
    }
}

/* The build log says how wide the driver made each kernel. */
static grtError_t find_sum_width(struct study *study) {
    const struct function *function = study->facts->function;
    cl_program program = function->module->program;
    size_t bytes;
    TRY(CL(clGetProgramBuildInfo, program, study->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes));
    struct text phrase = {0};
    text_printf(&phrase, "Kernel \"%s\" was successfully vectorized (", function->name);
    char *log = phrase.failed ? NULL : NEW_ARRAY(char, bytes + 1);
    grtError_t error =
        log ? CL(clGetProgramBuildInfo, program, study->device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL)
            : FAIL_NO_MEMORY();
    const char *found = error == grtSuccess ? strstr(log, text_view(&phrase)) : NULL;
    if (found) study->facts->sum_width = (uint32_t)strtoul(found + phrase.length, NULL, 10);
    if (!study->facts->sum_width)
        sketch_decline(
            &study->sketch, study->sketch.kernel->declaration->name,
            "adds up floats in a loop, which this driver reorders in a kernel that it did not vectorise");
    heap_free(log);
    text_free(&phrase);
    return error;
}

static bool lay_out_record(struct study *study) {
    struct facts *facts = study->facts;
    const struct function *function = facts->function;
    facts->offsets = NEW_ARRAY(uint32_t, function->parameter_count);
    if (!facts->offsets) return false;
    size_t end = launch_bytes(study->one_thread);
    facts->record_alignment = QUAD_BYTES;
    for (size_t i = 0; i < function->parameter_count && end <= MAX_RECORD_BYTES; i++) {
        const struct parameter *parameter = &function->parameters[i];
        bool is_value = parameter->kind == PARAMETER_VALUE;
        size_t alignment = is_value ? parameter->alignment : sizeof(uint64_t);
        facts->is_collective |= parameter->kind == PARAMETER_LOCAL;
        end = (end + alignment - 1) / alignment * alignment;
        facts->offsets[i] = (uint32_t)end;
        end += alignment > LOCAL_ALIGNMENT ? MAX_RECORD_BYTES : is_value ? parameter->size : sizeof(uint64_t);
        if (alignment > facts->record_alignment) facts->record_alignment = (uint32_t)alignment;
    }
    if (end > MAX_RECORD_BYTES)
        sketch_decline(&study->sketch, study->sketch.kernel->declaration->name, "has too large arguments");
    facts->record_bytes = (uint32_t)end;
    return true;
}

/* Warnings would only be noise, and the driver may print them. */
static void add_flags(struct text *text, const char *flags, bool needs_its_version) {
    text_add(text, "-w");
    while (*(flags += strspn(flags, " "))) {
        size_t length = strcspn(flags, " ");
        bool is_dropped = strncmp(flags, "-w ", length + 1) == 0 || strcmp(flags, "-w") == 0 ||
                          strncmp(flags, "-W", 2) == 0 || strncmp(flags, "-cl-kernel-arg-info", length) == 0;
        /* Libraries name an old version, which would keep their kernels apart from the program's own. */
        is_dropped |= !needs_its_version && strncmp(flags, "-cl-std=CL1.", strlen("-cl-std=CL1.")) == 0;
        if (!is_dropped) text_printf(text, " %.*s", (int)length, flags);
        flags += length;
    }
}

/* A pragma at program scope reaches into the sections that follow, so all of them must have the same. */
static void add_pragmas(struct text *text, const struct unit *unit, uint64_t digest) {
    bool is_leading = true;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const char *first = unit->tokens.at[unit->declarations.at[i].tokens.begin].text;
        is_leading &= unit->declarations.at[i].kind == DECLARATION_PRAGMA;
        if (unit->declarations.at[i].kind != DECLARATION_PRAGMA || strstr(first, "OPENCL EXTENSION"))
            continue;
        text_printf(text, "\n%s", first);
        if (!is_leading) text_printf(text, "\n%llx", (unsigned long long)digest);
    }
}

static grtError_t write_texts(struct study *study) {
    struct facts *facts = study->facts;
    struct text text = {0};
    print_section(&text, &study->sketch, study->needed, facts, study->one_thread);
    if (text.length > MAX_SECTION_BYTES)
        sketch_decline(&study->sketch, study->sketch.kernel->declaration->name, "has too much source");
    facts->section_bytes = text.length;
    facts->digest = XXH3_64bits(text_view(&text), text.length);
    TRY(text_finish(&text, &facts->section));
    add_flags(&text, study->sketch.unit->flags, study->needs_its_version);
    TRY(text_finish(&text, &facts->flags));
    if (!facts->function->module) return grtSuccess;
    text_add(&text, facts->flags);
    add_pragmas(&text, study->sketch.unit, facts->digest);
    facts->family = XXH3_64bits(text_view(&text), text.length) | 1;
    bool failed = text.failed;
    text_free(&text);
    return failed ? FAIL_NO_MEMORY() : grtSuccess;
}

static void study_lockstep(struct study *study) {
    struct facts *facts = study->facts;
    struct sketch *sketch = &study->sketch;
    const struct routine *kernel = sketch->kernel;
    /* Whole groups have no interior. */
    for (size_t i = 0; facts->is_collective && i < kernel->pool_used; i++)
        kernel->pool[i].inside = 0;
    if (study->one_thread) widening_mark(sketch);
    if (kernel->body->effects & EFFECTS_IN_LOCKSTEP || (study->one_thread && facts->is_collective))
        lockstep_assign(sketch, study->one_thread);
    if (facts->is_collective) return;
    facts->is_wide = kernel->body->effects & EFFECT_WIDE_LOOP && !sketch->reason[0];
    sketch->reason[0] = '\0';
}

static grtError_t study_kernel(struct study *study) {
    struct facts *facts = study->facts;
    struct sketch *sketch = &study->sketch;
    if (sketch->is_opaque) return grtSuccess;
    const struct routine *kernel = sketch->kernel;
    if (!find_needed(study) || !lay_out_record(study)) return FAIL_NO_MEMORY();
    if (!sketch->is_opaque) access_map_trace(&facts->map, sketch);
    check_arithmetic(study);
    if (!sketch->is_opaque && study->device->quirks & QUIRK_REORDERS_SUMS && sums_check(sketch))
        TRY(find_sum_width(study));
    for (size_t i = 0; i < kernel->pool_used; i++)
        facts->has_shared |=
            kernel->pool[i].kind == SYNTAX_DEFINE && is_object_in(kernel->pool[i].variable, SPACE_LOCAL);

    facts->has_barrier = kernel->body->effects & EFFECT_BARRIER;
    facts->is_collective |= facts->has_shared || facts->has_barrier;
    facts->needs_block = facts->is_collective || kernel->body->effects & EFFECT_BLOCK_SIZE;
    if (!sketch->reason[0]) study_lockstep(study);
    if (sketch->reason[0] || sketch->out_of_memory) return grtSuccess;
    facts->is_vectorised =
        (facts->is_wide || !(kernel->body->effects & EFFECT_LOOP)) && is_vector_safe(kernel->body);
    if (!study->one_thread && !facts->is_collective && !facts->map.is_wild)
        registers_find(&facts->registers, &facts->map, sketch);
    return write_texts(study);
}

static grtError_t create_declined(const struct function *function, const char *reason, const char *detail,
                                  struct facts **facts) {
    *facts = NEW(struct facts);
    if (!*facts) return FAIL_NO_MEMORY();
    (*facts)->function = function;
    (*facts)->is_opaque = true;
    snprintf((*facts)->reason, REASON_BYTES, "%s%s", reason, detail);
    return grtSuccess;
}

static bool agrees_with_driver(const struct declaration *kernel, const struct function *function) {
    bool agrees = kernel && kernel->parameter_count == function->parameter_count;
    for (size_t i = 0; agrees && i < kernel->parameter_count; i++) {
        enum parameter_kind kind = function->parameters[i].kind;
        const struct shape *shape = &kernel->parameters[i].shape;
        agrees = kind == PARAMETER_OPAQUE || ((kind == PARAMETER_VALUE) == !shape->pointers &&
                                              (kind == PARAMETER_LOCAL) == (shape->space == SPACE_LOCAL));
    }
    return agrees;
}

grtError_t facts_create(const struct unit *unit, const struct function *function, const struct device *device,
                        struct facts **facts) {
    const struct declaration *kernel = unit_kernel(unit, function->name);
    if (!agrees_with_driver(kernel, function))
        return create_declined(function, "is not declared as the driver describes it", "", facts);
    for (size_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].kind == PARAMETER_OPAQUE)
            return create_declined(function, "takes an image, a sampler, a pipe or a queue", "", facts);
    struct study study = {
        .facts = NEW(struct facts), .device = device, .one_thread = device_prefers_one_thread(device)};
    if (!study.facts) return FAIL_NO_MEMORY();
    study.facts->function = function;
    sketch_parse(&study.sketch, unit, kernel);
    grtError_t error = study_kernel(&study);
    if (study.sketch.out_of_memory) error = FAIL_NO_MEMORY();
    study.facts->is_opaque = study.sketch.is_opaque;
    memcpy(study.facts->reason, study.sketch.reason, REASON_BYTES);
    sketch_free(&study.sketch);
    heap_free(study.needed);
    if (error == grtSuccess)
        *facts = study.facts;
    else
        facts_free(study.facts);
    return error;
}

void facts_free(struct facts *facts) {
    if (!facts) return;
    heap_free(facts->flags);
    heap_free(facts->section);
    heap_free(facts->offsets);
    heap_free(facts);
}

static void shelf_free(void *data) {
    struct shelf *shelf = data;
    for (size_t i = 0; i < shelf->facts.count; i++)
        facts_free(shelf->facts.at[i]);
    ARRAY_FREE(shelf->facts);
    pthread_mutex_destroy(&shelf->lock);
    heap_free(shelf);
}

static grtError_t find_or_create(struct shelf *shelf, const struct function *function, struct facts **facts) {
    for (size_t i = 0; i < shelf->facts.count; i++) {
        *facts = shelf->facts.at[i];
        if ((*facts)->function == function) return grtSuccess;
    }
    if (!ARRAY_RESERVE(shelf->facts, shelf->facts.count + 1)) return FAIL_NO_MEMORY();
    const struct unit *unit;
    grtError_t error = module_unit(function->module, &unit);
    if (error == grtErrorNotSupported)
        error = create_declined(function, "cannot be read: ", error_cause(), facts);
    else if (error == grtSuccess)
        error = facts_create(unit, function, function->module->device, facts);
    if (error == grtSuccess) shelf->facts.at[shelf->facts.count++] = *facts;
    return error;
}

grtError_t facts_of(const struct function *function, struct facts **facts) {
    struct shelf *shelf = module_note(function->module, MODULE_NOTE_ANALYSIS);
    if (!shelf) {
        shelf = NEW(struct shelf);
        if (!shelf) return FAIL_NO_MEMORY();
        pthread_mutex_init(&shelf->lock, NULL);
        shelf = module_keep_note(function->module, MODULE_NOTE_ANALYSIS, shelf, shelf_free);
    }
    pthread_mutex_lock(&shelf->lock);
    grtError_t error = find_or_create(shelf, function, facts);
    pthread_mutex_unlock(&shelf->lock);
    return error;
}
