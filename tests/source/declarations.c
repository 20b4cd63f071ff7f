#include "reading.h"

TEST(each_declaration_has_its_kind_and_names) {
    struct unit *unit =
        read_source("#pragma OPENCL EXTENSION all : enable\n"
                    "typedef struct node { enum side { LEFT = (1, 2), RIGHT } s; } node, *link;\n"
                    "union bits { int i; float f; };\n"
                    "constant float table[2] = {1, 2}, (scale) = 3;\n"
                    "static inline float twice(float), half_of(float x);\n"
                    "float twice(float x) { struct hidden { int a; } h; return 2 * x; };\n"
                    "_Static_assert(1, \"\");");
    static const enum declaration_kind kinds[] = {
        DECLARATION_PRAGMA,    DECLARATION_TYPEDEF,  DECLARATION_TYPE,  DECLARATION_VARIABLE,
        DECLARATION_PROTOTYPE, DECLARATION_FUNCTION, DECLARATION_OTHER, DECLARATION_OTHER};
    assert_int_equal(unit->declarations.count, LENGTH(kinds));
    struct text names = {0};
    uint32_t covered = 0;
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const struct declaration *declaration = &unit->declarations.at[i];
        assert_int_equal(declaration->kind, kinds[i]);
        assert_int_equal(declaration->tokens.begin, covered);
        covered = declaration->tokens.end;
        for (size_t n = 0; n < declaration->name_count; n++) {
            const struct unit_name *name = &declaration->names[n];
            const char *text = unit->tokens.at[name->token].text;
            text_printf(&names, "%c:%s ", "fvtes"[name->kind], text);
        }
    }
    assert_int_equal(covered, unit->tokens.count);
    assert_string_equal(
        text_view(&names),
        "t:node t:link s:node s:side e:LEFT e:RIGHT s:bits v:table v:scale f:twice f:half_of f:twice ");
    const struct token *twice = &unit->tokens.at[unit->declarations.at[4].name];
    assert_int_equal(unit_lookup(unit, twice)->declaration, 5);
    assert_null(unit_lookup_tag(unit, twice));
    text_free(&names);
    unit_free(unit);
}

TEST(kernels_are_found_however_they_are_introduced) {
    struct unit *unit = read_source(
        "__attribute__((a)) void __kernel __attribute__((b(1))) first(void) __attribute__((c)) { {} }\n"
        "kernel void second(int); void second(int n) {}\n"
        "__kernel_exec(64, float4) void third() {} void helper() {} kernel void absent();");
    const struct declaration *first = unit_kernel(unit, "first");
    assert_int_equal(first->parameter_count, 0);
    assert_int_equal(first->attribute_count, 3);
    assert_string_equal(spelled(unit, first->attributes[1]), "__attribute__ ( ( b ( 1 ) ) )");
    assert_string_equal(spelled(unit, first->body), "{ { } }");
    assert_int_equal(unit->tokens.at[first->body.begin].match, first->body.end - 1);
    assert_string_equal(spelled(unit, unit_kernel(unit, "second")->parameter_list), "( int n )");
    assert_non_null(unit_kernel(unit, "third"));
    assert_null(unit_kernel(unit, "helper"));
    assert_null(unit_kernel(unit, "absent"));
    assert_null(unit_kernel(unit, "unheard_of"));
    unit_free(unit);
}

TEST(parameters_have_shapes) {
    static const char types[] =
        "typedef global float *buffer; typedef float row[4]; typedef struct later later;"
        "struct later { buffer b; }; typedef struct { int a[2 * 2]; } plain;"
        "typedef struct { struct later l; } outer; typedef unsigned int uint;";
    static const struct {
        const char *text;
        struct shape shape;
    } cases[] = {
        {"unsigned long p", {0}},
        {"const uint p", {.is_const = true}},
        {"int row, int p", {0}},
        {"global int *pipe, int p", {0}},
        {"float const __global *restrict p",
         {.pointers = 1, .space = SPACE_GLOBAL, .is_const = true, .is_restrict = true}},
        {"volatile local int *const p", {.pointers = 1, .space = SPACE_LOCAL, .is_volatile = true}},
        {"const buffer restrict p", {.pointers = 1, .space = SPACE_GLOBAL, .is_restrict = true}},
        {"constant float p[restrict]", {.pointers = 1, .space = SPACE_CONSTANT, .is_restrict = true}},
        {"global row p", {.pointers = 1, .space = SPACE_GLOBAL}},
        {"global float (*p)[4]", {.pointers = 1, .dimensions = 1, .space = SPACE_GLOBAL}},
        {"global float p[][4]", {.pointers = 1, .dimensions = 1, .space = SPACE_GLOBAL}},
        {"global float *constant *p", {.pointers = 2, .space = SPACE_CONSTANT}},
        {"plain p", {.is_record = true}},
        {"later p", {.is_record = true, .holds_pointer = true}},
        {"global outer *p", {.pointers = 1, .space = SPACE_GLOBAL, .is_record = true, .holds_pointer = true}},
        {"read_only image2d_t p", {.is_opaque = true}},
        {"vendor_t p __attribute__((unused))", {.is_unknown = true}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct text source = {0};
        text_printf(&source, "%s kernel void k(%s) {}", types, cases[i].text);
        struct unit *unit = read_source(text_view(&source));
        const struct declaration *kernel = unit_kernel(unit, "k");
        const struct unit_parameter *last = &kernel->parameters[kernel->parameter_count - 1];
        assert_string_equal(unit->tokens.at[last->name].text, "p");
        if (memcmp(&last->shape, &cases[i].shape, sizeof last->shape) != 0)
            fail_msg("wrong shape for %s", cases[i].text);
        unit_free(unit);
        text_free(&source);
    }
}

TEST(printed_tokens_read_the_same) {
    struct unit *unit =
        read_source("#define M -\nint f(int a) { a = -M a;\n#pragma unroll\nfor (;;) a = a / *&a; }");
    struct text printed = {0};
    unit_print(unit, (struct span){0, (uint32_t)unit->tokens.count}, &printed);
    assert_reads_as(text_view(&printed),
                    "int f ( int a ) { a = - - a ; #pragma unroll for ( ; ; ) a = a / * & a ; }");
    text_free(&printed);
    unit_free(unit);
}

TEST(what_is_not_understood_is_declined) {
    assert_declined("void f() {\n(]}", "<source>:2: `]` closes nothing");
    assert_declined("void f() {", "not closed");
    assert_declined("int a", "does not end");
    assert_declined("int (^block)(int);", "`^`");
    assert_declined("int f(a) int a; {}", "`int`");
}

TEST_GROUP(declarations, cmocka_unit_test(each_declaration_has_its_kind_and_names),
           cmocka_unit_test(kernels_are_found_however_they_are_introduced),
           cmocka_unit_test(parameters_have_shapes), cmocka_unit_test(printed_tokens_read_the_same),
           cmocka_unit_test(what_is_not_understood_is_declined));
