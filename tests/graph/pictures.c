/* grtGraphDebugDotPrint and grtGraphExecDebugDotPrint. */
#include "fixture.h"
#include "graphviz.h"

static char *draw(grtGraph_t subject, unsigned flags) {
    const char *path = scratch_path("a \"graph\" of mine.dot");
    assert_grt(grtGraphDebugDotPrint(subject, path, flags));
    return render_svg(path);
}

/* One node of each type, with clusters that are nested, empty, first and last. */
static void build_gallery(void) {
    static int host[256];
    int *p = new_ints(1024), *scratch;
    grtGraph_t child = new_graph(), *loop, *branch, *cases;
    grtEvent_t event = new_event();
    add_kernel(child, add_child(child, NULL, new_graph()),
               GRID_CALL("blended", 1, 16, POINTER(p), &(char){1}, &(struct blend){0, 1, 0}, &(size_t){64}));
    grtGraphNode_t upload = add_copy(graph, add_wait(graph, NULL, event), p, host, sizeof host);
    grtGraphNode_t node = add_alloc(graph, NULL, 3 << 19, &scratch);
    node = add_child(graph, add_fill(graph, node, &(grtMemsetParams){scratch, 2, 4, 64, 0xabcd, 8}), child);
    add_edge(graph, upload, node);
    grtGraphConditionalHandle handle = new_condition(graph, 0);
    node = add_conditional(graph, node, handle, grtGraphCondTypeWhile, 1, &loop);
    grtGraphNode_t step = add_kernel(loop[0], NULL, GRID_CALL("append", 4, 16, POINTER(p), INT(7)));
    add_conditional(loop[0], step, new_condition(graph, 0), grtGraphCondTypeIf, 2, &branch);
    add_kernel(branch[0], NULL, GRID_CALL("digraph", 1, 1, NULL));
    add_host(graph, add_free(graph, node, scratch), host_increment, host);
    node = add_conditional(graph, node, new_condition(graph, 0), grtGraphCondTypeSwitch, 2, &cases);
    add_empty(cases[1], NULL);
    add_record(graph, node, event);
}

TEST(a_picture_has_each_node_and_edge) {
    int *p = new_ints(64);
    grtGraphNode_t first = add_fill(graph, NULL, FILL(p, 0, 64)), gone = add_empty(graph, first);
    add_kernel(graph, first, GRID_CALL("append", 4, 16, POINTER(p), INT(1)));
    add_empty(graph, first);
    assert_grt(grtGraphDestroyNode(gone));
    char *svg = draw(graph, 0);
    assert_int_equal(count_occurrences(svg, "class=\"node "), 3);
    assert_int_equal(count_occurrences(svg, "class=\"edge\""), 2);
    assert_contains(svg, ">append<");
    assert_contains(svg, "grid 4, block 16");
    assert_contains(svg, "256 B");
    assert_null(strstr(svg, "arg 1"));
    free(svg);
    free(draw(new_graph(), 0));
}

TEST(children_and_bodies_are_clusters) {
    static const char *const words[] = {"child graph",   "while",       "else",           "case 1",
                                        ">digraph<",     "1.5 MiB",     "4 rows of 16 B", "0xabcd",
                                        "host function", "record event"};
    build_gallery();
    char *svg = draw(graph, 0);
    assert_int_equal(count_occurrences(svg, "class=\"cluster\""), 10);
    for (size_t i = 0; i < LENGTH(words); i++)
        assert_contains(svg, words[i]);
    free(svg);
    svg = draw(graph, UINT32_MAX);
    assert_contains(svg, "arg 1: 0x00000007");
    assert_contains(svg, "64 B local");
    free(svg);
}

TEST(a_picture_has_hips_words_for_nodes_and_directions) {
    static const char *const once[] = {"MEMCPY HtoD", "MEMCPY DtoA", "MEMCPY AtoH",  "MEMSET",    "EMPTY",
                                       "HOST",        "EVENT_WAIT",  "EVENT_RECORD", "MEM_ALLOC", "MEM_FREE"};
    const grtChannelFormatDesc bytes = {.x = 8, .f = grtChannelFormatKindUnsigned};
    const char *path = scratch_path("words.dot");
    grtArray_t array;
    grtGraphNode_t node;
    char host[4];
    build_gallery();
    assert_grt(grtMallocArray(&array, &bytes, sizeof host, 0, 0));
    const grtMemcpy3DParms copies[] = {
        {.srcPtr.ptr = new_ints(1), .dstArray = array, .extent = {4, 1, 1}, .kind = grtMemcpyDefault},
        {.srcArray = array, .dstPtr.ptr = host, .extent = {4, 1, 1}, .kind = grtMemcpyDefault}};
    for (size_t i = 0; i < LENGTH(copies); i++)
        assert_grt(grtGraphAddMemcpyNode(&node, graph, NULL, 0, &copies[i]));
    assert_grt(grtGraphDebugDotPrint(graph, path, grtGraphDebugDotFlagsVerbose));
    char *dot = read_file(path);
    for (size_t i = 0; i < LENGTH(once); i++)
        assert_int_equal(count_occurrences(dot, once[i]), 1);
    assert_int_equal(count_occurrences(dot, "KERNEL"), 3);
    assert_int_equal(count_occurrences(dot, "subgraph"), 11);
    free(dot);
    assert_grt(grtFreeArray(array));
}

TEST(an_executables_picture_names_its_kernels) {
    const char *path = scratch_path("exec.dot");
    build_gallery();
    grtGraphExec_t exec = instantiate(graph);
    assert_grt(grtGraphExecDebugDotPrint(exec, path, 0));
    assert_grt_error(grtGraphExecDebugDotPrint(exec, scratch_path("missing/exec.dot"), 0),
                     grtErrorOperatingSystem, "missing");
    char *svg = render_svg(path);
    assert_contains(svg, "blended");
    assert_contains(svg, "digraph");
    free(svg);
}

TEST(a_picture_needs_a_file_that_can_be_written) {
    assert_invalid(grtGraphDebugDotPrint(graph, NULL, 0), "NULL");
    assert_invalid(grtGraphDebugDotPrint(NULL, scratch_path("none.dot"), 0), "NULL");
    assert_grt_error(grtGraphDebugDotPrint(graph, scratch_path("missing/graph.dot"), 0),
                     grtErrorOperatingSystem, "missing");
}

TEST_GROUP(pictures, CASE(a_picture_has_each_node_and_edge), CASE(children_and_bodies_are_clusters),
           CASE(a_picture_has_hips_words_for_nodes_and_directions),
           CASE(an_executables_picture_names_its_kernels), CASE(a_picture_needs_a_file_that_can_be_written));
