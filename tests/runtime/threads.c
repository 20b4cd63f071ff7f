#include "kernels.h"

enum { THREADS = 8, COUNT = 40 };

static int rounds(void) {
    return device_is_slow() ? 3 : 100;
}

struct job {
    grtFunction_t add;
    int rounds;
    grtStream_t stream;
    int *counter;
};

/* Every thread launches the same function with arguments of its own, and makes and frees all it uses. */
static void use_own_objects(struct worker *worker) {
    const struct job *job = worker->job;
    int amount = worker->index + 1, count = COUNT, *data, result[COUNT];
    grtStream_t stream;
    grtEvent_t event;
    for (int round = 0; round < job->rounds; round++) {
        WORKER_TRY(worker, grtStreamCreateWithFlags(&stream, (unsigned)round % 2));
        WORKER_TRY(worker, grtEventCreate(&event));
        WORKER_TRY(worker, grtMalloc((void **)&data, sizeof result));
        WORKER_TRY(worker, grtMemsetD32Async(data, round, COUNT, stream));
        grtKernelNodeParams params = linear_launch(job->add, COUNT, ARGUMENTS(&data, &amount, &count));
        WORKER_TRY(worker, launch(&params, stream));
        WORKER_TRY(worker, grtEventRecord(event, stream));
        WORKER_TRY(worker, grtStreamDestroy(stream));
        stream = round % 3 ? grtStreamPerThread : NULL;
        WORKER_TRY(worker, grtStreamWaitEvent(stream, event, 0));
        WORKER_TRY(worker, grtEventDestroy(event));
        WORKER_TRY(worker, grtMemcpyAsync(result, data, sizeof result, grtMemcpyDefault, stream));
        WORKER_TRY(worker, round % 4 ? grtFreeAsync(data, stream) : grtFree(data));
        WORKER_TRY(worker, grtStreamSynchronize(stream));
        WORKER_EXPECT(worker, result[0] == round + amount && result[COUNT - 1] == round + amount);
    }
}

TEST(threads_use_their_own_objects_at_once) {
    run_workers(THREADS, use_own_objects, &(struct job){.add = kernel("add"), .rounds = rounds()});
}

static void use_one_stream(struct worker *worker) {
    struct job *job = worker->job;
    int amount = worker->index + 1, count = 1;
    grtKernelNodeParams params = linear_launch(job->add, 1, ARGUMENTS(&job->counter, &amount, &count));
    for (int round = 0; round < job->rounds; round++) {
        WORKER_TRY(worker, launch(&params, job->stream));
        if (round % 16 == worker->index) WORKER_TRY(worker, grtStreamSynchronize(job->stream));
    }
}

TEST(threads_share_a_stream) {
    grtStream_t streams[] = {NULL, new_stream(grtStreamNonBlocking)};
    for (size_t s = 0; s < LENGTH(streams); s++) {
        struct job job = {kernel("add"), rounds(), streams[s], device_zeroes(sizeof(int))};
        run_workers(THREADS, use_one_stream, &job);
        assert_grt(grtDeviceSynchronize());
        assert_int_equal(download_int(job.counter), job.rounds * THREADS * (THREADS + 1) / 2);
        assert_grt(grtFree(job.counter));
    }
    assert_grt(grtStreamDestroy(streams[1]));
}

/* The functions are found, and their parameters measured, by all the threads at once. */
static void look_up_and_launch(struct worker *worker) {
    grtFunction_t function;
    struct {
        short low, high;
    } pair = {(short)worker->index, 100};
    int *out, result = 0;
    WORKER_TRY(worker, grtModuleGetFunction(&function, worker->job, "sum"));
    WORKER_TRY(worker, grtMalloc((void **)&out, 2 * sizeof *out));
    int *second = out + 1;
    WORKER_TRY(worker,
               grtLaunchKernel(function, DIM(1, 1, 1), DIM(1, 1, 1), ARGUMENTS(&second, &pair), 0, NULL));
    WORKER_TRY(worker, grtMemcpy(&result, second, sizeof result, grtMemcpyDeviceToHost));
    WORKER_TRY(worker, grtFree(out));
    WORKER_EXPECT(worker, result == 100 + worker->index);
}

TEST(threads_share_a_new_module) {
    grtModule_t module = load_module("typedef struct { short low, high; } Pair;\n"
                                     "kernel void sum(global int *out, Pair p) { *out = p.low + p.high; }\n");
    run_workers(THREADS, look_up_and_launch, module);
    assert_grt(grtModuleUnload(module));
}

TEST_GROUP(threads, cmocka_unit_test(threads_use_their_own_objects_at_once),
           cmocka_unit_test(threads_share_a_stream), cmocka_unit_test(threads_share_a_new_module));
