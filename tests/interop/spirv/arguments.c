#include "modules.h"

#include <stdalign.h>

/* Runs the kernel as a node, with its arguments given one by one and then in one buffer. The second way
 * needs every size and alignment to be right, and the last size exactly. */
static void check_both_ways(const char *name, void **each, void *buffer, size_t bytes, const void *expected,
                            size_t expected_bytes) {
    void *extra[] = {GRT_LAUNCH_PARAM_BUFFER_POINTER, buffer, GRT_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     GRT_LAUNCH_PARAM_END};
    grtKernelNodeParams params = {.func = spirv_kernel(name), .gridDim = {1, 1, 1}, .blockDim = {1, 1, 1}};
    void *out = *(void **)each[0] = device_zeroes(expected_bytes);
    for (int in_buffer = 0; in_buffer < 2; in_buffer++) {
        grtGraph_t graph;
        params.kernelParams = in_buffer ? NULL : each;
        params.extra = in_buffer ? extra : NULL;
        assert_grt(grtMemset(out, 0, expected_bytes));
        assert_grt(grtGraphCreate(&graph, 0));
        assert_grt(grtGraphAddKernelNode(&(grtGraphNode_t){0}, graph, NULL, 0, &params));
        replay_graph(graph, 1);
        assert_device_equal(out, expected, expected_bytes);
        assert_grt(grtGraphDestroy(graph));
    }
    bytes--;
    assert_grt_error(grtModuleLaunchKernel(params.func, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra),
                     grtErrorInvalidValue, "ends before");
    assert_grt(grtFree(out));
}

TEST(scalars_and_vectors) {
    struct numbers {
        double *out;
        char c;
        double d;
        short s;
        alignas(16) float v[4];
        alignas(2) unsigned char u[2];
        int64_t l;
    } a = {NULL, 3, 0.1, -300, {1, 2, 3}, {7, 200}, INT64_C(1) << 40};
    const double expected[] = {3, 0.1, -300, 1, 3, 200, 0x1p40};
    check_both_ways("numbers", (void *[]){&a.out, &a.c, &a.d, &a.s, a.v, a.u, &a.l}, &a,
                    offsetof(struct numbers, l) + sizeof a.l, expected, sizeof expected);
}

TEST(structs_by_value) {
    struct structs {
        int64_t *out;
        char first;
        struct __attribute__((packed)) {
            char tag;
            int count;
            short last;
        } tight;
        struct {
            char tag;
            alignas(16) float position[4];
            short steps[3];
        } particle;
        struct {
            struct {
                char a;
                int64_t b;
            } pairs[2];
            char last;
        } nested;
        struct {
            alignas(32) int only;
        } wide;
        union {
            char bytes[5];
            int number;
        } either;
        char last;
    } a = {
        NULL, 1, {0, 70000, -2}, {0, {0, 0, 4}, {0, 0, 5}}, {{{0, 0}, {0, -6}}, 7}, {8}, {{0, 0, 0, 0, 99}},
        9};
    const int64_t expected[] = {1, 70000, -2, 4, 5, -6, 7, 8, 99, 9};
    check_both_ways(
        "structs",
        (void *[]){&a.out, &a.first, &a.tight, &a.particle, &a.nested, &a.wide, &a.either, &a.last}, &a,
        offsetof(struct structs, last) + 1, expected, sizeof expected);
}

TEST(an_image_is_refused_at_launch) {
    void *nothing = NULL;
    assert_grt_error(grtModuleLaunchKernel(spirv_kernel("sample"), 1, 1, 1, 1, 1, 1, 0, NULL,
                                           (void *[]){&nothing, &nothing, &nothing}, NULL),
                     grtErrorNotSupported, "parameter 0 of kernel sample is an image");
}

TEST_GROUP(arguments, cmocka_unit_test(scalars_and_vectors), cmocka_unit_test(structs_by_value),
           cmocka_unit_test(an_image_is_refused_at_launch));
