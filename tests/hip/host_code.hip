// Launches, kernels' addresses in graphs, and symbols.
#include <dlfcn.h>

#include "fixture.h"

__constant__ float weights[3] = {0.25F, 0.5F, 0.25F};
__device__ int counter = 5;
static __device__ float *stored_pointer;
__device__ struct Mixed {
    char letter;
    double real;
    int zeroes[100];
    const float *middle;
} mixed = {'x', 2.5, {0, 7}, &weights[1]};

namespace {

struct Field {
    float *cells;
    int count;
};

__global__ void smooth(Field to, Field from) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < to.count - 1)
        to.cells[i] =
            weights[0] * from.cells[i - 1] + weights[1] * from.cells[i] + weights[2] * from.cells[i + 1];
}

// All of its parameters are hidden ones.
__global__ void count_up() {
    extern __shared__ int unused[];
    if (counter < 0) counter = unused[counter & 1];
    counter++;
}

int counter_now() {
    int value;
    assert_grt(hipGetLastError());
    assert_grt(hipMemcpyFromSymbol(&value, HIP_SYMBOL(counter), sizeof value));
    return value;
}

TEST(every_form_of_launch_works) {
    Buffer<float> y(10), x(counting<float>(10));
    float *to = y, *from = x, factor = 4;
    int count = 10;
    auto nested = [&] {
        scale_and_add<float><<<1, 16>>>(y, x, 1, count);
        return 2.0F;
    };
    scale_and_add<float><<<3, 4>>>(y, x, nested(), count);
    hipLaunchKernelGGL(HIP_KERNEL_NAME(scale_and_add<float>), dim3(1), dim3(16), 0, nullptr, y, x, 8, count);
    void *arguments[] = {&to, &from, &factor, &count};
    assert_grt(hipLaunchKernel(scale_and_add<float>, dim3(1), dim3(16), arguments));
    assert_float_equal(y.read()[9], 9 * 15, 0);

    int before = counter_now();
    hipLaunchKernelGGL(count_up, 1, 1, 0, 0);
    assert_int_equal(counter_now(), before + 1);

    scale_and_add<float><<<0, 16>>>(y, x, 1, count);
    assert_string_equal(hipGetErrorName(hipGetLastError()), "hipErrorInvalidConfiguration");
    assert_grt_error(hipLaunchKernel((void *)counter_now, 1, 1, arguments), hipErrorInvalidDeviceFunction,
                     "graphrt-hipcc");
    assert_grt_error(hipLaunchKernel((void *)smooth, 1, 1, nullptr), hipErrorInvalidValue, "2 parameters");
    void *missing[] = {nullptr, nullptr};
    assert_grt_error(hipLaunchKernel((void *)smooth, 1, 1, missing), hipErrorInvalidValue, "kernelParams[0]");
}

TEST(graph_calls_take_and_return_a_kernels_address) {
    Buffer<float> a(counting<float>(8)), b(8), c(8);
    Field fields[] = {{b, 8}, {a, 8}};
    size_t bytes = sizeof fields;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, fields, HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     HIP_LAUNCH_PARAM_END};
    hipKernelNodeParams params = {}, read;
    params.func = (void *)smooth;
    params.blockDim = 8;
    params.extra = extra;
    hipGraph_t graph;
    hipGraphNode_t node;
    assert_grt(hipGraphCreate(&graph, 0));
    assert_grt(hipGraphAddKernelNode(&node, graph, nullptr, 0, &params));
    replay_graph(graph, 1);
    assert_float_equal(b.read()[3], 3, 0);

    assert_grt(hipGraphKernelNodeGetParams(node, &read));
    assert_ptr_equal(read.func, (void *)smooth);
    assert_ptr_equal(((Field *)read.kernelParams[1])->cells, (float *)a);
    *(Field *)read.kernelParams[0] = {c, 4};
    assert_grt(hipGraphKernelNodeSetParams(node, &read));
    hipGraphExec_t exec;
    assert_grt(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    assert_grt(hipGraphLaunch(exec, nullptr));
    assert_true(c.read() == (std::vector<float>{0, 1, 2, 0, 0, 0, 0, 0}));

    int before = counter_now();
    params.func = (void *)count_up;
    params.blockDim = 1;
    params.extra = nullptr;
    assert_grt(hipGraphExecKernelNodeSetParams(exec, node, &params));
    assert_grt(hipGraphLaunch(exec, nullptr));
    assert_int_equal(counter_now(), before + 1);
    assert_grt(hipGraphExecDestroy(exec));
    assert_grt(hipGraphDestroy(graph));
}

TEST(kernels_with_structs_and_symbols_fuse) {
    const int count = 200, steps = 10;
    std::vector<float> start(count);
    start[count / 2] = 1e6F;
    Buffer<float> a(start), b(start), plain_a(start), plain_b(start);
    hipStream_t stream;
    assert_grt(hipStreamCreate(&stream));
    auto enqueue = [&](float *first, float *second) {
        for (int step = 0; step < steps; step++) {
            smooth<<<4, 64, 0, stream>>>({second, count}, {first, count});
            scale_and_add<float><<<4, 64, 0, stream>>>(first, second, 0.1F, count);
        }
    };
    hipGraph_t graph;
    hipGraphExec_t exec;
    assert_grt(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    enqueue(a, b);
    assert_grt(hipStreamEndCapture(stream, &graph));
    assert_grt(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    assert_grt(hipGraphUpload(exec, stream));
    hipGraphExecInfo info;
    assert_grt(hipGraphExecGetInfo(exec, &info));
    assert_int_equal(info.nodes, 2 * steps);
    assert_int_equal(info.dispatches, 1);

    // A new value of a symbol reaches the fused kernel.
    for (float middle : {0.3F, 0.4F, 0.5F}) {
        assert_grt(hipMemcpyToSymbolAsync(weights, &middle, sizeof middle, sizeof middle,
                                          hipMemcpyHostToDevice, stream));
        assert_grt(hipGraphLaunch(exec, stream));
        enqueue(plain_a, plain_b);
        assert_true(a.read() == plain_a.read());
    }
    assert_true(a.read()[count / 2 + 20] > 0);
    assert_grt(hipGraphExecDestroy(exec));
    assert_grt(hipGraphDestroy(graph));
    assert_grt(hipStreamDestroy(stream));
}

__global__ void blur(float *out, const float *in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = 0.3F * in[max(i - 1, 0)] + 0.7F * in[min(i + 1, count - 1)];
}

/* Fifteen of `step`, as a graph, get this plan and give the bytes of their launches. */
template <class Step> void assert_planned(const char *words, int count, Step step) {
    std::vector<float> start(count);
    for (int i = 0; i < count; i++)
        start[i] = float(i % 97) / 7;
    Buffer<float> a(start), b(start), plain_a(start), plain_b(start);
    hipGraph_t graph;
    hipGraphExec_t exec;
    const char *plan;
    for (int i = 0; i < 15; i++)
        step(i % 2 ? plain_a : plain_b, i % 2 ? plain_b : plain_a);
    assert_grt(hipStreamBeginCapture(hipStreamPerThread, hipStreamCaptureModeGlobal));
    for (int i = 0; i < 15; i++)
        step(i % 2 ? a : b, i % 2 ? b : a);
    assert_grt(hipStreamEndCapture(hipStreamPerThread, &graph));
    assert_grt(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    assert_grt(hipGraphUpload(exec, hipStreamPerThread));
    assert_grt(grtGraphExecExplain(exec, &plan));
    assert_contains(plan, words);
    assert_grt(hipGraphLaunch(exec, hipStreamPerThread));
    assert_grt(hipDeviceSynchronize());
    assert_true(a.read() == plain_a.read() && b.read() == plain_b.read());
    assert_grt(hipGraphExecDestroy(exec));
    assert_grt(hipGraphDestroy(graph));
}

TEST(chains_get_registers_and_stencils_tiles) {
    const int cells = 1500, elements = device_is_simulated() ? 20000 : 1 << 18;
    set_environment("GRAPHRT_PLAN", "tiled");
    assert_planned("Tiled", cells, [=](float *out, const float *in) {
        blur<<<cells / 64 + 1, 64, 0, hipStreamPerThread>>>(out, in, cells);
    });
    assert_planned("with values in registers", elements, [=](float *y, const float *x) {
        scale_and_add<float><<<elements / 64 + 1, 64, 0, hipStreamPerThread>>>(y, x, 0.1F, elements);
    });
    restore_environment(nullptr);
}

TEST(symbols_have_their_first_values_and_can_be_copied) {
    Mixed read;
    void *address, *back;
    size_t bytes;
    assert_grt(hipMemcpyFromSymbol(&read, mixed, sizeof read));
    assert_grt(hipGetSymbolAddress(&address, weights));
    assert_true(read.letter == 'x' && read.real == 2.5 && read.zeroes[1] == 7 && read.zeroes[99] == 0);
    assert_ptr_equal(read.middle, (float *)address + 1);
    assert_grt(hipGetSymbolSize(&bytes, &mixed));
    assert_int_equal(bytes, sizeof(Mixed));

    // The variable is meant, not where it points.
    assert_grt(hipMemcpyToSymbol(stored_pointer, &address, sizeof address));
    assert_grt(
        hipMemcpyFromSymbolAsync(&back, (const void *)&stored_pointer, sizeof back, 0, hipMemcpyDefault));
    assert_grt(hipDeviceSynchronize());
    assert_ptr_equal(back, address);

    assert_grt_error(hipFree(address), hipErrorInvalidValue, NULL);
    assert_grt_error(hipMemcpyToSymbol(read, &read, 1), hipErrorInvalidSymbol, "__device__");
    assert_grt_error(hipMemcpyToSymbol(nullptr, &read, 1), hipErrorInvalidSymbol, NULL);
    assert_grt_error(hipGetSymbolSize(&bytes, (const void *)smooth), hipErrorInvalidSymbol, NULL);
    assert_grt_error(hipMemcpyToSymbol(counter, &read, 4, 1), hipErrorInvalidValue, "end of the symbol");
    assert_grt_error(hipMemcpyToSymbol(counter, &read, 4, 0, hipMemcpyDeviceToHost),
                     hipErrorInvalidMemcpyDirection, NULL);
    assert_grt_error(hipMemcpyToSymbol(counter, weights, 4), hipErrorInvalidValue, "a symbol too");
}

TEST(symbol_nodes_are_copy_nodes) {
    int in[] = {30, 40, 50}, out[3] = {};
    Buffer<int> on_device(1);
    hipGraph_t graph;
    hipGraphNode_t to, from;
    hipGraphNodeType type;
    assert_grt(hipGraphCreate(&graph, 0));
    assert_grt(
        hipGraphAddMemcpyNodeToSymbol(&to, graph, nullptr, 0, &counter, in, 4, 0, hipMemcpyHostToDevice));
    assert_grt(
        hipGraphAddMemcpyNodeFromSymbol(&from, graph, &to, 1, out, &counter, 4, 0, hipMemcpyDeviceToHost));
    assert_grt(hipGraphNodeGetType(from, &type));
    assert_int_equal(type, hipGraphNodeTypeMemcpy);
    replay_graph(graph, 1);

    const size_t offset = offsetof(Mixed, zeroes[5]);
    assert_grt(hipGraphMemcpyNodeSetParamsToSymbol(to, &mixed, in + 1, 4, offset, hipMemcpyHostToDevice));
    assert_grt(hipGraphMemcpyNodeSetParamsFromSymbol(from, out + 1, &mixed, 4, offset, hipMemcpyDefault));
    hipGraphExec_t exec;
    assert_grt(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    assert_grt(hipGraphLaunch(exec, nullptr));
    assert_grt(hipGraphExecMemcpyNodeSetParamsToSymbol(exec, to, &counter, in + 2, 4, 0, hipMemcpyDefault));
    assert_grt(
        hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, from, out + 2, &counter, 4, 0, hipMemcpyDefault));
    assert_grt(hipGraphLaunch(exec, nullptr));
    assert_grt(hipDeviceSynchronize());
    assert_memory_equal(in, out, sizeof in);

    assert_grt_error(hipGraphMemcpyNodeSetParamsToSymbol(to, &counter, in, 0, 0, hipMemcpyDefault),
                     hipErrorInvalidValue, "empty");
    assert_grt_error(
        hipGraphExecMemcpyNodeSetParamsToSymbol(exec, to, &counter, on_device, 4, 0, hipMemcpyHostToDevice),
        hipErrorInvalidValue, "device memory");
    // HIP's header refuses another kind, where the library asks only for the same direction.
    assert_grt_error(hipGraphExecMemcpyNodeSetParams1D(exec, from, out, on_device, 4, hipMemcpyDeviceToHost),
                     hipErrorInvalidValue, "kind");
    assert_grt(hipGraphExecMemcpyNodeSetParams1D(exec, from, out, on_device, 4, hipMemcpyDefault));
    assert_grt(grtGraphExecMemcpyNodeSetParams1D(exec, from, out, on_device, 4, hipMemcpyDeviceToHost));
    assert_grt(hipGraphExecDestroy(exec));
    assert_grt(hipGraphDestroy(graph));
}

TEST(the_host_agrees_with_device_code) {
    hipDeviceProp_t properties;
    assert_grt(hipGetDeviceProperties(&properties, 0));
    assert_int_equal(properties.warpSize, warpSize);
    assert_int_equal(properties.maxThreadsPerBlock, attribute(hipDeviceAttributeMaxThreadsPerBlock));
    hipChannelFormatDesc format = hipCreateChannelDesc<ushort2>();
    assert_true(format.y == 16 && format.z == 0 && format.f == hipChannelFormatKindUnsigned);
    assert_int_equal(hipCreateChannelDesc<float>().f, hipChannelFormatKindFloat);
    static_assert(sizeof(float3) == 12 && alignof(float4) == 16 && alignof(short2) == 4);
}

TEST(a_library_with_kernels_can_be_unloaded_and_loaded_again) {
#ifdef STATIC_LIBRARY
    skip_because("the plug-in has a libgraphrt of its own");
#endif
    if (dlsym(RTLD_DEFAULT, "__tsan_init")) skip_because("TSan's atexit does not run at dlclose");
    Buffer<int> out(1);
    int *pointer = out;
    void *arguments[] = {&pointer};
    for (int round = 0; round < 2; round++) {
        void *library = dlopen(path_beside_program("libhip_plugin.so"), RTLD_NOW);
        assert_non_null(library);
        const void *kernel = ((const void *(*)())dlsym(library, "plugin_kernel"))();
        assert_grt(hipLaunchKernel(kernel, 1, 1, arguments));
        assert_int_equal(dlclose(library), 0);
        assert_int_equal(download_int(out), 11);
        assert_grt_error(hipLaunchKernel(kernel, 1, 1, arguments), hipErrorInvalidDeviceFunction, NULL);
    }
}

TEST(a_reset_gives_symbols_their_first_values) {
    count_up<<<1, 1>>>();
    assert_grt(hipDeviceReset());
    count_up<<<1, 1>>>();
    assert_int_equal(counter_now(), 6);
}

TEST(an_image_of_another_version_is_named_when_it_is_used) {
    const uint64_t image[5] = {};
    void *registration = grtHipRegisterImage(image);
    grtHipRegisterSymbol(registration, image, "kernel");
    assert_grt_error(hipLaunchKernel(image, 1, 1, nullptr), hipErrorInvalidDeviceFunction, "another version");
    grtHipUnregisterImage(registration);
}

} // namespace

TEST_GROUP(host_code, HIP_TEST(every_form_of_launch_works),
           HIP_TEST(graph_calls_take_and_return_a_kernels_address),
           HIP_TEST(symbols_have_their_first_values_and_can_be_copied), HIP_TEST(symbol_nodes_are_copy_nodes),
           HIP_TEST(the_host_agrees_with_device_code),
           HIP_TEST(a_library_with_kernels_can_be_unloaded_and_loaded_again),
           HIP_TEST(a_reset_gives_symbols_their_first_values),
           HIP_TEST(an_image_of_another_version_is_named_when_it_is_used),
           HIP_TEST(kernels_with_structs_and_symbols_fuse),
           HIP_TEST(chains_get_registers_and_stencils_tiles));
