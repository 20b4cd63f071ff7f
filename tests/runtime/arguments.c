/* Kernel arguments and grids. Each case runs on a stream and from a graph. */
#include "kernels.h"

#include <string.h>

enum route { ON_STREAM, IN_GRAPH, ROUTES };

static void run(enum route route, const grtKernelNodeParams *params) {
    if (route == ON_STREAM) {
        assert_grt(launch(params, NULL));
        return;
    }
    grtGraph_t graph;
    grtGraphNode_t node;
    assert_grt(grtGraphCreate(&graph, 0));
    assert_grt(grtGraphAddKernelNode(&node, graph, NULL, 0, params));
    grtGraphExec_t exec = make_exec(graph);
    run_exec(exec);
    assert_grt(grtGraphExecDestroy(exec));
}

static void assert_refused(const grtKernelNodeParams *params, grtError_t code, const char *word) {
    grtGraph_t graph;
    grtGraphNode_t node;
    assert_grt_error(launch(params, NULL), code, word);
    assert_grt(grtGraphCreate(&graph, 0));
    assert_grt_error(grtGraphAddKernelNode(&node, graph, NULL, 0, params), code, word);
    assert_grt(grtGraphDestroy(graph));
}

TEST(pointers_work_at_any_offset) {
    enum { N = 20, SIZE = 300 };
    struct {
        int64_t longs[SIZE];
        int16_t shorts[SIZE];
        uint8_t bytes[SIZE];
    } host, *device;
    for (int i = 0; i < SIZE; i++) {
        host.longs[i] = 5 * i;
        host.shorts[i] = (int16_t)(3 * i);
        host.bytes[i] = (uint8_t)i;
    }
    device = device_copy_of(&host, sizeof host);
    const int offsets[] = {0, 1, 3, 64, 128, 257, SIZE - N};
    for (size_t variant = 0; variant < ROUTES * LENGTH(offsets); variant++) {
        int at = offsets[variant / ROUTES], n = N;
        uint8_t expected[SIZE] = {0}, *out = device_zeroes(SIZE);
        for (int i = at; i < at + N; i++)
            expected[i] = (uint8_t)(9 * i);
        void *pointers[] = {out + at, device->bytes + at, device->shorts + at, device->longs + at};
        grtKernelNodeParams params = linear_launch(
            kernel("gather"), N, ARGUMENTS(&pointers[0], &pointers[1], &pointers[2], &pointers[3], &n));
        run(variant % ROUTES, &params);
        assert_device_equal(out, expected, SIZE);
        assert_grt(grtFree(out));
    }
    assert_grt(grtFree(device));
}

TEST(a_pointer_may_be_null_or_the_end_of_its_allocation) {
    for (enum route route = 0; route < ROUTES; route++) {
        int *data = device_zeroes(256), *out = data + 1, *none = NULL, *end = data + 64, zero = 0;
        grtKernelNodeParams params = linear_launch(kernel("is_null"), 1, ARGUMENTS(&out, &none));
        run(route, &params);
        params = linear_launch(kernel("add"), 1, ARGUMENTS(&end, &zero, &zero));
        run(route, &params);
        assert_int_equal(download_int(out), -1);
        assert_grt(grtFree(data));
    }
}

/* The parameters of `values`, laid out as the `extra` list wants them. */
struct values {
    int64_t *out;
    signed char c;
    struct {
        signed char c;
        int64_t l;
        int16_t s[3];
    } mixed;
    int16_t s;
    uint8_t odd[3];
    float r;
    _Alignas(16) int32_t three[4];
    uint64_t u;
    _Alignas(16) float four[4];
};

TEST(values_of_every_size_arrive_one_by_one_or_in_a_buffer) {
    const int64_t expected[] = {-1, 2, -3000000000000, 4, -5, 6, 7, 8, 9000000000000, 10};
    for (unsigned variant = 0; variant < 2 * ROUTES; variant++) {
        struct values v = {device_zeroes(sizeof expected),
                           -1,
                           {2, -3000000000000, {0, 0, 4}},
                           -5,
                           {0, 0, 6},
                           7,
                           {0, 0, 8},
                           9000000000000,
                           {0, 0, 0, 10}};
        size_t size = sizeof v;
        void *extra[] = {GRT_LAUNCH_PARAM_BUFFER_POINTER, &v, GRT_LAUNCH_PARAM_BUFFER_SIZE, &size,
                         GRT_LAUNCH_PARAM_END};
        void *each[] = {&v.out, &v.c, &v.mixed, &v.s, v.odd, &v.r, v.three, &v.u, v.four};
        grtKernelNodeParams params = linear_launch(kernel("values"), 1, variant < ROUTES ? each : NULL);
        if (variant >= ROUTES) params.extra = extra;
        run(variant % ROUTES, &params);
        assert_device_equal(v.out, expected, sizeof expected);

        params.extra = extra;
        params.kernelParams = each;
        assert_refused(&params, grtErrorInvalidValue, "extra");
        params.kernelParams = NULL;
        size = sizeof v - 1;
        assert_refused(&params, grtErrorInvalidValue, NULL);
        extra[2] = GRT_LAUNCH_PARAM_END;
        assert_refused(&params, grtErrorInvalidValue, NULL);
        assert_grt(grtFree(v.out));
    }
}

TEST(arguments_are_copied_at_the_launch) {
    grtStream_t stream = new_stream(grtStreamNonBlocking);
    int *number = device_zeroes(sizeof *number);
    struct gate *gate = gate_close(stream);
    for (int digit = 1; digit <= 6; digit++)
        append_digit(number, digit, stream);
    gate_open(gate);
    assert_grt(grtStreamSynchronize(stream));
    assert_int_equal(download_int(number), 123456);
    assert_grt(grtFree(number));
    assert_grt(grtStreamDestroy(stream));
}

TEST(local_parameters_take_a_size_or_the_shared_bytes) {
    enum { N = 3 * BLOCK };
    int input[N], expected[N];
    for (int i = 0; i < N; i++) {
        int mirrored = BLOCK - 1 - i % BLOCK;
        input[i] = i;
        expected[i] = i / BLOCK * BLOCK + mirrored + 1000 * mirrored;
    }
    for (enum route route = 0; route < ROUTES; route++) {
        int *data = device_copy_of(input, sizeof input);
        size_t second_bytes = BLOCK * sizeof(short);
        grtKernelNodeParams params =
            linear_launch(kernel("mirror"), N, ARGUMENTS(&data, NULL, &second_bytes));
        params.sharedMemBytes = BLOCK * sizeof(int);
        run(route, &params);
        assert_device_equal(data, expected, sizeof expected);

        const size_t too_large[] = {(size_t)1 << 30, SIZE_MAX - 8};
        for (size_t i = 0; i < LENGTH(too_large); i++) {
            second_bytes = too_large[i];
            assert_int_not_equal(launch(&params, NULL), grtSuccess);
            assert_contains(grtGetLastErrorDetail(), "local");
        }
        assert_grt(grtFree(data));
    }
}

TEST(a_three_dimensional_grid_gives_each_item_its_ids) {
    const int grid[3] = {3, 2, 4}, block[3] = {4, 3, 2};
    int expected[8][6][12][3];
    for (int i = 0; i < 8 * 6 * 12; i++) {
        const int id[3] = {i % 12, i / 12 % 6, i / 72};
        for (int d = 0; d < 3; d++)
            expected[id[2]][id[1]][id[0]][d] =
                grid[d] * 1000 + block[d] * 100 + id[d] / block[d] * 10 + id[d] % block[d];
    }
    for (enum route route = 0; route < ROUTES; route++) {
        int *out = device_zeroes(sizeof expected);
        run(route, &(grtKernelNodeParams){.func = kernel("ids"),
                                          .gridDim = {3, 2, 4},
                                          .blockDim = {4, 3, 2},
                                          .kernelParams = ARGUMENTS(&out)});
        assert_device_equal(out, expected, sizeof expected);
        assert_grt(grtFree(out));
    }
}

TEST(a_kernel_without_parameters_needs_no_arguments) {
    grtKernelNodeParams params = linear_launch(kernel("nothing"), 1, NULL);
    for (enum route route = 0; route < ROUTES; route++)
        run(route, &params);
    assert_grt(grtDeviceSynchronize());
}

TEST(a_bad_grid_is_refused) {
    grtDeviceProp_t properties;
    assert_grt(grtGetDeviceProperties(&properties, 0));
    const uint32_t most = (uint32_t)properties.maxThreadsPerBlock;
    const grtDim3 one = {1, 1, 1}, huge = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    const grtDim3 cases[][2] = {{{0, 1, 1}, one},        {{1, 1, 0}, one},    {one, {1, 0, 1}}, {huge, one},
                                {one, {most + 1, 1, 1}}, {one, {most, 2, 1}}, {one, huge}};
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_refused(&(grtKernelNodeParams){.func = kernel("nothing"),
                                              .gridDim = cases[i][0],
                                              .blockDim = cases[i][1]},
                       grtErrorInvalidConfiguration, NULL);
}

TEST(a_required_block_size_is_enforced) {
    int *out = device_zeroes(4 * sizeof *out);
    grtKernelNodeParams params = linear_launch(kernel("fixed"), 1, ARGUMENTS(&out));
    assert_refused(&params, grtErrorInvalidConfiguration, "fixed");
    params.blockDim.x = 4;
    run(IN_GRAPH, &params);
    assert_int_equal(download_int(out + 3), 4);
    assert_grt(grtFree(out));
}

TEST(bad_arguments_are_refused) {
    int *freed = device_zeroes(sizeof *freed), *live = device_zeroes(sizeof *live), digit = 1, *host = &digit;
    assert_grt(grtFree(freed));
    void **cases[] = {NULL, ARGUMENTS(NULL, &digit), ARGUMENTS(&live, NULL), ARGUMENTS(&host, &digit),
                      ARGUMENTS(&freed, &digit)};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        grtKernelNodeParams params = linear_launch(kernel("append"), 1, cases[i]);
        assert_refused(&params, grtErrorInvalidValue, "append");
    }
    grtKernelNodeParams params = linear_launch(kernel("sample"), 1, ARGUMENTS(&live, &live));
    assert_refused(&params, grtErrorNotSupported, "image");
    assert_int_equal(download_int(live), 0);
    assert_grt(grtFree(live));
}

TEST_GROUP(arguments, cmocka_unit_test(pointers_work_at_any_offset),
           cmocka_unit_test(a_pointer_may_be_null_or_the_end_of_its_allocation),
           cmocka_unit_test(values_of_every_size_arrive_one_by_one_or_in_a_buffer),
           cmocka_unit_test(arguments_are_copied_at_the_launch),
           cmocka_unit_test(local_parameters_take_a_size_or_the_shared_bytes),
           cmocka_unit_test(a_three_dimensional_grid_gives_each_item_its_ids),
           cmocka_unit_test(a_kernel_without_parameters_needs_no_arguments),
           cmocka_unit_test(a_bad_grid_is_refused), cmocka_unit_test(a_required_block_size_is_enforced),
           cmocka_unit_test(bad_arguments_are_refused));
