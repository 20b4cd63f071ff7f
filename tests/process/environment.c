/* What the library reads from its surroundings once, as it starts. */
#include "programs.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *devices_with(const char *variable, const char *value) {
    set_environment(variable, value);
    return run_to_success("process_child", "list", NULL).output;
}

TEST(without_a_driver_the_error_says_what_to_install) {
    if (!driver_is("pocl")) skip_because("only a driver that was chosen through the loader can be hidden");
    mkdir(scratch_path("no vendors"), 0700);
    set_environment("OCL_ICD_FILENAMES", NULL);
    const char *output = devices_with("OCL_ICD_VENDORS", scratch_path("no vendors"));
    assert_contains(output, "grtErrorNoDevice, 0 devices");
    assert_contains(output, "pocl-opencl-icd");
}

TEST(an_unknown_device_is_an_error_that_lists_the_known) {
    grtDeviceProp_t properties;
    assert_grt(grtGetDeviceProperties(&properties, 0));
    const char *unknown[] = {"no such device", "99"};
    for (size_t i = 0; i < LENGTH(unknown); i++) {
        const char *output = devices_with("GRAPHRT_DEVICE", unknown[i]);
        assert_contains(output, "grtErrorInvalidValue");
        assert_contains(output, "GRAPHRT_DEVICE");
        assert_contains(output, properties.name);
    }
}

TEST(a_device_is_chosen_by_number_or_by_part_of_its_name) {
    if (!driver_is("pocl")) skip_because("only PoCL can be asked for two devices");
    set_environment("GRAPHRT_DEVICE", NULL);
    const char *output = devices_with("POCL_DEVICES", "basic pthread");
    assert_contains(output, "2 devices");
    char first[300], second[300], expected[700];
    assert_int_equal(sscanf(strstr(output, "0: "), "0: %299[^\n]\n1: %299[^\n]", first, second), 2);
    snprintf(expected, sizeof expected, "0: %s\n1: %s\n", second, first);
    assert_contains(devices_with("GRAPHRT_DEVICE", "1"), expected);
    second[strlen(second) - 1] = '\0';
    assert_contains(devices_with("GRAPHRT_DEVICE", second), expected);
}

TEST(a_trace_that_cannot_be_written_is_an_error) {
    assert_contains(devices_with("GRAPHRT_TRACE", scratch_path("absent/trace.json")), "GRAPHRT_TRACE");
}

TEST_GROUP(environment,
           cmocka_unit_test_teardown(without_a_driver_the_error_says_what_to_install, restore_environment),
           cmocka_unit_test_teardown(an_unknown_device_is_an_error_that_lists_the_known, restore_environment),
           cmocka_unit_test_teardown(a_device_is_chosen_by_number_or_by_part_of_its_name,
                                     restore_environment),
           cmocka_unit_test_teardown(a_trace_that_cannot_be_written_is_an_error, restore_environment));
