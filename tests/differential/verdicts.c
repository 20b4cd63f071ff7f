/* What a GPU declines for its rounding. The analysis needs no device, so every machine checks it. */
#include "formula.h"
#include "fusion/facts.h"
#include "known_formulas.h"
#include "source/read.h"
#include "support/support.h"

#include <stdlib.h>

static grtError_t define_nothing(void *context, struct macro_question *questions, size_t count) {
    (void)context;
    (void)questions;
    (void)count;
    return grtSuccess;
}

static void assert_verdict(const struct known_formula *formula, const char *options) {
    enum { POINTERS = 3, PARAMETERS = 7 };
    struct parameter parameters[PARAMETERS];
    for (size_t i = 0; i < PARAMETERS; i++)
        parameters[i] = (struct parameter){i < POINTERS ? PARAMETER_GLOBAL : PARAMETER_VALUE, 8, 8, 0};
    struct function function = {.name = "formula_0", .parameter_count = PARAMETERS, .parameters = parameters};
    char *source;
    size_t length;
    FILE *to = open_memstream(&source, &length);
    write_formula_helpers(to, ELEMENT_FLOAT);
    write_known_formula(to, formula, 0);
    fclose(to);

    struct unit *unit;
    struct facts *facts;
    struct source_input input = {.source = source, .options = options, .ask = define_nothing};
    assert_int_equal(unit_read(&input, &unit), grtSuccess);
    assert_int_equal(facts_create(unit, &function, &(struct device){.is_gpu = true}, &facts), grtSuccess);
    bool is_right = *formula->gpu_obstacle
                        ? strstr(facts->reason, formula->gpu_obstacle) != NULL
                        : !*facts->reason && facts->needs_its_loads == formula->needs_its_loads;
    if (!is_right)
        fail_msg("%s\ngave \"%s\", needs its loads: %d", formula->body, facts->reason,
                 facts->needs_its_loads);
    facts_free(facts);
    unit_free(unit);
    free(source);
}

TEST(a_choice_of_contractions_is_declined_and_everyday_sums_are_not) {
    for (size_t i = 0; i < known_formula_count; i++)
        assert_verdict(&known_formulas[i], "");
}

TEST(unsafe_math_fuses_only_what_cannot_be_reordered) {
    static const struct known_formula formulas[] = {
        {"out[i] = a * x[i] + y[i];", "", false},
        {"out[i] = fmax(x[i + 1 + n] + b, 0.0f);", "", false},
        {"out[i] = x[i] + y[i] + b;", "sums that could be reordered", false},
        {"float s = 0; for (int k = 0; k < n; k++) s += x[k]; out[i] = s;", "sums that could be reordered",
         false},
        {"out[i] = a * x[i] / b;", "products that could be reordered", false},
        {"out[i] = a * x[i] + b * y[i];", "adds two products", false},
    };
    for (size_t i = 0; i < LENGTH(formulas); i++) {
        assert_verdict(&formulas[i], "-cl-fast-relaxed-math");
        assert_verdict(&formulas[i], "-cl-unsafe-math-optimizations");
    }
}

TEST_GROUP(verdicts, cmocka_unit_test(a_choice_of_contractions_is_declined_and_everyday_sums_are_not),
           cmocka_unit_test(unsafe_math_fuses_only_what_cannot_be_reordered));
