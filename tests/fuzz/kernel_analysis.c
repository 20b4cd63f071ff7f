/* The parser, the verifier, the analyses and the emitters survive any source, valid or not. */
#include "fusion/plan/access.h"
#include "fusion/plan/summary.h"
#include "source_input.h"

enum { MAX_PARAMETERS = 80, SLOT_BYTES = sizeof(struct location), ALLOCATION_BYTES = 1 << 16 };

static struct parameter parameter_of(const struct ir_type *type, size_t slot) {
    enum parameter_kind kind = type->space == IR_SPACE_LOCAL ? PARAMETER_LOCAL : PARAMETER_GLOBAL;
    return (struct parameter){
        !ir_is_pointer(type) ? type->size > SLOT_BYTES ? PARAMETER_OPAQUE : PARAMETER_VALUE : kind,
        type->size, type->alignment, slot};
}

/* `noise` picks the grid and the values, among them the extremes. */
static void evaluate(const struct kernel_summary *summary, struct function *function, size_t noise) {
    static const int32_t numbers[] = {0, 1, 7, 64, 1000, -1, INT32_MAX, INT32_MIN, 1 << 30};
    static const struct ndrange ranges[] = {{3, {0}, {256, 1, 1}, {64, 1, 1}},
                                            {3, {0}, {32, 16, 4}, {8, 8, 1}},
                                            {1, {0}, {(1 << 30) - 1, 1, 1}, {0}},
                                            {2, {5, 3}, {1, 1 << 29, 1}, {1, 1, 1}}};
    static char memory[ALLOCATION_BYTES];
    struct allocation allocation = {.base = memory, .size = sizeof memory};
    struct location slots[MAX_PARAMETERS] = {{0}};
    for (size_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].kind == PARAMETER_VALUE)
            memcpy(&slots[i], &numbers[(noise / 4 + i) % COUNT_OF(numbers)], sizeof numbers[0]);
        else
            slots[i] = (struct location){memory + 16 * i, &allocation};
    }
    struct kernel_call call = {
        .function = function, .range = ranges[noise % COUNT_OF(ranges)], .arguments = (unsigned char *)slots};
    struct footprint footprint;
    struct access accesses[MAX_POINTERS];
    struct footprint_memo memo = {0};
    static struct tap taps[MAX_SITES];
    EXPECT(footprint_taps(&summary->map, &call, NULL, taps) == summary->map.site_count);
    footprint_evaluate(&memo, &summary->map, &call, &footprint, accesses);
    for (size_t axis = 0; axis < 3; axis++)
        EXPECT(footprint.live[axis] >= 0 && (size_t)footprint.live[axis] <= call.range.global[axis]);
    for (size_t i = 0; i < summary->map.pointer_count; i++)
        EXPECT(accesses[i].extent.end - accesses[i].extent.begin <= sizeof memory);
}

static void dump(const struct unit *unit, const struct ir_function *kernel) {
    struct ir_program program;
    struct text text = {0};
    EXPECT(ir_program_extract(&program, &unit->module, kernel) == grtSuccess);
    EXPECT(program.kernel || program.reason[0]);
    if (program.kernel) ir_dump(&program, &text);
    text_free(&text);
    ir_program_free(&program);
}

static void study(const struct unit *unit, const struct declaration *kernel, size_t noise) {
    /* Between them they run every analysis and both emitters. */
    static const struct device devices[] = {
        {.is_gpu = true},
        {.is_cpu = true, .quirks = {[QUIRK_MOVES_STRIDED_ACCESSES] = true}},
        {.is_cpu = true,
         .quirks = {[QUIRK_REORDERS_SUMS] = true,
                    [QUIRK_VECTOR_MATH_DIFFERS] = true,
                    [QUIRK_FRAGILE_VECTORISER] = true}}};
    dump(unit, kernel->function);
    struct parameter parameters[MAX_PARAMETERS];
    for (size_t i = 0; i < kernel->parameter_count; i++)
        parameters[i] = parameter_of(kernel->parameters[i].type, i * SLOT_BYTES);
    struct function function = {.name = (char *)unit->tokens.at[kernel->name].text,
                                .parameter_count = kernel->parameter_count,
                                .parameters = parameters};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        struct kernel_summary *summary;
        EXPECT(summary_create(&unit->module, kernel->function, unit->flags, &function, &devices[i],
                              &summary) == grtSuccess);
        EXPECT(summary->reason[0] || (summary->section && !summary->is_opaque));
        if (!summary->is_opaque) evaluate(summary, &function, noise + i);
        summary_free(summary);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct unit *unit = read_fuzzed(data, size);
    for (size_t i = 0; unit && i < unit->declarations.count; i++) {
        const struct declaration *declaration = &unit->declarations.at[i];
        if (declares_kernel(declaration) && declaration_has_body(declaration) &&
            declaration->parameter_count <= MAX_PARAMETERS)
            study(unit, declaration, size);
    }
    unit_free(unit);
    return 0;
}
