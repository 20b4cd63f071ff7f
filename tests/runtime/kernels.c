#include "kernels.h"

static const char source[] =
    "kernel void append(global int *number, int digit) {\n"
    "    if (get_global_id(0) == 0) *number = *number * 10 + digit;\n"
    "}\n"
    "kernel void add(global int *data, int amount, int n) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) data[i] += amount;\n"
    "}\n"
    "kernel void nothing(void) {}\n"
    "kernel void spin(global uint *state, int rounds) {\n"
    "    uint x = *state;\n"
    "    for (int i = 0; i < rounds; i++) x = (x ^ x >> 7) * 1664525u + 1;\n"
    "    *state = x;\n"
    "}\n"
    "kernel void gather(global uchar *out, global const uchar *bytes, constant short *shorts,\n"
    "                   global const long *longs, int n) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) out[i] = bytes[i] + shorts[i] + longs[i];\n"
    "}\n"
    "kernel void is_null(global int *out, global const int *maybe) {\n"
    "    if (get_global_id(0) == 0) *out = maybe ? *maybe : -1;\n"
    "}\n"
    "typedef float real;\n"
    "typedef struct { char c; long l; short s[3]; } Mixed;\n"
    "struct Odd { uchar bytes[3]; };\n"
    "kernel void values(global long *out, char c, Mixed mixed, short s, struct Odd odd, real r, int3 three,\n"
    "                   ulong u, float4 four) {\n"
    "    if (get_global_id(0) != 0) return;\n"
    "    out[0] = c; out[1] = mixed.c; out[2] = mixed.l; out[3] = mixed.s[2]; out[4] = s;\n"
    "    out[5] = odd.bytes[2]; out[6] = r; out[7] = three.z; out[8] = u; out[9] = four.w;\n"
    "}\n"
    "kernel void mirror(global int *data, local int *first, local short *second) {\n"
    "    int i = get_local_id(0), last = get_local_size(0) - 1;\n"
    "    first[i] = data[get_global_id(0)];\n"
    "    second[i] = 1000 * i;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    data[get_global_id(0)] = first[last - i] + second[last - i];\n"
    "}\n"
    "#define PLACE(d) get_num_groups(d) * 1000 + get_local_size(d) * 100 + get_group_id(d) * 10 + \\\n"
    "                 get_local_id(d)\n"
    "kernel void ids(global int *out) {\n"
    "    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);\n"
    "    out += 3 * (row * get_global_size(0) + get_global_id(0));\n"
    "    out[0] = PLACE(0); out[1] = PLACE(1); out[2] = PLACE(2);\n"
    "}\n"
    "kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(global int *out) {\n"
    "    out[get_global_id(0)] = 4;\n"
    "}\n"
    "kernel void follow(global int *out, global const ulong *table) {\n"
    "    if (get_global_id(0) == 0) *out = *(global int *)table[0];\n"
    "}\n"
    "kernel void sample(read_only image2d_t image, global int *out) { *out = get_image_width(image); }\n";

grtFunction_t kernel(const char *name) {
    return shared_kernel(source, name);
}

grtKernelNodeParams linear_launch(grtFunction_t function, int count, void **arguments) {
    return (grtKernelNodeParams){.func = function,
                                 .gridDim = {(uint32_t)(count + BLOCK - 1) / BLOCK, 1, 1},
                                 .blockDim = {BLOCK, 1, 1},
                                 .kernelParams = arguments};
}

grtError_t launch(const grtKernelNodeParams *params, grtStream_t stream) {
    grtDim3 grid = params->gridDim, block = params->blockDim;
    return grtModuleLaunchKernel(params->func, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                 params->sharedMemBytes, stream, params->kernelParams, params->extra);
}

void append_digit(int *number, int digit, grtStream_t stream) {
    assert_grt(grtLaunchKernel(kernel("append"), DIM(1, 1, 1), DIM(BLOCK, 1, 1), ARGUMENTS(&number, &digit),
                               0, stream));
}

void negate(void *number) {
    *(int *)number = -*(int *)number;
}

void do_nothing(void *unused) {
    (void)unused;
}

grtStream_t new_stream(unsigned flags) {
    grtStream_t stream = NULL;
    assert_grt(grtStreamCreateWithFlags(&stream, flags));
    return stream;
}

grtGraph_t independent_adds(grtFunction_t add, int *data, int count) {
    grtGraph_t graph = NULL;
    grtGraphNode_t node;
    assert_grt(grtGraphCreate(&graph, 0));
    for (int i = 0; i < count; i++) {
        int *element = data + i, amount = i + 1, one = 1;
        grtKernelNodeParams params = linear_launch(add, 1, ARGUMENTS(&element, &amount, &one));
        assert_grt(grtGraphAddKernelNode(&node, graph, NULL, 0, &params));
    }
    return graph;
}

grtGraphExec_t make_exec(grtGraph_t graph) {
    grtGraphExec_t exec = NULL;
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    assert_grt(grtGraphUpload(exec, NULL));
    assert_grt(grtGraphDestroy(graph));
    return exec;
}

void run_exec(grtGraphExec_t exec) {
    assert_grt(grtGraphLaunch(exec, NULL));
    assert_grt(grtStreamSynchronize(NULL));
}
