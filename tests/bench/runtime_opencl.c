/* Plain OpenCL, without the library. Its executable is a command buffer. */
#include "command_buffer.h"
#include "runtime.h"
#include "sample.h"

#include <stdlib.h>

/* A kernel object for each launch, so that arguments are set beforehand. */
struct prepared {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global[3], local[3];
};

struct session {
    struct job *job;
    cl_command_queue queue;
    cl_mem *buffers;
    struct prepared *launches;
    struct command_buffer_calls calls;
    void *command_buffer;
};

static cl_program program_of(const char *source) {
    static struct source_cache cache;
    void **slot = source_cache_slot(&cache, source);
    if (*slot) return *slot;
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(bench_device()->context, 1, &source, NULL, &status);
    CHECK_CL(status);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, bench_device()->id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        sample_fail("a kernel did not build:\n%s", log);
    }
    return *slot = program;
}

static void set_arguments(struct session *session, size_t index, bool position_only) {
    const struct launch *launch = &session->job->list.launches[index];
    void *values[MAX_ARGUMENTS];
    list_point_at_arguments(&session->job->list, index, (void **)session->buffers, values);
    for (unsigned i = 0; i < launch->argument_count; i++) {
        enum argument_kind kind = launch->arguments[i].kind;
        if (position_only && kind != ARGUMENT_POSITION) continue;
        size_t bytes = kind == ARGUMENT_ARRAY ? sizeof(cl_mem) : sizeof(cl_int);
        CHECK_CL(clSetKernelArg(session->launches[index].kernel, i, bytes, values[i]));
    }
}

static struct prepared prepare(cl_program program, const struct launch *launch) {
    grtDim3 grid = launch->shape.grid;
    grtDim3 block = launch->shape.block;
    cl_int status = CL_SUCCESS;
    struct prepared prepared = {
        .kernel = clCreateKernel(program, launch->kernel, &status),
        .global = {(size_t)grid.x * block.x, (size_t)grid.y * block.y, (size_t)grid.z * block.z},
        .local = {block.x, block.y, block.z}};
    CHECK_CL(status);
    prepared.dimensions = prepared.global[2] > 1 ? 3 : prepared.global[1] > 1 ? 2 : 1;
    return prepared;
}

static void wait(struct session *session) {
    CHECK_CL(clFinish(session->queue));
}

static void reset(struct session *session) {
    const struct launch_list *list = &session->job->list;
    for (size_t i = 0; i < list->array_count; i++)
        CHECK_CL(clEnqueueWriteBuffer(session->queue, session->buffers[i], CL_FALSE, 0, list->arrays[i].bytes,
                                      list->arrays[i].initial, 0, NULL, NULL));
    wait(session);
}

static struct session *open_on(cl_command_queue queue, struct job *job) {
    const struct launch_list *list = &job->list;
    struct session *session = sample_allocate(1, sizeof *session);
    *session = (struct session){.job = job,
                                .queue = queue,
                                .buffers = sample_allocate(list->array_count, sizeof(cl_mem)),
                                .launches = sample_allocate(list->launch_count, sizeof(struct prepared))};
    for (size_t i = 0; i < list->array_count; i++) {
        cl_int status = CL_SUCCESS;
        session->buffers[i] =
            clCreateBuffer(bench_device()->context, CL_MEM_READ_WRITE, list->arrays[i].bytes, NULL, &status);
        CHECK_CL(status);
    }
    cl_program program = program_of(list->source);
    for (size_t i = 0; i < list->launch_count; i++) {
        session->launches[i] = prepare(program, &list->launches[i]);
        set_arguments(session, i, false);
    }
    reset(session);
    return session;
}

static struct session *open_with(cl_command_queue_properties properties, struct job *job,
                                 const char **reason) {
    cl_int status = CL_SUCCESS;
    cl_command_queue queue =
        clCreateCommandQueue(bench_device()->context, bench_device()->id, properties, &status);
    if (status == CL_INVALID_QUEUE_PROPERTIES) {
        *reason = "the device has no such queue";
        return NULL;
    }
    CHECK_CL(status);
    return open_on(queue, job);
}

static struct session *open_in_order(struct job *job, const char **reason) {
    return open_with(0, job, reason);
}

static struct session *open_out_of_order(struct job *job, const char **reason) {
    if (job->topology == INDEPENDENT) return open_with(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, job, reason);
    *reason = "the launches must run in order";
    return NULL;
}

static void close_session(struct session *session) {
    if (session->command_buffer) CHECK_CL(session->calls.release(session->command_buffer));
    /* Newest first: PoCL searches a list for each kernel, from that end. */
    for (size_t i = session->job->list.launch_count; i-- > 0;)
        CHECK_CL(clReleaseKernel(session->launches[i].kernel));
    for (size_t i = 0; i < session->job->list.array_count; i++)
        CHECK_CL(clReleaseMemObject(session->buffers[i]));
    CHECK_CL(clReleaseCommandQueue(session->queue));
    free(session->launches);
    free(session->buffers);
    free(session);
}

static void read_array(struct session *session, unsigned array, void *host) {
    CHECK_CL(clEnqueueReadBuffer(session->queue, session->buffers[array], CL_TRUE, 0,
                                 session->job->list.arrays[array].bytes, host, 0, NULL, NULL));
}

static void enqueue(struct session *session, size_t index) {
    const struct prepared *launch = &session->launches[index];
    if (session->job->positions) set_arguments(session, index, true);
    CHECK_CL(clEnqueueNDRangeKernel(session->queue, launch->kernel, launch->dimensions, NULL, launch->global,
                                    launch->local, 0, NULL, NULL));
}

/* The prepared kernels are all the graph there is. */
static void build(struct session *session) {
    (void)session;
}

static bool record(struct session *session, const char **reason) {
    const struct job *job = session->job;
    if (job->positions || job->list.loop_start) {
        *reason = "a command buffer has neither loops nor portable updates";
        return false;
    }
    if (!command_buffer_find_calls(&session->calls, reason)) return false;
    cl_int status = CL_SUCCESS;
    session->command_buffer = session->calls.create(1, &session->queue, NULL, &status);
    CHECK_CL(status);
    cl_uint latest = 0;
    for (size_t i = 0; i < job->list.launch_count; i++) {
        const struct prepared *launch = &session->launches[i];
        cl_uint previous = latest;
        bool waits = i > 0 && job->topology != INDEPENDENT;
        CHECK_CL(session->calls.record_kernel(session->command_buffer, NULL, NULL, launch->kernel,
                                              launch->dimensions, NULL, launch->global, launch->local, waits,
                                              waits ? &previous : NULL, &latest, NULL));
    }
    CHECK_CL(session->calls.finalize(session->command_buffer));
    return true;
}

static void replay(struct session *session) {
    CHECK_CL(session->calls.enqueue(0, NULL, session->command_buffer, 0, NULL, NULL));
}

#define OPENCL_RUNTIME(opener)                                                                               \
    {                                                                                                        \
        .open = (opener), .close = close_session, .reset = reset, .read = read_array, .enqueue = enqueue,    \
        .wait = wait, .build = build, .instantiate = record, .launch = replay                                \
    }
const struct runtime opencl_runtime = OPENCL_RUNTIME(open_in_order);
const struct runtime opencl_out_of_order_runtime = OPENCL_RUNTIME(open_out_of_order);
