/* Long use from many threads leaves memory flat. GRAPHRT_SOAK=full runs the whole length. */
#include "runtime/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, STAGES = 5, NODES = 4, LAUNCHES_BETWEEN_WAITS = 50 };

struct job {
    grtFunction_t add;
    int rounds; /* for each thread and stage */
    int *counters[THREADS];
    grtStream_t streams[THREADS];
    grtGraph_t graphs[THREADS];
    grtGraphNode_t last_nodes[THREADS];
    grtGraphExec_t execs[THREADS];
};

static bool is_full_length(void) {
    const char *soak = getenv("GRAPHRT_SOAK");
    return soak && strcmp(soak, "full") == 0;
}

/* Each launch adds NODES - 1 to the thread's counter, and the amount given to the last node. */
static void set_up_thread(struct job *job, int t) {
    int one = 1;
    job->counters[t] = device_zeroes(sizeof(int));
    job->streams[t] = new_stream(t % 2 ? grtStreamNonBlocking : grtStreamDefault);
    grtKernelNodeParams params = linear_launch(job->add, 1, ARGUMENTS(&job->counters[t], &one, &one));
    assert_grt(grtGraphCreate(&job->graphs[t], 0));
    for (int i = 0; i < NODES; i++) {
        grtGraphNode_t previous = job->last_nodes[t];
        assert_grt(grtGraphAddKernelNode(&job->last_nodes[t], job->graphs[t], &previous, i > 0, &params));
    }
    /* Half the threads run fused. */
    set_environment("GRAPHRT_FUSION", t < THREADS / 2 ? "on" : "off");
    assert_grt(grtGraphInstantiate(&job->execs[t], job->graphs[t], NULL, NULL, 0));
    assert_grt(grtGraphUpload(job->execs[t], job->streams[t]));
    restore_environment(NULL);
}

static void update_and_launch(struct worker *worker) {
    struct job *job = worker->job;
    int t = worker->index, one = 1;
    for (int round = 0; round < job->rounds; round++) {
        int amount = round % 2 ? 3 : -1;
        grtKernelNodeParams params = linear_launch(job->add, 1, ARGUMENTS(&job->counters[t], &amount, &one));
        WORKER_TRY(worker, grtGraphExecKernelNodeSetParams(job->execs[t], job->last_nodes[t], &params));
        WORKER_TRY(worker, grtGraphLaunch(job->execs[t], job->streams[t]));
        if (round % LAUNCHES_BETWEEN_WAITS == 0) WORKER_TRY(worker, grtStreamSynchronize(job->streams[t]));
    }
}

static void instantiate_and_destroy(struct worker *worker) {
    struct job *job = worker->job;
    int t = worker->index;
    for (int round = 0; round < job->rounds; round++) {
        grtGraph_t clone;
        grtGraphExec_t exec;
        WORKER_TRY(worker, grtGraphClone(&clone, job->graphs[t]));
        WORKER_TRY(worker, grtGraphInstantiate(&exec, clone, NULL, NULL, 0));
        WORKER_TRY(worker, grtGraphDestroy(clone));
        if (round % 2) WORKER_TRY(worker, grtGraphUpload(exec, job->streams[t]));
        WORKER_TRY(worker, grtGraphLaunch(exec, round % 3 ? job->streams[t] : grtStreamPerThread));
        WORKER_TRY(worker, grtGraphExecDestroy(exec));
        WORKER_TRY(worker, grtStreamSynchronize(round % 3 ? job->streams[t] : grtStreamPerThread));
    }
}

static void soak(void (*work)(struct worker *worker), int total_rounds) {
    skip_if_the_driver_leaks();
    struct job job = {.add = kernel("add"), .rounds = total_rounds / THREADS / STAGES};
    for (int t = 0; t < THREADS; t++)
        set_up_thread(&job, t);

    size_t heap[STAGES], resident[STAGES];
    for (int stage = 0; stage < STAGES; stage++) {
        run_workers(THREADS, work, &job);
        assert_grt(grtDeviceSynchronize());
        heap[stage] = heap_bytes();
        resident[stage] = resident_bytes();
        print_message("after %d: heap %zu KiB, resident %zu KiB\n", (stage + 1) * job.rounds * THREADS,
                      heap[stage] >> 10, resident[stage] >> 10);
    }
    for (int t = 0; t < THREADS; t++) {
        assert_int_equal(download_int(job.counters[t]), STAGES * job.rounds * NODES);
        assert_grt(grtGraphExecDestroy(job.execs[t]));
        assert_grt(grtGraphDestroy(job.graphs[t]));
        assert_grt(grtStreamDestroy(job.streams[t]));
        assert_grt(grtFree(job.counters[t]));
    }
    /* The first two stages warm up. */
    assert_in_range(heap[STAGES - 1], 0, heap[1] + (512 << 10));
    if (is_full_length()) assert_in_range(resident[STAGES - 1], 0, resident[1] + (16 << 20));
}

TEST(launches_with_updates) {
    soak(update_and_launch, is_full_length() ? 1000000 : 20000);
}

TEST(executables_come_and_go) {
    soak(instantiate_and_destroy, is_full_length() ? 10000 : 2000);
}

TEST_GROUP(soak, cmocka_unit_test(launches_with_updates), cmocka_unit_test(executables_come_and_go));
