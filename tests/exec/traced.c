/* traced exit|kill|child: the program whose trace check_trace reads. Threads launch graphs side by side, and
 * then the process ends in the way named, with work in flight. */
#include "support/support.h"

#include "base/trace.h"

#include <graphrt/graphrt.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3, LAUNCHES = 20, ITEMS = 256 };

static const char source[] = "kernel void churn(global uint *p, int rounds) {\n"
                             "    for (int i = 0; i < rounds; i++)\n"
                             "        p[get_global_id(0)] *= p[get_global_id(0)] + 3;\n"
                             "}\n"
                             "kernel void bump(global uint *p) { p[get_global_id(0)]++; }\n";
static grtFunction_t churn, bump;

static void check(grtError_t error) {
    if (error == grtSuccess) return;
    fprintf(stderr, "%s\n", grtGetLastErrorDetail());
    exit(1);
}

static void pause_briefly(void *unused) {
    (void)unused;
    usleep(200);
}

/* Two segments, with a host node between them. */
static grtGraph_t capture(grtStream_t stream, void *words) {
    const grtDim3 grid = {ITEMS / 64, 1, 1}, block = {64, 1, 1};
    grtGraph_t graph;
    check(grtStreamBeginCapture(stream, grtStreamCaptureModeThreadLocal));
    check(grtMemsetAsync(words, 1, ITEMS * sizeof(int), stream));
    check(grtLaunchKernel(churn, grid, block, (void *[]){&words, &(int){1000}}, 0, stream));
    check(grtLaunchHostFunc(stream, pause_briefly, NULL));
    for (int i = 0; i < 8; i++)
        check(grtLaunchKernel(bump, grid, block, (void *[]){&words}, 0, stream));
    check(grtStreamEndCapture(stream, &graph));
    return graph;
}

static void *launch_often(void *barrier) {
    grtStream_t stream;
    grtGraphExec_t exec;
    grtGraphNode_t culprit;
    grtGraphExecUpdateResult result;
    void *words;
    pthread_setname_np(pthread_self(), "a \"launcher\"");
    check(grtStreamCreate(&stream));
    check(grtMalloc(&words, ITEMS * sizeof(int)));
    grtGraph_t graph = capture(stream, words);
    check(grtGraphInstantiateWithFlags(&exec, graph, 0));
    check(grtGraphUpload(exec, stream));
    check(grtGraphExecUpdate(exec, graph, &culprit, &result));
    pthread_barrier_wait(barrier);
    for (int i = 0; i < LAUNCHES; i++)
        check(grtGraphLaunch(exec, stream));
    return NULL;
}

/* The child inherits the variable, and so the name of the file. */
static void run_child(char *program) {
    int status;
    pid_t child = fork();
    if (child == 0) _exit(execv("/proc/self/exe", (char *[]){program, "exit", NULL}));
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) exit(1);
}

int main(int argc, char **argv) {
    grtModule_t module;
    pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    int skipped = announce_device();
    if (skipped || argc != 2) return skipped ? skipped : 2;
    check(grtModuleLoadData(&module, source));
    check(grtModuleGetFunction(&churn, module, "churn"));
    check(grtModuleGetFunction(&bump, module, "bump"));
    /* SPIR-V may call a kernel anything. */
    trace_end(trace_begin(), "odd", "\"\\\n\x01 <b>größe</b> \xff\xe2\x82");
    if (strcmp(argv[1], "child") == 0) run_child(argv[0]);

    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, launch_often, &barrier) != 0) return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    if (strcmp(argv[1], "kill") == 0) raise(SIGKILL);
    return 0;
}
