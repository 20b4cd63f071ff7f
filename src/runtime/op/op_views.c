/* Passes a kernel the pointers that a driver does not take as they are: those inside a buffer, and on some
 * drivers NULL. They go through its offset kernel, or as sub-buffers. */
#include "runtime/op/op.h"

static bool is_inside_buffer(struct location location) {
    return location.allocation && !location.allocation->addressable && location_buffer_offset(location) != 0;
}

/* A driver counts the whole buffer, which may be a slab, against its small constant memory. */
static bool needs_constant_view(const struct op *op, size_t index) {
    const struct allocation *allocation = op_location(op, index).allocation;
    return allocation && !allocation->addressable &&
           (allocation->kind != ALLOCATION_IMPORTED || allocation->buffer_offset) &&
           op->kernel.function->parameters[index].kind == PARAMETER_CONSTANT &&
           !op->device->quirks[QUIRK_NO_SUB_BUFFERS];
}

grtError_t call_adopt_view(struct kernel_call *call, size_t index, cl_mem view, cl_mem parent) {
    size_t count = call->function->parameter_count;
    if (!call->views) call->views = NEW_ARRAY(cl_mem, 2 * count);
    /* The parents follow the views: NVIDIA's driver crashes if one is released first. */
    grtError_t error = call->views ? CL(clRetainMemObject, parent) : FAIL_NO_MEMORY();
    if (error != grtSuccess) {
        clReleaseMemObject(view);
        return error;
    }
    call->views[index] = view;
    call->views[count + index] = parent;
    return grtSuccess;
}

/* The view starts at an aligned origin. The offset variant adds the rest. */
grtError_t op_create_view(struct op *op, size_t index) {
    struct kernel_call *call = &op->kernel;
    struct location location = op_location(op, index);
    const struct allocation *allocation = location.allocation;
    size_t offset = location_buffer_offset(location), rest = offset % op->device->buffer_alignment;
    if ((rest && !call->needs_offsets) || op->device->quirks[QUIRK_NO_SUB_BUFFERS])
        return FAIL(grtErrorNotSupported,
                    "argument %zu of kernel %s points %zu bytes into a buffer, which on this device needs a "
                    "copy of the kernel, made from its source: %s",
                    index, op_name(op), offset, error_cause());
    cl_buffer_region region = {offset - rest,
                               rest + (size_t)(allocation->base + allocation->size - location.address)};
    if (needs_constant_view(op, index) && region.size > op->device->constant_memory_bytes)
        region.size = op->device->constant_memory_bytes;
    cl_int status;
    cl_mem view = clCreateSubBuffer(allocation->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    TRY(cl_result("clCreateSubBuffer", status));
    return call_adopt_view(call, index, view, allocation->buffer);
}

static bool is_refused_null(const struct op *op, size_t index) {
    return op->device->refuses_null_buffers &&
           parameter_is_pointer(&op->kernel.function->parameters[index]) &&
           !op_location(op, index).allocation;
}

grtError_t op_finish_call(struct op *op) {
    struct kernel_call *call = &op->kernel;
    size_t count = call->function->parameter_count, first = 0;
    while (first < count && !is_inside_buffer(op_location(op, first)) && !is_refused_null(op, first))
        first++;
    if (first < count) {
        grtError_t error = function_prepare_offsets(call->function);
        if (error != grtSuccess && error != grtErrorNotSupported && error != grtErrorInvalidImage)
            return error;
        call->needs_offsets = error == grtSuccess;
    }
    for (size_t i = 0; i < count; i++) {
        if (!call->needs_offsets && is_refused_null(op, i))
            return FAIL(grtErrorNotSupported,
                        "argument %zu of kernel %s is NULL, which on this device needs a copy of the kernel, "
                        "made from its source: %s",
                        i, op_name(op), error_cause());
        if (needs_constant_view(op, i) || (!call->needs_offsets && is_inside_buffer(op_location(op, i))))
            TRY(op_create_view(op, i));
    }
    return grtSuccess;
}
