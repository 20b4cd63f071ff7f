/* A process may end, or unload the library, at any moment: cleanly and in silence. */
#include "programs.h"

#include <unistd.h>

static void assert_says_only(struct ending ending, const char *output) {
    assert_string_equal(ending.errors, "");
    assert_string_equal(ending.output, output);
}

TEST(exit_with_work_in_flight) {
    assert_says_only(run_to_success("process_child", "work", NULL), "");
}

TEST(exit_with_a_compile_in_flight) {
    assert_says_only(run_to_success("process_child", "compile", NULL), "");
}

TEST(exit_from_inside_a_compile) {
    if (device_is_simulated()) skip_because("Oclgrind takes one call at a time, and this one never returns");
    assert_says_only(run_to_success("process_dying_driver", "", NULL), "gave up\n");
}

TEST(exit_with_a_host_function_that_never_returns) {
    if (device_is_simulated()) skip_because("Oclgrind runs a host function on the thread that queues it");
    assert_says_only(run_to_success("process_child", "held", NULL), "");
}

TEST(objects_can_be_destroyed_during_exit) {
    if (device_is_simulated()) skip_because("Oclgrind cannot be called from an exit handler");
    assert_says_only(run_to_success("process_child", "destructor", NULL), "destroyed\n");
}

TEST(a_reset_ends_the_objects_and_leaves_the_device_usable) {
    assert_says_only(run_to_success("process_child", "reset", NULL), "");
}

TEST(dlclose_with_work_in_flight) {
    const char *plugin = path_beside_program("libprocess_plugin.so");
    if (access(plugin, F_OK) != 0) skip_because("a static library is not unloaded");
    assert_says_only(run_to_success("process_host", plugin, "work"), "");
}

TEST_GROUP(lifetime, cmocka_unit_test(exit_with_work_in_flight),
           cmocka_unit_test(exit_with_a_compile_in_flight), cmocka_unit_test(exit_from_inside_a_compile),
           cmocka_unit_test(exit_with_a_host_function_that_never_returns),
           cmocka_unit_test(objects_can_be_destroyed_during_exit),
           cmocka_unit_test(a_reset_ends_the_objects_and_leaves_the_device_usable),
           cmocka_unit_test(dlclose_with_work_in_flight));
