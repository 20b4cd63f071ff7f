#include "chain.h"

static const char source[] = "kernel void bump(global int *p, int amount) { p[get_global_id(0)] += amount; }";

static grtKernelNodeParams bump_params(void **arguments) {
    return (grtKernelNodeParams){.func = shared_kernel(source, "bump"),
                                 .gridDim = {CHAIN_WORDS / 16, 1, 1},
                                 .blockDim = {16, 1, 1},
                                 .kernelParams = arguments};
}

struct chain chain_build(void) {
    struct chain chain = {.words = device_zeroes(CHAIN_WORDS * sizeof(int))};
    grtKernelNodeParams params = bump_params((void *[]){&chain.words, &(int){1}});
    assert_grt(grtGraphCreate(&chain.graph, 0));
    for (size_t i = 0; i < CHAIN_NODES; i++)
        assert_grt(
            grtGraphAddKernelNode(&chain.last, chain.graph, (grtGraphNode_t[]){chain.last}, i > 0, &params));
    return chain;
}

void chain_instantiate(struct chain *chain) {
    assert_grt(grtGraphInstantiate(&chain->exec, chain->graph, NULL, NULL, 0));
    assert_grt(grtGraphUpload(chain->exec, NULL));
}

void chain_update(struct chain *chain, int amount) {
    grtKernelNodeParams params = bump_params((void *[]){&chain->words, &amount});
    assert_grt(grtGraphExecKernelNodeSetParams(chain->exec, chain->last, &params));
}

grtGraphExecInfo chain_info(const struct chain *chain) {
    return exec_info(chain->exec);
}

void chain_finish(struct chain *chain, int sum) {
    int expected[CHAIN_WORDS];
    for (size_t i = 0; i < CHAIN_WORDS; i++)
        expected[i] = sum;
    assert_device_equal(chain->words, expected, sizeof expected);
    assert_grt(grtGraphExecDestroy(chain->exec));
    assert_grt(grtGraphDestroy(chain->graph));
    assert_grt(grtFree(chain->words));
}
