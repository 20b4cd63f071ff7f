/* The log and the picture of the plan that really runs. */
#include "chain.h"

#include <stdlib.h>
#include <string.h>

static void do_nothing(void *unused) {
    (void)unused;
}

TEST(the_info_log_is_one_line_for_each_instantiate) {
    struct chain chain = chain_build();
    set_environment("GRAPHRT_LOG", "info");
    stderr_begin();
    chain_instantiate(&chain);
    assert_grt(grtGraphLaunch(chain.exec, NULL));
    char *log = stderr_end();
    assert_contains(log, "graphrt: instantiated 12 nodes");
    assert_contains(log, chain_info(&chain).reason);
    assert_ptr_equal(strchr(log, '\n'), log + strlen(log) - 1);
    free(log);
    chain_finish(&chain, CHAIN_NODES);
}

TEST(the_picture_shows_fused_groups_segments_and_the_back_end) {
    struct chain chain = chain_build();
    grtGraphNode_t host, fill;
    grtMemsetParams five = {
        .dst = chain.words, .elementSize = 4, .height = 1, .value = 5, .width = CHAIN_WORDS};
    assert_grt(
        grtGraphAddHostNode(&host, chain.graph, &chain.last, 1, &(grtHostNodeParams){do_nothing, NULL}));
    assert_grt(grtGraphAddMemsetNode(&fill, chain.graph, &host, 1, &five));
    chain_instantiate(&chain);

    const char *path = scratch_path("plan.dot");
    assert_grt(grtGraphExecDebugDotPrint(chain.exec, path, 0));
    char *dot = read_file(path);
    assert_contains(dot, "12 nodes fused");
    assert_contains(dot, "bump x 12");
    assert_contains(dot, "dispatches: 2, segments: 2");
    assert_contains(dot, chain_info(&chain).backend == grtGraphBackendNative ? "segment 2: native"
                                                                             : "segment 2: eager");
    free(dot);
    assert_grt(grtGraphLaunch(chain.exec, NULL));
    chain_finish(&chain, 5);
}

TEST_GROUP(visibility,
           cmocka_unit_test_teardown(the_info_log_is_one_line_for_each_instantiate, restore_environment),
           cmocka_unit_test(the_picture_shows_fused_groups_segments_and_the_back_end));
