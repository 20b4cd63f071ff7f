#include "layer/command.h"

static const struct {
    grtError_t error;
    cl_int status;
} argument_faults[] = {
    {grtErrorInvalidValue, CL_INVALID_VALUE},
    {grtErrorInvalidPitchValue, CL_INVALID_VALUE},
    {grtErrorInvalidContext, CL_INVALID_CONTEXT},
    {grtErrorInvalidHandle, CL_INVALID_MEM_OBJECT},
    {grtErrorInvalidDeviceFunction, CL_INVALID_KERNEL_ARGS},
    {grtErrorInvalidConfiguration, CL_INVALID_WORK_GROUP_SIZE},
};

/* CL_SUCCESS unless the driver would have refused the call too. */
static cl_int argument_fault(grtError_t error) {
    for (size_t i = 0; i < COUNT_OF(argument_faults); i++)
        if (argument_faults[i].error == error) return argument_faults[i].status;
    return CL_SUCCESS;
}

cl_int status_of(const char *call, grtError_t error) {
    if (api_result(call, error) == grtSuccess) return CL_SUCCESS;
    if (argument_fault(error)) return argument_fault(error);
    return error == grtErrorOutOfMemory ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_OPERATION;
}

static struct stream *any_stream_of(cl_command_queue queue) {
    struct stream *stream = stream_next(NULL);
    while (stream && stream_public_queue(stream) != queue)
        stream = stream_next(stream);
    return stream;
}

/* A launch follows what its queue held before, but no graph can follow another queue's command. */
static grtError_t check_outside_event(const struct command *command, cl_event event) {
    cl_command_queue queue;
    TRY(CL(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL));
    if (queue ? queue == command->queue : cl_event_status(event) == CL_COMPLETE) return grtSuccess;
    return FAIL(grtErrorStreamCaptureIsolation, "it waits for %s, which is outside the capture",
                queue ? "a command of another queue" : "a user event");
}

static grtError_t follow_waits(const struct command *command) {
    bool taken;
    REQUIRE(!command->waits == !command->wait_count, "the wait list and its count disagree");
    for (cl_uint i = 0; i < command->wait_count; i++) {
        struct event *event = stand_in_find(command->waits[i]);
        if (event) TRY(capture_event_wait(command->call, command->stream, event, &taken));
    }
    for (cl_uint i = 0; i < command->wait_count; i++)
        if (!stand_in_find(command->waits[i])) TRY(check_outside_event(command, command->waits[i]));
    return grtSuccess;
}

static struct event *first_captured_wait(const struct command *command) {
    struct event *event = NULL;
    for (cl_uint i = 0; command->waits && i < command->wait_count && !event; i++)
        event = stand_in_find(command->waits[i]);
    return event;
}

bool command_begin(struct command *command) {
    command->stream = capture_stream_of(command->queue);
    struct event *fork = command->stream ? NULL : first_captured_wait(command);
    if (!command->stream && !fork) return false;
    if (fork) command->stream = any_stream_of(command->queue);
    if (command->stream) {
        command->error = follow_waits(command);
    } else {
        command->error = FAIL(grtErrorStreamCaptureIsolation,
                              "it waits for captured work on a queue that is no stream's; "
                              "import the queue with grtCLImportQueue, so that it can join the capture");
        capture_break_event(command->call, fork);
    }
    return true;
}

cl_int command_end(struct command *command, grtError_t error) {
    if (error == grtSuccess && command->event) error = stand_in_create(command, command->event);
    /* Libraries drop errors, and the graph would then lack work that a direct call does. */
    if (error != grtSuccess && !argument_fault(error) && command->stream)
        capture_break_stream(command->call, command->stream);
    stream_release(command->stream);
    return status_of(command->call, error);
}

grtError_t command_add(const struct command *command, struct op *op) {
    bool taken = false;
    grtError_t error = capture_op(command->call, command->stream, op, &taken);
    op_release(op);
    if (error != grtSuccess || taken) return error;
    return FAIL(grtErrorIllegalState, "another thread ended the capture during the call");
}

grtError_t command_wait(const struct command *command) {
    /* The program also counts on what the queue was given before the capture. */
    TRY(queue_finish(command->queue));
    return capture_host_wait(command->stream, NULL);
}
