#include "runtime/module/binder.h"

#include "base/text.h"
#include "runtime/memory/svm_lists.h"

struct binder {
    struct lock lock;
    cl_program program;
    char *name;
    cl_kernel shared;
    /* Private kernels are reused, and released newest first: PoCL searches a list for each one that goes. */
    ARRAY(cl_kernel) made;
    ARRAY(cl_kernel) spare;

    /* What `shared` holds, so that an enqueue sets only what differs. A free may have let another
     * allocation take an old one's place, so it voids this. */
    bool remembers;
    bool took_addresses;
    uint64_t free_epoch, declaration_version;
    unsigned char arguments[];
};

grtError_t binder_create(const struct function *function, cl_program program, const char *prefix,
                         struct binder **binder) {
    struct text name = {0};
    text_printf(&name, "%s%s", prefix, function_symbol(function));
    struct binder *created = name.failed ? NULL : heap_alloc(1, sizeof *created + function->slot_bytes);
    if (!created) {
        text_free(&name);
        return FAIL_NO_MEMORY();
    }
    lock_init(&created->lock, LOCK_BINDER);
    created->program = program;
    created->name = name.chars;
    *binder = created;
    return grtSuccess;
}

void binder_free(struct binder *binder) {
    if (!binder) return;
    while (binder->made.count)
        clReleaseKernel(binder->made.at[--binder->made.count]);
    ARRAY_FREE(binder->made);
    ARRAY_FREE(binder->spare);
    lock_destroy(&binder->lock);
    heap_free(binder->name);
    heap_free(binder);
}

static struct binder *binder_of(const struct kernel_call *call) {
    return call->needs_offsets ? call->function->offset_binder : call->function->binder;
}

static grtError_t take_kernel(struct binder *binder, cl_kernel *kernel) {
    ASSERT(lock_is_held(&binder->lock));
    if (binder->spare.count) {
        *kernel = binder->spare.at[--binder->spare.count];
        return grtSuccess;
    }
    /* Room for it among the spares too, so that returning it cannot fail. */
    size_t count = binder->made.count + 1;
    if (!ARRAY_RESERVE(binder->made, count) || !ARRAY_RESERVE(binder->spare, count)) return FAIL_NO_MEMORY();
    cl_int status;
    cl_kernel created = clCreateKernel(binder->program, binder->name, &status);
    TRY(cl_result("clCreateKernel", status));
    *kernel = binder->made.at[binder->made.count++] = created;
    return grtSuccess;
}

static grtError_t bind_pointer(cl_kernel kernel, const struct kernel_call *call, cl_uint index,
                               cl_uint offset_index) {
    struct location pointer = call_pointer(call, index);
    const struct allocation *allocation = pointer.allocation;
    cl_mem stand_in = allocation || !call->needs_offsets ? NULL : call->function->module->null_stand_in;
    if (call->needs_offsets) {
        cl_ulong offset = allocation && !allocation->addressable ? location_buffer_offset(pointer) : 0;
        if (call->views && call->views[index]) offset %= call->function->module->device->buffer_alignment;
        if (stand_in) offset = CL_ULONG_MAX;
        TRY(CL(clSetKernelArg, kernel, offset_index, sizeof offset, &offset));
    }
    if (allocation && allocation->addressable)
        return CL(clSetKernelArgSVMPointer, kernel, index, pointer.address);
    cl_mem buffer = allocation ? allocation->buffer : stand_in;
    if (call->views && call->views[index]) buffer = call->views[index];
    return CL(clSetKernelArg, kernel, index, sizeof(cl_mem), &buffer);
}

static grtError_t bind_value(cl_kernel kernel, const struct kernel_call *call, cl_uint index) {
    size_t size = call->function->parameters[index].size;
    cl_int status;
    do
        status = clSetKernelArg(kernel, index, size, call_value(call, index));
    while (status == CL_INVALID_ARG_SIZE && call->function->module->device->quirks[QUIRK_UNPADDED_STRUCTS] &&
           --size);
    return cl_result("clSetKernelArg", status);
}

/* `held` is what the kernel object holds already, or NULL. */
static grtError_t bind(cl_kernel kernel, const struct kernel_call *call, const unsigned char *held) {
    const struct function *function = call->function;
    cl_uint offset_index = (cl_uint)function->parameter_count;
    for (cl_uint i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        bool is_pointer = parameter_is_pointer(parameter);
        offset_index += is_pointer;
        size_t bytes = is_pointer ? sizeof(struct location) : parameter->size;
        if (held && memcmp(held + parameter->slot, call_value(call, i), bytes) == 0) continue;
        if (is_pointer)
            TRY(bind_pointer(kernel, call, i, offset_index - 1));
        else if (parameter->kind == PARAMETER_LOCAL)
            TRY(CL(clSetKernelArg, kernel, i, call_local_bytes(call, i), NULL));
        else
            TRY(bind_value(kernel, call, i));
    }
    return grtSuccess;
}

bool call_lists_svm(const struct kernel_call *call) {
    return !call->bound && memory_declaration_version(call->function->module->device);
}

static grtError_t bind_shared(struct binder *binder, const struct kernel_call *call) {
    struct device *device = call->function->module->device;
    uint64_t epoch = memory_free_epoch(),
             version = call_lists_svm(call) ? memory_declaration_version(device) : 0;
    if (!binder->shared) TRY(take_kernel(binder, &binder->shared));
    if (version != binder->declaration_version) TRY(memory_declare(device, binder->shared));
    binder->declaration_version = version;

    bool remembered = binder->remembers && binder->free_epoch == epoch && !call->views;
    binder->remembers = false;
    TRY(bind(binder->shared, call, remembered ? binder->arguments : NULL));
    memcpy(binder->arguments, call->arguments, call->function->slot_bytes);
    binder->remembers = !call->views;
    binder->free_epoch = epoch;
    return grtSuccess;
}

static grtError_t enqueue(cl_kernel kernel, const struct ndrange *range, cl_command_queue queue,
                          cl_event *done) {
    return CL(clEnqueueNDRangeKernel, queue, kernel, range->dims, range_offset(range), range->global,
              range_local(range), 0, NULL, done);
}

static bool passes(const struct kernel_call *call, bool addresses) {
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        if (!parameter_is_pointer(&call->function->parameters[i])) continue;
        const struct allocation *allocation = call_pointer(call, i).allocation;
        if ((allocation && allocation->addressable) == addresses) return true;
    }
    return false;
}

/* With buffer addresses, a parameter that was once given an address refuses a buffer from then on. */
static bool needs_new_kernel(struct binder *binder, const struct kernel_call *call) {
    if (call->function->module->device->memory_model != MEMORY_ADDRESSED) return false;
    if (binder->took_addresses) return passes(call, false);
    binder->took_addresses = passes(call, true);
    return false;
}

static grtError_t enqueue_new_kernel(const struct binder *binder, const struct kernel_call *call,
                                     cl_command_queue queue, cl_event *done) {
    cl_int status;
    cl_kernel kernel = clCreateKernel(binder->program, binder->name, &status);
    TRY(cl_result("clCreateKernel", status));
    grtError_t error = bind(kernel, call, NULL);
    if (error == grtSuccess) error = enqueue(kernel, &call->range, queue, done);
    clReleaseKernel(kernel);
    return error;
}

static grtError_t enqueue_shared(struct binder *binder, const struct kernel_call *call,
                                 cl_command_queue queue, cl_event *done) {
    struct svm_list_use *listing = NULL;
    if (call_lists_svm(call)) TRY(svm_list_begin(queue, &listing));
    lock_acquire(&binder->lock);
    bool shares = !needs_new_kernel(binder, call);
    grtError_t error = shares ? bind_shared(binder, call) : enqueue_new_kernel(binder, call, queue, done);
    if (shares && error == grtSuccess) error = enqueue(binder->shared, &call->range, queue, done);
    lock_release(&binder->lock);
    svm_list_end(listing);
    return error;
}

/* For QUIRK_SLOW_ARGUMENTS: a call's own kernel object, from its second enqueue on. NULL if it has none. */
static cl_kernel kept_kernel(struct binder *binder, struct kernel_call *call) {
    enum { MOST_KEPT = 4096 };
    const struct device *device = call->function->module->device;
    cl_kernel kernel = call->kept;
    if (kernel || !device->quirks[QUIRK_SLOW_ARGUMENTS] || call_lists_svm(call) || ++call->enqueues != 2)
        return kernel;
    lock_acquire(&binder->lock);
    bool has_room = binder->spare.count || binder->made.count < MOST_KEPT;
    lock_release(&binder->lock);
    if (has_room && call_borrow_kernel(device, call, &kernel) == grtSuccess) call->kept = kernel;
    return kernel;
}

grtError_t call_enqueue(const struct kernel_call *call, cl_command_queue queue, cl_event *done) {
    if (call->bound) return enqueue(call->bound, &call->range, queue, done);
    struct binder *binder = binder_of(call);
    cl_kernel kept = kept_kernel(binder, (struct kernel_call *)call);
    grtError_t error =
        kept ? enqueue(kept, &call->range, queue, done) : enqueue_shared(binder, call, queue, done);
    return error == grtSuccess ? error : FAIL(error, "kernel %s: %s", call->function->name, error_cause());
}

/* For QUIRK_RECORD_NEEDS_LAUNCH: a launch of no work-items, which runs nothing. */
static grtError_t launch_empty(const struct device *device, cl_kernel kernel) {
    const size_t none = 0;
    return CL(clEnqueueNDRangeKernel, device->service_queue, kernel, 1, NULL, &none, NULL, 0, NULL, NULL);
}

/* The buffers are left out, or the launch would queue behind other streams' work on them. */
static grtError_t launch_empty_without_buffers(const struct kernel_call *call, cl_kernel kernel) {
    const struct function *function = call->function;
    struct kernel_call bare = {.function = call->function, .needs_offsets = call->needs_offsets};
    bare.arguments = heap_copy(call->arguments, function->slot_bytes, 1);
    if (!bare.arguments) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < function->parameter_count; i++)
        if (parameter_is_pointer(&function->parameters[i]))
            memset(bare.arguments + function->parameters[i].slot, 0, sizeof(struct location));
    grtError_t error = bind(kernel, &bare, NULL);
    heap_free(bare.arguments);
    return error == grtSuccess ? launch_empty(function->module->device, kernel) : error;
}

grtError_t call_borrow_kernel(const struct device *device, const struct kernel_call *call,
                              cl_kernel *kernel) {
    bool needs_launch = device->quirks[QUIRK_RECORD_NEEDS_LAUNCH];
    if (call->bound) {
        *kernel = call->bound;
        return needs_launch ? launch_empty(device, call->bound) : grtSuccess;
    }
    struct binder *binder = binder_of(call);
    cl_kernel taken = NULL;
    lock_acquire(&binder->lock);
    bool is_new = binder->spare.count == 0;
    grtError_t error = take_kernel(binder, &taken);
    lock_release(&binder->lock);
    TRY(error);
    /* One that misses its launch never becomes a spare. */
    if (needs_launch && is_new) TRY(launch_empty_without_buffers(call, taken));
    error = bind(taken, call, NULL);
    if (error == grtSuccess && call_lists_svm(call))
        error = memory_declare(call->function->module->device, taken);
    if (error == grtSuccess)
        *kernel = taken;
    else
        call_return_kernel(call, taken);
    return error;
}

void call_return_kernel(const struct kernel_call *call, cl_kernel kernel) {
    if (call->bound) return;
    struct binder *binder = binder_of(call);
    lock_acquire(&binder->lock);
    ASSERT(binder->spare.count < binder->made.count);
    binder->spare.at[binder->spare.count++] = kernel;
    lock_release(&binder->lock);
}
