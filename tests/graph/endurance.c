/* Thousands of launches. These run first, before other tests leave the compiler busy on the heap. */
#include "fixture.h"

TEST(memory_stays_flat_over_thousands_of_updates) {
    enum { KERNELS = 32, ALLOWED_GROWTH = 1 << 20 };
    int *p = new_ints(KERNELS), rounds = device_is_simulated() ? 20 : 5000;
    grtGraphNode_t nodes[KERNELS];
    for (int k = 0; k < KERNELS; k++)
        nodes[k] = add_kernel(graph, NULL, CALL("store", p + k, 0));
    grtGraphExec_t exec = instantiate(graph);
    assert_grt(grtGraphUpload(exec, stream));
    skip_if_the_driver_leaks();
    size_t warm = 0;
    grtFunction_t store = kernel("store");
    for (int round = 1; round <= rounds; round++) {
        for (int k = 0; k < KERNELS; k++) {
            grtKernelNodeParams call = {
                {1, 1, 1}, NULL, store, {1, 1, 1}, (void *[]){POINTER(p + k), INT(round + k)}, 0};
            assert_grt(grtGraphExecKernelNodeSetParams(exec, nodes[k], &call));
        }
        run(exec);
        if (round % (rounds / 10) == 0) assert_holds(p + KERNELS - 1, round + KERNELS - 1);
        if (round == rounds / 5) warm = heap_bytes();
    }
    assert_in_range(heap_bytes(), 0, warm + ALLOWED_GROWTH);
}

TEST(launch_and_wait_in_a_tight_loop) {
    int *p = new_ints(1), count = repeats(50000);
    add_kernel(graph, NULL, CALL("add", p, 1));
    grtGraphExec_t exec = instantiate(graph);
    for (int i = 0; i < count; i++)
        run(exec);
    assert_holds(p, count);
}

TEST_GROUP(endurance, CASE(memory_stays_flat_over_thousands_of_updates),
           CASE(launch_and_wait_in_a_tight_loop));
