/* Sums in which a compiler has a choice of what to contract. Fused or declined, they keep their bytes. */
#include "support/support.h"

#include <graphrt/graphrt.h>

#include <stdio.h>
#include <string.h>

/* Each case is built with its factors A and B as scalar arguments, as members, and as copies of members. */
static const char source[] =
    "typedef struct { float a, b; } Pair;\n"
    "#define CASES(form, prepare, A, B) \\\n"
    "  kernel void form##0(PARAMETERS) { prepare; if (get_global_id(0) == 0) for (int i = 0; i < n; i++) \\\n"
    "    { float v = x[i], r = A * B; r += v; out[i] = r; } } \\\n"
    "  kernel void form##1(PARAMETERS) { prepare; int i = get_global_id(0); if (i >= n) return; float v = 0; "
    "\\\n"
    "    for (int k = 0; k < 70; k++) v += x[(i + k) % n] * 0.3f; \\\n"
    "    v /= 16; float r = A * B; r += v; out[i] = r; } \\\n"
    "  kernel void form##2(PARAMETERS) { prepare; int i = get_global_id(0); if (i >= n) return; \\\n"
    "    float late = x[n - 1 - i], v = x[i]; out[i] = A * v + B * late; } \\\n"
    "  kernel void form##3(PARAMETERS) { prepare; int i = get_global_id(0); if (i < n) out[i] = x[i] + A * "
    "B; } \\\n"
    "  kernel void form##4(PARAMETERS) { prepare; int i = get_global_id(0); \\\n"
    "    if (i < n) { float v = x[i] * 0.3f, r = A * B; out[i] = r + v; } } \\\n"
    "  kernel void form##5(PARAMETERS) { prepare; \\\n"
    "    for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = x[i] + A * B; } \\\n"
    "  kernel void form##6(PARAMETERS) { prepare; float r = A * B; \\\n"
    "    if (get_global_id(0) == 0) for (int i = 0; i < n; i++) out[i] = x[i] + r; } \\\n"
    "  kernel void form##7(PARAMETERS) { prepare; if (get_global_id(0) == 0) for (int i = 0; i < n; i++) \\\n"
    "    { float r = x[i] * A, v = x[n - 1 - i] * B; out[i] = r + v; } } \\\n"
    "  kernel void form##8(PARAMETERS) { prepare; float g = x[3]; if (get_global_id(0) == 0) \\\n"
    "    for (int i = 0; i < n; i++) { float v = x[i], r = g * A; r += v; out[i] = r; } } \\\n"
    "  kernel void form##9(PARAMETERS) { prepare; int i = get_global_id(0); \\\n"
    "    if (i < n) { float v = x[i] * 0.3f; out[i] = v + A * B; } }\n"
    "#define PARAMETERS global float *out, global const float *x, int n, float a, float b, Pair p\n"
    "CASES(scalars, , a, b)\n"
    "CASES(members, , p.a, p.b)\n"
    "CASES(copies, float c = p.a; float d = p.b, c, d)\n";

static const char *const forms[] = {"scalars", "members", "copies"};
enum { CASES = 10, KERNELS = LENGTH(forms) * CASES, COUNT = 256, BLOCK = 64 };

static void name_kernel(char name[32], size_t kernel) {
    snprintf(name, 32, "%s%zu", forms[kernel / CASES], kernel % CASES);
}

static void launch_all(float *outs, const float *x, grtStream_t stream) {
    float factors[] = {1.02472675F, -1.17489743F};
    for (size_t kernel = 0; kernel < KERNELS; kernel++) {
        char name[32];
        float *out = outs + kernel * COUNT;
        name_kernel(name, kernel);
        assert_grt(grtLaunchKernel(
            shared_kernel(source, name), (grtDim3){COUNT / BLOCK, 1, 1}, (grtDim3){BLOCK, 1, 1},
            (void *[]){&out, &x, &(int){COUNT}, &factors[0], &factors[1], factors}, 0, stream));
    }
}

TEST(a_choice_of_contractions_is_made_as_in_plain_launches) {
    static float values[COUNT], plain[KERNELS][COUNT], fused[KERNELS][COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = 1.7F - (float)(i * 37 % 101) / 83;
    float *x = device_copy_of(values, sizeof values), *outs = device_zeroes(sizeof plain);
    grtStream_t stream;
    grtGraph_t graph;
    grtGraphExec_t exec;
    assert_grt(grtStreamCreate(&stream));
    launch_all(outs, x, stream);
    download(plain, outs, sizeof plain);
    assert_grt(grtMemset(outs, 0, sizeof plain));

    assert_grt(grtStreamBeginCapture(stream, grtStreamCaptureModeGlobal));
    launch_all(outs, x, stream);
    assert_grt(grtStreamEndCapture(stream, &graph));
    assert_grt(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    assert_grt(grtGraphUpload(exec, stream));
    size_t dispatches = exec_info(exec).dispatches;
    assert_grt(grtGraphLaunch(exec, stream));
    download(fused, outs, sizeof fused);
    assert_grt(grtGraphExecDestroy(exec));
    assert_grt(grtGraphDestroy(graph));
    assert_grt(grtStreamDestroy(stream));
    assert_grt(grtFree(x));
    assert_grt(grtFree(outs));

    size_t wrong = 0;
    for (size_t kernel = 0; kernel < KERNELS; kernel++) {
        char name[32];
        name_kernel(name, kernel);
        if (memcmp((void *)plain[kernel], (void *)fused[kernel], sizeof plain[kernel]) == 0) continue;
        print_error("%s differs\n", name);
        wrong++;
    }
    assert_int_equal(wrong, 0);
    assert_in_range(dispatches, 1, KERNELS - CASES);
}

TEST_GROUP(products, cmocka_unit_test(a_choice_of_contractions_is_made_as_in_plain_launches));
