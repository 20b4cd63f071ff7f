/* Programs call extensions through pointers that the driver gives out, past the loader. Those that enqueue
 * or set an argument are wrapped, so that neither goes unseen by a capture. */
#include "layer/command.h"
#include "layer/watched.h"

#include <stdio.h>

/* Their parameters are all integers and pointers, and in the C calling conventions of Linux the caller
 * removes them, so one wrapper that passes on more words than any of them takes fits them all. */
#define WORDS(X)                                                                                             \
    X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j), X(k), X(l), X(m), X(n), X(o), X(p)
#define AS_PARAMETER(name) uintptr_t name
#define AS_ARGUMENT(name) name
typedef cl_int(CL_API_CALL *any_function)(WORDS(AS_PARAMETER));

enum { COMMAND_BUFFER_QUEUES = 0x1294, MOST_QUEUES = 16 };
typedef cl_int(CL_API_CALL *buffer_query)(void *buffer, cl_uint what, size_t room, void *value,
                                          size_t *bytes);

enum wrapped_kind { ENQUEUES, ENQUEUES_COMMAND_BUFFER, SETS_ARGUMENT };

struct wrapped {
    enum wrapped_kind kind;
    char name[64];
    any_function function;
    buffer_query query; /* of a command buffer; may be NULL */
};

enum { MOST_WRAPPED = 64 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct wrapped wrapped[MOST_WRAPPED];
static size_t wrapped_count;

static cl_int check_queue(const char *call, cl_command_queue queue) {
    struct command command = {.call = call, .queue = queue};
    if (!command_begin(&command)) return CL_SUCCESS;
    return command_end(&command,
                       FAIL(grtErrorStreamCaptureUnsupported, "graphs take no commands of extensions"));
}

/* Without a list of queues, a command buffer runs on those that it was made for. */
static cl_int check_command_buffer(const struct wrapped *call, size_t count, const cl_command_queue *queues,
                                   void *buffer) {
    cl_command_queue own[MOST_QUEUES];
    size_t bytes = 0;
    if (!queues) {
        if (call->query) call->query(buffer, COMMAND_BUFFER_QUEUES, sizeof own, own, &bytes);
        queues = own;
        count = bytes <= sizeof own ? bytes / sizeof(cl_command_queue) : 0;
    }
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = check_queue(call->name, queues[i]);
    return status;
}

static cl_int pass_on(const struct wrapped *call, WORDS(AS_PARAMETER)) {
    cl_int status = CL_SUCCESS;
    if (call->kind == ENQUEUES && capture_may_apply()) status = check_queue(call->name, (cl_command_queue)a);
    if (call->kind == ENQUEUES_COMMAND_BUFFER && capture_may_apply())
        status = check_command_buffer(call, (cl_uint)a, (const cl_command_queue *)b, (void *)c);
    if (status == CL_SUCCESS) status = call->function(WORDS(AS_ARGUMENT));
    struct watched *kernel =
        call->kind == SETS_ARGUMENT && status == CL_SUCCESS ? watched_find((cl_kernel)a) : NULL;
    return !kernel || watched_set_argument(kernel, (cl_uint)b, ARGUMENT_UNSEEN, 0, NULL)
               ? status
               : CL_OUT_OF_HOST_MEMORY;
}

/* Octal numbers, from 000 to 077. */
#define EIGHT(X, high) X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define SLOTS(X)                                                                                             \
    EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06) EIGHT(X, 07)
#define DEFINE_WRAPPER(slot)                                                                                 \
    static cl_int CL_API_CALL wrapper_##slot(WORDS(AS_PARAMETER)) {                                          \
        return pass_on(&wrapped[slot], WORDS(AS_ARGUMENT));                                                  \
    }
#define LIST_WRAPPER(slot) wrapper_##slot,

SLOTS(DEFINE_WRAPPER)
static const any_function wrappers[MOST_WRAPPED] = {SLOTS(LIST_WRAPPER)};

static bool starts_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static void *look_up(cl_platform_id platform, const char *name) {
    return platform ? BELOW(clGetExtensionFunctionAddressForPlatform, platform, name)
                    : BELOW(clGetExtensionFunctionAddress, name);
}

static void *wrap(cl_platform_id platform, const char *name, void *function) {
    if (!function || cl_call_is_own()) return function;
    struct wrapped call = {.kind = ENQUEUES, .function = (any_function)function};
    if (starts_with(name, "clEnqueueCommandBuffer")) {
        call.kind = ENQUEUES_COMMAND_BUFFER;
        call.query = (buffer_query)look_up(platform, "clGetCommandBufferInfoKHR");
    } else if (starts_with(name, "clSetKernelArg")) {
        call.kind = SETS_ARGUMENT;
    } else if (!starts_with(name, "clEnqueue") || starts_with(name, "clEnqueueMap")) {
        return function; /* the maps return a pointer, which the wrapper would cut short */
    }
    snprintf(call.name, sizeof call.name, "%s", name);
    pthread_mutex_lock(&lock);
    size_t slot = 0;
    while (slot < wrapped_count && wrapped[slot].function != call.function)
        slot++;
    if (slot == wrapped_count && slot < MOST_WRAPPED) wrapped[wrapped_count++] = call;
    pthread_mutex_unlock(&lock);
    /* Better that the extension seems absent than that it runs outside a graph. */
    return slot < MOST_WRAPPED ? (void *)wrappers[slot] : NULL;
}

static void *CL_API_CALL platform_function(cl_platform_id platform, const char *name) {
    return wrap(platform, name, BELOW(clGetExtensionFunctionAddressForPlatform, platform, name));
}

static void *CL_API_CALL any_platform_function(const char *name) {
    return wrap(NULL, name, look_up(NULL, name));
}

void hook_extensions(cl_icd_dispatch *table) {
    table->clGetExtensionFunctionAddressForPlatform = platform_function;
    table->clGetExtensionFunctionAddress = any_platform_function;
}
