#include "backends/command_buffer/recording.h"

#include "backends/command_buffer/extension.h"
#include "backends/command_buffer/recordable.h"
#include "runtime/cl/retire.h"
#include "runtime/memory/svm_lists.h"
#include "runtime/module/binder.h"

struct recorded_command {
    struct op *op; /* NULL for a step that does nothing */
    /* Private to the command: some drivers read its arguments when the buffer is enqueued. */
    cl_kernel kernel;
};

struct recording {
    struct retiree retiree;
    const struct extension *extension;
    /* NULL if the steps cannot be recorded, or would leave it empty: an empty one ignores the queue's order
     * on some drivers. */
    command_buffer buffer;
    cl_command_queue_properties properties;
    const struct device *device;
    uint64_t declaration_version;            /* 0 unless one of its kernels lists SVM */
    uint64_t seen_version, launches_at_seen; /* since the lists went out of date */
    bool is_final;
    bool is_spent;                     /* it has had the one launch that the driver can be trusted with */
    cl_event last_launch;              /* before it is final: the end of its kernels' empty launches */
    ARRAY(struct memory_block *) pins; /* not every driver retains the buffers that it records */
    size_t count;
    struct recorded_command commands[];
};

static struct op *op_to_run(const struct segment *steps, size_t index) {
    const struct step *step = &steps->plan->steps[steps->order[index]];
    return step_dispatches(step) ? step->op : NULL;
}

static const struct op *as_command(const struct op *op) {
    return op->as_kernel ? op->as_kernel : op;
}

static grtError_t pin_memory(struct recording *recording, const struct op *op) {
    for (size_t i = 0, count = op_location_count(op); i < count; i++) {
        struct allocation *allocation = op_location(op, i).allocation;
        if (!allocation ||
            (recording->pins.count && recording->pins.at[recording->pins.count - 1] == allocation->block))
            continue;
        if (!ARRAY_RESERVE(recording->pins, recording->pins.count + 1)) return FAIL_NO_MEMORY();
        recording->pins.at[recording->pins.count++] = allocation_pin(allocation);
    }
    return grtSuccess;
}

static grtError_t finalize(struct recording *recording) {
    recording->is_final = true;
    return buffer_finalize(recording->extension, recording->buffer);
}

static grtError_t record_commands(struct recording *recording, cl_command_queue queue) {
    const struct device *device = recording->device;
    struct command_chain chain = {0};
    for (struct recorded_command *command = recording->commands;
         command < recording->commands + recording->count; command++) {
        if (!command->op) continue;
        const struct op *op = as_command(command->op);
        if (!recording->buffer) TRY(buffer_create(recording->extension, queue, &recording->buffer));
        chain.buffer = recording->buffer;
        TRY(op_check_live(op));
        TRY(pin_memory(recording, op));
        if (op->kind == OP_KERNEL) TRY(call_borrow_kernel(device, &op->kernel, &command->kernel));
        TRY(buffer_append(recording->extension, &chain, op, command->kernel));
    }
    if (!recording->buffer) return grtSuccess;
    if (!device->quirks[QUIRK_RECORD_NEEDS_LAUNCH]) return finalize(recording);
    /* The empty launches may make the driver compile. Nobody waits: the steps run eagerly until they are
     * done. */
    TRY(CL(clEnqueueMarkerWithWaitList, device->service_queue, 0, NULL, &recording->last_launch));
    return CL(clFlush, device->service_queue);
}

static void release_driver_objects(struct recording *recording) {
    if (recording->buffer) buffer_release(recording->extension, recording->buffer);
    recording->buffer = NULL;
    for (size_t i = recording->count; i-- > 0;) {
        struct recorded_command *command = &recording->commands[i];
        if (command->kernel) call_return_kernel(&as_command(command->op)->kernel, command->kernel);
        command->kernel = NULL;
    }
    for (size_t i = 0; i < recording->pins.count; i++)
        block_unpin(recording->pins.at[i]);
    ARRAY_FREE(recording->pins);
}

grtError_t recording_create(const struct segment *steps, struct target target, struct recording **recording) {
    const struct extension *extension;
    *recording = NULL;
    TRY(extension_of(steps->device, &extension));
    struct recording *created =
        heap_alloc(1, sizeof *created + steps->count * sizeof(struct recorded_command));
    if (!created) return FAIL_NO_MEMORY();
    created->extension = extension;
    created->properties = target.properties;
    created->device = steps->device;
    created->count = steps->count;
    bool recordable = true, lists_svm = false;
    for (size_t i = 0; i < steps->count; i++) {
        struct op *op = op_to_run(steps, i);
        recordable = recordable && (!op || op_is_recordable(as_command(op)));
        lists_svm =
            lists_svm || (op && as_command(op)->kind == OP_KERNEL && call_lists_svm(&as_command(op)->kernel));
        created->commands[i].op = op ? op_retain(op) : NULL;
    }
    struct svm_list_use *listing = NULL;
    grtError_t error = lists_svm ? svm_list_begin(target.queue, &listing) : grtSuccess;
    if (lists_svm) created->declaration_version = memory_declaration_version(steps->device);
    if (recordable && error == grtSuccess) error = record_commands(created, target.queue);
    svm_list_end(listing);
    if (error != grtSuccess) release_driver_objects(created);
    *recording = created;
    return error;
}

static bool lists_are_current(const struct recording *recording) {
    return !recording->declaration_version ||
           recording->declaration_version == memory_declaration_version(recording->device);
}

/* A program that allocates between its launches would otherwise pay for a recording at each. */
static bool memory_has_settled(struct recording *recording) {
    enum { SETTLING_LAUNCHES = 16 };
    uint64_t version = memory_declaration_version(recording->device);
    if (version != recording->seen_version) recording->launches_at_seen = 0;
    recording->seen_version = version;
    return ++recording->launches_at_seen > SETTLING_LAUNCHES;
}

bool recording_is_worth_keeping(struct recording *recording, const struct segment *steps) {
    for (size_t i = 0; i < steps->count; i++)
        if (recording->commands[i].op != op_to_run(steps, i)) return false;
    return lists_are_current(recording) || !memory_has_settled(recording);
}

bool recording_suits(const struct recording *recording, struct target target) {
    return recording->properties == target.properties;
}

static bool is_ready(struct recording *recording) {
    if (recording->buffer && !recording->is_final && cl_event_status(recording->last_launch) == CL_COMPLETE &&
        finalize(recording) != grtSuccess)
        release_driver_objects(recording);
    return recording->buffer && recording->is_final;
}

static enum enqueue_outcome enqueue_buffer(struct recording *recording, cl_command_queue queue) {
    cl_event done;
    cl_int status = buffer_enqueue(recording->extension, recording->buffer, queue, &done);
    if (status != CL_SUCCESS) return status == CL_INVALID_OPERATION ? STILL_PENDING : NOT_ENQUEUED;
    if (recording->last_launch) clReleaseEvent(recording->last_launch);
    recording->last_launch = done;
    recording->is_spent = recording->device->quirks[QUIRK_BUFFER_RUNS_ONCE];
    return ENQUEUED;
}

enum enqueue_outcome recording_enqueue(struct recording *recording, cl_command_queue queue) {
    struct svm_list_use *listing = NULL;
    if (recording->is_spent || !is_ready(recording)) return NOT_ENQUEUED;
    if (recording->declaration_version && svm_list_begin(queue, &listing) != grtSuccess) return NOT_ENQUEUED;
    enum enqueue_outcome outcome =
        lists_are_current(recording) ? enqueue_buffer(recording, queue) : NOT_ENQUEUED;
    svm_list_end(listing);
    return outcome;
}

static void finish_release(struct retiree *retiree) {
    struct recording *recording = CONTAINER_OF(retiree, struct recording, retiree);
    if (recording->last_launch) clReleaseEvent(recording->last_launch);
    release_driver_objects(recording);
    for (size_t i = 0; i < recording->count; i++)
        op_release(recording->commands[i].op);
    heap_free(recording);
}

void recording_release(struct recording *recording) {
    if (recording) retire(&recording->retiree, recording->last_launch, finish_release);
}
