/* A user's program, in the language that C and C++ share. */
#include <graphrt/graphrt.h>

#include <stdio.h>

#ifdef CL_SUCCESS
#error "<graphrt/graphrt.h> must include no OpenCL header"
#endif

/* Names that the library also uses inside. They must neither clash with its own nor replace them. */
int plan_free = 1, text_add = 2, heap_alloc = 3;

#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        if ((call) != grtSuccess) return fprintf(stderr, "%s\n", grtGetLastErrorDetail()), 1;                \
    } while (0)

int main(void) {
    grtModule_t module;
    grtFunction_t count;
    grtStream_t stream;
    grtGraph_t graph;
    grtGraphExec_t exec;
    void *counter;
    void *arguments[] = {&counter};
    int result = 0;

    CHECK(grtModuleLoadData(&module, "kernel void count(global int *counter) { *counter += 1; }"));
    CHECK(grtModuleGetFunction(&count, module, "count"));
    CHECK(grtMalloc(&counter, sizeof result));
    CHECK(grtMemset(counter, 0, sizeof result));
    CHECK(grtStreamCreate(&stream));
    CHECK(grtStreamBeginCapture(stream, grtStreamCaptureModeGlobal));
    CHECK(grtModuleLaunchKernel(count, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
    CHECK(grtStreamEndCapture(stream, &graph));
    CHECK(grtGraphInstantiate(&exec, graph, NULL, NULL, 0));
    for (int i = 0; i < 6; i++)
        CHECK(grtGraphLaunch(exec, stream));
    CHECK(grtMemcpy(&result, counter, sizeof result, grtMemcpyDeviceToHost));
    return result == plan_free + text_add + heap_alloc ? 0 : 1;
}
