#include "layer/launch.h"

#include "capture/plain_calls.h"
#include "runtime/module/signature.h"
#include "runtime/stream/import.h"

static grtError_t read_range(const struct device *device, const struct opencl_launch *launch,
                             struct ndrange *range) {
    cl_context context;
    REQUIRE(launch->kernel, "kernel is NULL");
    REQUIRE(launch->dims >= 1 && launch->dims <= 3, "dims is %u, not 1, 2 or 3", launch->dims);
    REQUIRE(launch->global, "global is NULL");
    TRY(CL(clGetKernelInfo, launch->kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), &context, NULL));
    TRY(check_same_context(device, context, "kernel"));
    *range = (struct ndrange){.dims = launch->dims};
    size_t items = 1;
    for (cl_uint axis = 0; axis < 3; axis++) {
        bool is_used = axis < launch->dims;
        range->global[axis] = is_used ? launch->global[axis] : 1;
        if (launch->offset && is_used) range->offset[axis] = launch->offset[axis];
        if (launch->local) range->local[axis] = is_used ? launch->local[axis] : 1;
        REQUIRE(range->offset[axis] <= SIZE_MAX - range->global[axis] &&
                    !__builtin_mul_overflow(items, range->global[axis], &items),
                "the range has more work-items than can be counted");
        if (launch->local && (range->local[axis] == 0 || range->local[axis] > device->max_group_dims[axis]))
            return FAIL(grtErrorInvalidConfiguration, "local[%u] is %zu, outside 1 to %zu", axis,
                        range->local[axis], device->max_group_dims[axis]);
    }
    return grtSuccess;
}

/* OpenCL 2.1 and later take such a launch, and run nothing. */
static bool is_empty(const struct ndrange *range) {
    return !range->global[0] || !range->global[1] || !range->global[2];
}

static bool is_uniform(const struct ndrange *range) {
    for (int axis = 0; axis < 3 && range->local[0]; axis++)
        if (range->global[axis] % range->local[axis]) return false;
    return true;
}

static bool takes_partial_groups(const struct device *device) {
    cl_bool takes = device->version >= 200;
    if (device->version >= 300)
        clGetDeviceInfo(device->id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof takes, &takes, NULL);
    return takes;
}

/* What the driver would have said of the enqueue, and would otherwise only say at a launch. */
static grtError_t check_groups(const struct device *device, cl_kernel kernel, const struct ndrange *range) {
    size_t required[3], most = device->max_group_size;
    if (!range->local[0]) return grtSuccess;
    TRY(CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
           required, NULL));
    if (!device->quirks[QUIRK_LOW_GROUP_LIMIT])
        TRY(CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most,
               NULL));
    size_t items = range->local[0] * range->local[1] * range->local[2];
    if (items > most)
        return FAIL(grtErrorInvalidConfiguration, "a group has %zu work-items, but the kernel allows %zu",
                    items, most);
    if (required[0] && memcmp(required, range->local, sizeof required) != 0)
        return FAIL(grtErrorInvalidConfiguration, "the kernel requires groups of %zu x %zu x %zu",
                    required[0], required[1], required[2]);
    if (!is_uniform(range) && !takes_partial_groups(device))
        return FAIL(grtErrorInvalidConfiguration, "the local size does not divide the global size");
    return grtSuccess;
}

static grtError_t check_arguments(cl_kernel kernel, const struct watched *seen) {
    cl_uint count;
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint i = 0; i < count; i++)
        if (i >= seen->arguments.count || seen->arguments.at[i].kind == ARGUMENT_UNSET)
            return FAIL(grtErrorInvalidDeviceFunction, "argument %u of the kernel has not been set", i);
    return grtSuccess;
}

static grtError_t share_kernel(struct stream *stream, cl_kernel kernel, const struct watched *seen,
                               struct op *op) {
    (void)stream;
    (void)seen;
    TRY(CL(clRetainKernel, kernel));
    op->kernel.bound = kernel;
    return grtSuccess;
}

typedef grtError_t kernel_giver(struct stream *, cl_kernel, const struct watched *, struct op *);

static grtError_t create_bound(struct stream *stream, cl_kernel kernel, const struct watched *seen,
                               const struct ndrange *range, kernel_giver *give, struct op **op) {
    struct op *created = op_create(OP_KERNEL, stream->device);
    if (!created) return FAIL_NO_MEMORY();
    created->kernel = (struct kernel_call){.range = *range, .in_opencl_form = true};
    grtError_t error = kernel_name(kernel, &created->kernel.bound_name);
    if (error == grtSuccess) error = give(stream, kernel, seen, created);
    if (error == grtSuccess)
        *op = created;
    else
        op_release(created);
    return error;
}

grtError_t launch_check(const struct stream *stream, const struct opencl_launch *launch,
                        struct ndrange *range) {
    TRY(read_range(stream->device, launch, range));
    if (is_empty(range)) return grtSuccess;
    const struct watched *seen = watched_find(launch->kernel);
    TRY(check_groups(stream->device, launch->kernel, range));
    return seen ? check_arguments(launch->kernel, seen) : grtSuccess;
}

grtError_t launch_to_keep(struct stream *stream, cl_kernel kernel, const struct ndrange *range,
                          struct op **op) {
    const struct watched *seen = watched_find(kernel);
    if (is_empty(range)) {
        *op = op_empty();
        return grtSuccess;
    }
    if (seen && !seen->facts.has_unseen_state && is_uniform(range)) {
        grtError_t error = launch_described(stream, kernel, seen, range, op);
        if (error == grtSuccess || error == grtErrorOutOfMemory) return error;
    }
    return create_bound(stream, kernel, seen, range, launch_bind, op);
}

static grtError_t submit_op(const char *call, struct stream *stream, struct op *op) {
    bool taken;
    grtError_t error = capture_op(call, stream, op, &taken);
    if (error == grtSuccess && !taken) error = stream_submit(stream, op);
    op_release(op);
    return error;
}

grtError_t launch_in_stream(const char *call, struct stream *stream, const struct opencl_launch *launch) {
    struct ndrange range;
    struct op *op;
    if (!capture_id_of(stream)) {
        TRY(read_range(stream->device, launch, &range));
        if (is_empty(&range)) return submit_op(call, stream, op_empty());
        TRY(create_bound(stream, launch->kernel, NULL, &range, share_kernel, &op));
        return submit_op(call, stream, op);
    }
    TRY(launch_check(stream, launch, &range));
    grtError_t error = launch_to_keep(stream, launch->kernel, &range, &op);
    if (error == grtSuccess) error = submit_op(call, stream, op);
    if (error != grtSuccess) capture_break_stream(call, stream);
    return error;
}

struct watched *argument_object(const struct argument *argument) {
    const void *handle;
    if (argument->kind != ARGUMENT_BYTES || argument->size != sizeof handle) return NULL;
    memcpy(&handle, argument->bytes, sizeof handle);
    struct watched *object = watched_find(handle);
    return object && (object->kind == WATCHED_BUFFER || object->kind == WATCHED_IMAGE ||
                      object->kind == WATCHED_SAMPLER)
               ? object
               : NULL;
}
