/* Keeps a launch of which little is known, as a private kernel object. */
#include "layer/launch.h"

#include "layer/buffers.h"
#include "layer/svm.h"

enum { NAME_BYTES = 256 };

/* A kernel object does not retain its arguments. */
struct held {
    size_t count;
    struct held_argument {
        cl_mem memory;
        cl_sampler sampler;
        struct allocation *allocation; /* keeps the library's own memory behind a buffer that it lent */
        struct svm_record *svm;
    } arguments[];
};

static void release_held(void *attachment) {
    struct held *held = attachment;
    for (struct held_argument *one = held->arguments; one < held->arguments + held->count; one++) {
        if (one->memory) clReleaseMemObject(one->memory);
        if (one->sampler) clReleaseSampler(one->sampler);
        allocation_release(one->allocation);
        svm_release(one->svm);
    }
    heap_free(held);
}

static grtError_t hold(struct stream *stream, const struct watched *object, struct held_argument *held) {
    void *handle = (void *)object->handle;
    struct buffer_use use;
    if (object->kind == WATCHED_SAMPLER) {
        TRY(CL(clRetainSampler, handle));
        held->sampler = handle;
        return grtSuccess;
    }
    TRY(CL(clRetainMemObject, handle));
    held->memory = handle;
    if (object->kind != WATCHED_BUFFER) return grtSuccess;
    TRY(buffer_use(stream, handle, &use));
    held->allocation = use.start.allocation;
    return grtSuccess;
}

static struct svm_record *hold_address(const unsigned char *bytes) {
    void *address;
    memcpy(&address, bytes, sizeof address);
    return svm_hold(address);
}

static grtError_t hold_arguments(struct stream *stream, const struct watched *seen, struct op *op) {
    size_t count = seen->arguments.count, indirect = seen->indirect.size / sizeof(void *);
    struct held *held = heap_alloc(1, sizeof *held + (count + indirect) * sizeof(struct held_argument));
    if (!held) return FAIL_NO_MEMORY();
    held->count = count + indirect;
    op->attachment = held;
    op->destroy_attachment = release_held;
    for (size_t i = 0; i < count; i++) {
        const struct argument *argument = &seen->arguments.at[i];
        const struct watched *object = argument_object(argument);
        if (argument->kind == ARGUMENT_SVM) held->arguments[i].svm = hold_address(argument->bytes);
        if (object) TRY(hold(stream, object, &held->arguments[i]));
        op->kernel.may_take_sampler |= held->arguments[i].sampler != NULL;
    }
    for (size_t i = 0; i < indirect; i++)
        held->arguments[count + i].svm = hold_address(seen->indirect.bytes + i * sizeof(void *));
    return grtSuccess;
}

static bool can_be_set_again(const struct watched *seen) {
    for (size_t i = 0; i < seen->arguments.count; i++)
        if (seen->arguments.at[i].kind == ARGUMENT_UNSEEN) return false;
    return !seen->facts.has_unseen_state;
}

static grtError_t set_again(cl_kernel kernel, cl_uint index, const struct argument *argument) {
    void *address;
    if (argument->kind != ARGUMENT_SVM)
        return CL(clSetKernelArg, kernel, index, argument->size,
                  argument->kind == ARGUMENT_NULL ? NULL : argument->bytes);
    memcpy(&address, argument->bytes, sizeof address);
    return CL(clSetKernelArgSVMPointer, kernel, index, address);
}

static grtError_t create_again(cl_kernel kernel, const struct watched *seen, struct kernel_call *call) {
    cl_program program;
    cl_int status;
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    call->bound = clCreateKernel(program, call->bound_name, &status);
    TRY(cl_result("clCreateKernel", status));
    for (cl_uint i = 0; i < seen->arguments.count; i++)
        TRY(set_again(call->bound, i, &seen->arguments.at[i]));
    return grtSuccess;
}

static void release_original(void *kernel) {
    clReleaseKernel(kernel);
}

/* An older driver's table of functions ends before clCloneKernel. The table is the platform's, and ROCm's has
 * OpenCL 2.1 while its devices report 2.0. */
static bool can_clone(const struct device *device) {
    char version[NAME_BYTES];
    if (device->version >= 210 || device->quirks[QUIRK_SHALLOW_CLONES]) return true;
    return clGetPlatformInfo(device->platform, CL_PLATFORM_VERSION, sizeof version, version, NULL) ==
               CL_SUCCESS &&
           strcmp(version, "OpenCL 2.1") >= 0;
}

static grtError_t clone_kernel(cl_kernel kernel, struct op *op) {
    const struct device *device = op->device;
    struct kernel_call *call = &op->kernel;
    if (device->quirks[QUIRK_SHALLOW_CLONES] && !op->attachment) {
        TRY(CL(clRetainKernel, kernel));
        op->attachment = kernel;
        op->destroy_attachment = release_original;
    }
    cl_int status = CL_INVALID_OPERATION;
    if (can_clone(device)) call->bound = clCloneKernel(kernel, &status);
    if (status != CL_INVALID_OPERATION) return cl_result("clCloneKernel", status);
    return FAIL(grtErrorNotSupported,
                "the arguments of kernel %s cannot be kept, since %s has no clCloneKernel; "
                "call grtCLEnableCapture at start-up, or import the program and launch its function",
                call->bound_name, device->name);
}

static bool may_take_sampler(cl_kernel kernel) {
    char type[NAME_BYTES];
    for (cl_uint i = 0;; i++) {
        cl_int status = clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
        if (status != CL_SUCCESS) return status != CL_INVALID_ARG_INDEX;
        if (strcmp(type, "sampler_t") == 0) return true;
    }
}

grtError_t launch_bind(struct stream *stream, cl_kernel kernel, const struct watched *seen, struct op *op) {
    if (seen)
        TRY(hold_arguments(stream, seen, op));
    else
        op->kernel.may_take_sampler = may_take_sampler(kernel);
    return seen && can_be_set_again(seen) ? create_again(kernel, seen, &op->kernel)
                                          : clone_kernel(kernel, op);
}
