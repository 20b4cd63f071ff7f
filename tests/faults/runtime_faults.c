#include "sweep.h"

#include <string.h>

enum { COUNT = 8 };

struct scene {
    grtStream_t first, second;
    grtEvent_t start, stop;
    int *data, *staged, result[COUNT];
};

/* A failure may show only at the wait, so the whole of this is one step. */
static grtError_t use_streams(struct scene *s, grtFunction_t add) {
    int *inner = s->data + 1, amount = 5, count = COUNT - 1, *spare = NULL;
    float milliseconds;
    grtKernelNodeParams params = linear_launch(add, count, ARGUMENTS(&inner, &amount, &count));
    memset(s->result, 0, sizeof s->result);
    grtError_t error = grtEventRecord(s->start, s->first);
    if (!error) error = grtMallocAsync((void **)&spare, sizeof s->result, s->first);
    if (!error) error = grtMemsetD32Async(spare, 1, COUNT, s->first);
    if (!error) error = grtMemset2DAsync(spare, 16, 0, 4, 2, s->first);
    if (!error) error = grtMemcpyAsync(s->data, spare, sizeof s->result, grtMemcpyDefault, s->first);
    if (!error) error = launch(&params, NULL);
    if (!error) error = grtEventRecord(s->stop, s->first);
    if (!error) error = grtStreamWaitEvent(s->second, s->stop, 0);
    if (!error) error = grtMemcpy2DAsync(s->staged, 16, s->data, 16, 12, 2, grtMemcpyDefault, s->second);
    if (!error) error = grtLaunchHostFunc(s->second, negate, s->staged + 1);
    if (!error) error = grtMemcpyAsync(s->result, s->staged, sizeof s->result, grtMemcpyDefault, s->second);
    if (!error) error = grtStreamSynchronize(s->second);
    if (!error) error = grtEventSynchronize(s->stop);
    if (!error) error = grtEventElapsedTime(&milliseconds, s->start, s->stop);
    STEP(grtFreeAsync(spare, s->first));
    return error;
}

static grtFunction_t add;

static void stream_story(void) {
    struct scene s;
    STEP(grtStreamCreate(&s.first));
    STEP(grtStreamCreateWithFlags(&s.second, grtStreamNonBlocking));
    STEP(grtEventCreate(&s.start));
    STEP(grtEventCreate(&s.stop));
    STEP(grtMalloc((void **)&s.data, 8 << 20));
    STEP(grtHostMalloc((void **)&s.staged, sizeof s.result, 0));
    memset(s.staged, 0, sizeof s.result);
    STEP(use_streams(&s, add));
    assert_memory_equal(s.result, ((int[]){0, -6, 6, 0, 5, 6, 6, 0}), sizeof s.result);
    STEP(grtEventDestroy(s.start));
    STEP(grtEventDestroy(s.stop));
    STEP(grtStreamDestroy(s.first));
    STEP(grtStreamDestroy(s.second));
    STEP(grtHostFree(s.staged));
    STEP(grtFree(s.data));
}

TEST(faults_in_memory_streams_and_events) {
    add = kernel("add");
    sweep(stream_story);
}

static const char *module_path;

static grtError_t sum_pair(grtFunction_t sum, int *out, int *result) {
    struct {
        char low;
        int high;
    } pair = {2, 40};
    grtError_t error =
        grtLaunchKernel(sum, DIM(1, 1, 1), DIM(1, 1, 1), ARGUMENTS(&out, &pair, NULL), 16, NULL);
    return error ? error : grtMemcpy(result, out, sizeof *result, grtMemcpyDeviceToHost);
}

static void module_story(void) {
    grtModule_t module;
    grtFunction_t sum;
    int *out, result = 0;
    STEP(grtModuleLoad(&module, module_path));
    STEP(grtModuleGetFunction(&sum, module, "sum"));
    STEP(grtMalloc((void **)&out, 2 * sizeof *out));
    STEP(grtMemset(out, 0, 2 * sizeof *out));
    STEP(sum_pair(sum, out + 1, &result));
    assert_int_equal(result, 42);
    STEP(grtModuleUnload(module));
    STEP(grtFree(out));
}

TEST(faults_in_modules) {
    const char header[] = "typedef struct { char low; int high; } Pair;\n";
    const char source[] = "#include \"pair.h\"\n"
                          "kernel void sum(global int *out, Pair pair, local int *scratch) {\n"
                          "    *scratch = pair.low;\n"
                          "    *out = *scratch + pair.high;\n"
                          "}\n";
    scratch_text("pair.h", header);
    module_path = scratch_text("sum.cl", source);
    sweep(module_story);
}

TEST_GROUP(runtime_faults, cmocka_unit_test_teardown(faults_in_memory_streams_and_events, end_sweep),
           cmocka_unit_test_teardown(faults_in_modules, end_sweep));
