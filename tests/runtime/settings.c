/* The variables that each instantiate reads. tests/process has those that are read once. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

enum { NODES = 8 };

/* What instantiating and launching NODES independent nodes gave, and printed. */
struct outcome {
    grtError_t error;
    grtGraphExecInfo info;
    char log[16384];
};

static struct outcome run_with(const char *name, const char *value) {
    struct outcome outcome = {0};
    grtGraphExec_t exec;
    int *data = device_zeroes(NODES * sizeof *data);
    grtGraph_t graph = independent_adds(kernel("add"), data, NODES);
    set_environment(name, value);
    stderr_begin();
    outcome.error = grtGraphInstantiate(&exec, graph, NULL, NULL, 0);
    if (outcome.error == grtSuccess) outcome.error = grtGraphUpload(exec, NULL);
    char *log = stderr_end();
    strncpy(outcome.log, log, sizeof outcome.log - 1);
    free(log);
    restore_environment(NULL);
    if (outcome.error == grtSuccess) {
        outcome.info = exec_info(exec);
        assert_true(strlen(outcome.info.reason) > 0);
        run_exec(exec);
        assert_int_equal(download_int(data + NODES - 1), NODES);
        assert_grt(grtGraphExecDestroy(exec));
    }
    assert_grt(grtGraphDestroy(graph));
    assert_grt(grtFree(data));
    return outcome;
}

TEST(an_unknown_value_is_an_error_that_names_the_variable) {
    const char *names[] = {"GRAPHRT_BACKEND", "GRAPHRT_FUSION", "GRAPHRT_LOG"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        assert_grt_error(run_with(names[i], "sideways").error, grtErrorInvalidValue, names[i]);
        assert_contains(grtGetLastErrorDetail(), "sideways");
        assert_grt(run_with(names[i], "").error);
    }
}

TEST(the_back_end_can_be_chosen) {
    assert_int_equal(run_with("GRAPHRT_BACKEND", "eager").info.backend, grtGraphBackendEager);
    assert_grt(run_with("GRAPHRT_BACKEND", "fastest").error);
    struct outcome native = run_with("GRAPHRT_BACKEND", "native"),
                   automatic = run_with("GRAPHRT_BACKEND", "auto");
    assert_grt(automatic.error);
    if (device_has_extension("cl_khr_command_buffer")) {
        assert_grt(native.error);
        assert_int_equal(native.info.backend, grtGraphBackendNative);
    } else {
        assert_grt_error(native.error, grtErrorNotSupported, "GRAPHRT_BACKEND");
        assert_int_equal(automatic.info.backend, grtGraphBackendEager);
    }
}

TEST(native_is_the_default_unless_the_driver_leaks) {
    if (!driver_is("pocl") && !driver_is("intel"))
        skip_because("the right default is known for PoCL and Intel's CPU runtime only");
    assert_int_equal(run_with("GRAPHRT_BACKEND", NULL).info.backend,
                     driver_is("pocl") ? grtGraphBackendNative : grtGraphBackendEager);
}

TEST(fusion_is_on_unless_it_is_turned_off) {
    assert_int_equal(run_with("GRAPHRT_FUSION", NULL).info.dispatches, 1);
    assert_int_equal(run_with("GRAPHRT_FUSION", "on").info.dispatches, 1);
    assert_int_equal(run_with("GRAPHRT_FUSION", "off").info.dispatches, NODES);
}

TEST(the_log_says_as_much_as_was_asked) {
    struct outcome outcome = run_with("GRAPHRT_LOG", NULL);
    assert_string_equal(outcome.log, "");
    outcome = run_with("GRAPHRT_LOG", "info");
    assert_contains(outcome.log, outcome.info.backend == grtGraphBackendNative ? "native" : "eager");
    assert_ptr_equal(strchr(outcome.log, '\n'), outcome.log + strlen(outcome.log) - 1);
    outcome = run_with("GRAPHRT_LOG", "debug");
    assert_contains(outcome.log, "add");
}

TEST_GROUP(settings, cmocka_unit_test(an_unknown_value_is_an_error_that_names_the_variable),
           cmocka_unit_test(the_back_end_can_be_chosen),
           cmocka_unit_test(native_is_the_default_unless_the_driver_leaks),
           cmocka_unit_test(fusion_is_on_unless_it_is_turned_off),
           cmocka_unit_test(the_log_says_as_much_as_was_asked));
