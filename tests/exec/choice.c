/* Timing one way against another must settle, and must never run a graph more often than asked. */
#include "chain.h"

#include <string.h>

static void launch_with_updates(struct chain *chain, int launches, bool wait_each) {
    for (int i = 0; i < launches; i++) {
        chain_update(chain, i);
        assert_grt(grtGraphLaunch(chain->exec, NULL));
        if (wait_each) assert_grt(grtStreamSynchronize(NULL));
    }
    assert_grt(grtStreamSynchronize(NULL));
}

static int sum_after(int launches) {
    return launches * (CHAIN_NODES - 1) + launches * (launches - 1) / 2;
}

TEST(fastest_has_chosen_a_back_end_after_ten_launches) {
    set_environment("GRAPHRT_FUSION", "off");
    struct chain by_default = chain_build(), chain = chain_build();
    chain_instantiate(&by_default);
    bool has_choice = chain_info(&by_default).backend == grtGraphBackendNative;
    chain_finish(&by_default, 0);

    set_environment("GRAPHRT_BACKEND", "fastest");
    chain_instantiate(&chain);
    assert_null(strstr(chain_info(&chain).reason, "timed"));
    launch_with_updates(&chain, 10, true);
    grtGraphExecInfo info = chain_info(&chain);
    if (has_choice)
        assert_contains(info.reason, info.backend == grtGraphBackendNative ? "command buffers were timed"
                                                                           : "queue commands were timed");
    else
        assert_int_equal(info.backend, grtGraphBackendEager);
    chain_finish(&chain, sum_after(10));
}

TEST(launches_that_are_queued_while_being_timed_run_once_each) {
    set_environment("GRAPHRT_BACKEND", "fastest");
    for (int fused = 0; fused < 2; fused++) {
        set_environment("GRAPHRT_FUSION", fused ? "on" : "off");
        struct chain chain = chain_build();
        chain_instantiate(&chain);
        assert_int_equal(chain_info(&chain).dispatches, fused ? 1 : CHAIN_NODES);
        launch_with_updates(&chain, 25, false);
        chain_finish(&chain, sum_after(25));
    }
}

TEST(an_executable_may_go_in_the_middle_of_its_timing) {
    set_environment("GRAPHRT_BACKEND", "fastest");
    struct chain chain = chain_build();
    chain_instantiate(&chain);
    for (int i = 0; i < 3; i++)
        assert_grt(grtGraphLaunch(chain.exec, NULL));
    assert_grt(grtGraphExecDestroy(chain.exec));
    chain_instantiate(&chain);
    chain_finish(&chain, 3 * CHAIN_NODES);
}

#define RESTORING(test) cmocka_unit_test_teardown(test, restore_environment)
TEST_GROUP(choice, RESTORING(fastest_has_chosen_a_back_end_after_ten_launches),
           RESTORING(launches_that_are_queued_while_being_timed_run_once_each),
           RESTORING(an_executable_may_go_in_the_middle_of_its_timing));
