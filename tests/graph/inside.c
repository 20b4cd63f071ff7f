/* What the public API cannot reach at a reasonable cost: names that only a binary module could have, and a
 * graph at its size limit. */
#include <graphrt/graphrt.h>

#include "base/limits.h"
#include "graph/dot.h"
#include "graph/graph.h"
#include "graphviz.h"
#include "support/support.h"

#include <stdlib.h>

TEST(any_name_stays_text_in_a_picture) {
    static char endless[40000];
    static const struct {
        const char *name, *shown;
    } names[] = {
        {"a\"]; x -> y; z [label=\"b", "a&quot;]; x &#45;&gt; y; z [label=&quot;b"},
        {"ends in \\", "ends in \\<"},
        {"\\N \\G \\l", "\\N \\G \\l"},
        {"<b>&amp;</b>", "&lt;b&gt;&amp;amp;&lt;/b&gt;"},
        {"{a|b} // /* #", "{a|b} // /* #"},
        {"bell\a return\r", "bell? return?"},
        {"caf\xc3\xa9 \xff \xc0\xaf \xed\xa0\x80 \xe2\x82", "caf\xc3\xa9 ? ?? ??? ??"},
        {endless, "..."},
    };
    const char *path = scratch_path("names.dot");
    struct text dot = {0}, label = {0};
    memset(endless, '"', sizeof endless - 1);
    dot_begin(&dot, names[0].name);
    for (size_t i = 0; i < LENGTH(names); i++) {
        text_printf(&dot, "n%zu [", i);
        text_add(&label, names[i].name);
        dot_add_label(&dot, &label);
        text_add(&dot, "]\n");
    }
    assert_grt(dot_finish(&dot, path));
    char *svg = render_svg(path);
    assert_int_equal(count_occurrences(svg, "class=\"node\""), LENGTH(names));
    assert_int_equal(count_occurrences(svg, "class=\"edge\""), 0);
    for (size_t i = 0; i < LENGTH(names); i++)
        assert_contains(svg, names[i].shown);
    free(svg);
}

TEST(a_full_graph_refuses_more_nodes_and_edges) {
    grtGraph_t handle, child, embedded;
    grtGraphNode_t parent, inner, refused;
    struct graph *graph;
    assert_grt(grtGraphCreate(&handle, 0));
    assert_grt(grtGraphCreate(&child, 0));
    assert_grt(graph_from_handle(handle, &graph));
    graph_grow(graph, (struct graph_size){LIMIT_NODES - 2, LIMIT_EDGES});
    assert_grt(grtGraphAddChildGraphNode(&parent, handle, NULL, 0, child));
    assert_grt(grtGraphChildGraphNodeGetGraph(parent, &embedded));
    assert_grt_error(grtGraphAddEmptyNode(&refused, handle, &parent, 1), grtErrorInvalidValue,
                     "268435456 edges");
    assert_grt(grtGraphAddEmptyNode(&inner, embedded, NULL, 0));
    assert_grt_error(grtGraphAddEmptyNode(&refused, embedded, NULL, 0), grtErrorInvalidValue,
                     "16777216 nodes");
    assert_grt_error(grtGraphAddChildGraphNode(&refused, child, NULL, 0, handle), grtErrorInvalidValue,
                     "limited");
    assert_grt(grtGraphDestroyNode(parent));
    assert_grt(grtGraphAddEmptyNode(&parent, handle, NULL, 0));
    assert_grt(grtGraphAddEmptyNode(&inner, handle, NULL, 0));
    assert_grt(grtGraphDestroy(handle));
    assert_grt(grtGraphDestroy(child));
}

TEST_GROUP(inside, cmocka_unit_test(any_name_stays_text_in_a_picture),
           cmocka_unit_test(a_full_graph_refuses_more_nodes_and_edges));
