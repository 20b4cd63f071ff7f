#include "support/support.h"

size_t count_nodes(grtGraph_t in) {
    size_t count;
    assert_grt(grtGraphGetNodes(in, NULL, &count));
    return count;
}

size_t count_edges(grtGraph_t in) {
    size_t count;
    assert_grt(grtGraphGetEdges(in, NULL, NULL, &count));
    return count;
}

grtGraphExecInfo exec_info(grtGraphExec_t exec) {
    grtGraphExecInfo info = {0};
    assert_grt(grtGraphExecGetInfo(exec, &info));
    return info;
}

void replay_graph(grtGraph_t graph, int times) {
    grtGraphExec_t exec;
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    for (int i = 0; i < times; i++)
        assert_grt(grtGraphLaunch(exec, NULL));
    assert_grt(grtStreamSynchronize(NULL));
    assert_grt(grtGraphExecDestroy(exec));
}
