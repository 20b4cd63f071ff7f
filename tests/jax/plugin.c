/* The plug-in through PJRT's table, with a compiler that knows one program. It needs no Python, so it also
 * runs under the sanitizers. */
#include "pjrt/device.h"
#include "pjrt/program.h"
#include "support/support.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* ---- Allocations of the plug-in that fail on request ---- */

static _Thread_local int allocations_left = -1;

void *__real_calloc(size_t count, size_t size);
void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);

static bool allocation_fails(void) {
    return allocations_left >= 0 && allocations_left-- == 0;
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_malloc(size_t size) {
    return allocation_fails() ? NULL : __real_malloc(size);
}

void *__wrap_realloc(void *block, size_t size) {
    return allocation_fails() ? NULL : __real_realloc(block, size);
}

/* ---- Calling ---- */

static _Thread_local char message[512];

#define SLOT_OF_CALL(slot, name, fields) SLOT_##name = (slot),
#define SLOT_OF_OTHER(slot, name) SLOT_##name = (slot),
enum { PJRT_CALLS(SLOT_OF_CALL) PJRT_REFUSED_CALLS(SLOT_OF_OTHER) PJRT_IDLE_CALLS(SLOT_OF_OTHER) };

/* PJRT's code, with the words in `message`. */
static int call_slot(int slot, void *arguments) {
    const struct PJRT_Api *api = GetPjrtApi();
    struct PJRT_Error *error = api->slots[slot](arguments);
    if (!error) return 0;
    struct PJRT_Error_Message_Args words = {.error = error};
    struct PJRT_Error_GetCode_Args code = {.error = error};
    api->slots[SLOT_Error_Message](&words);
    api->slots[SLOT_Error_GetCode](&code);
    snprintf(message, sizeof message, "%.*s", (int)words.message_size, words.message);
    api->slots[SLOT_Error_Destroy](&(struct PJRT_Error_Destroy_Args){.error = error});
    return code.code;
}

static void *must_call(int slot, void *arguments) {
    if (call_slot(slot, arguments)) fail_msg("the call in slot %d failed: %s", slot, message);
    return arguments;
}

#define CALL(name, ...) call_slot(SLOT_##name, &(struct PJRT_##name##_Args){__VA_ARGS__})
/* The arguments, after a call that must succeed. */
#define ASK(name, ...)                                                                                       \
    (*(struct PJRT_##name##_Args *)must_call(SLOT_##name, &(struct PJRT_##name##_Args){__VA_ARGS__}))
#define assert_refused(call, code, word)                                                                     \
    do {                                                                                                     \
        assert_int_equal(call, PJRT_Error_Code_##code);                                                      \
        assert_contains(message, word);                                                                      \
    } while (0)

/* ---- The program: (a, b) gives (a + b + ones in a's memory, and 3 * ones by a loop) ---- */

enum { COUNT = 8, BYTES = COUNT * sizeof(int) };

static const char source[] = "kernel void add(global int *c, global int *a, global int *b) {\n"
                             "    size_t i = get_global_id(0); c[i] = a[i] + b[i]; }\n"
                             "kernel void start(global int *p, global uint *again, uint n) {\n"
                             "    p[get_global_id(0)] = 0; if (get_global_id(0) == 0) *again = n; }\n"
                             "kernel void count(global uint *again) { if (get_global_id(0) == 0) --*again; }";
static grtFunction_t add, start, count;

#define LIST(array)                                                                                          \
    { (array), LENGTH(array) }
#define NODE(kernel, in, first, arguments, dependency, dependencies)                                         \
    {                                                                                                        \
        (kernel), (in), 0, (first), (arguments), (dependency), (dependencies), {1, 1, 1}, {COUNT, 1, 1},     \
            grtGraphCondTypeWhile, 1                                                                         \
    }

static void compile_by_name(struct pjrt_compilation *compilation, const char *code, size_t code_size,
                            const char *options, size_t options_size) {
    (void)options, (void)options_size;
    if (code_size == 0) return;
    if (strcmp(code, "sums") != 0) {
        grtPjrtRefuse(compilation, grtErrorNotSupported, code);
        return;
    }
    enum { A, B, ONES, SCRATCH, AGAIN, THREES, OUTSIDE = PROGRAM_NONE };
    static const int ones[COUNT] = {1, 1, 1, 1, 1, 1, 1, 1};
    static const struct program_buffer buffers[] = {
        {STORAGE_OUTPUT, 0, BYTES, NULL},   {STORAGE_INPUT, 1, BYTES, NULL},
        {STORAGE_CONSTANT, 0, BYTES, ones}, {STORAGE_TEMPORARY, 0, BYTES, NULL},
        {STORAGE_CONDITION, 0, 4, NULL},    {STORAGE_OUTPUT, 1, BYTES, NULL}};
    static const struct program_input inputs[] = {{BYTES, true}, {BYTES, false}};
    static const struct program_output outputs[] = {{PJRT_Buffer_Type_S32, 0, 1},
                                                    {PJRT_Buffer_Type_S32, PROGRAM_NONE, 2}};
    static const int64_t dims[] = {COUNT, 2, COUNT / 2};
    static const struct program_argument arguments[] = {
        {SCRATCH, 0}, {A, 0},     {ONES, 0},         {A, 0},      {SCRATCH, 0}, {B, 0},
        {THREES, 0},  {AGAIN, 0}, {PROGRAM_NONE, 3}, {THREES, 0}, {THREES, 0},  {ONES, 0}};
    static const uint32_t dependencies[] = {0, 2};
    const struct program_node nodes[] = {NODE(add, OUTSIDE, 0, 3, 0, 0),   NODE(add, OUTSIDE, 3, 3, 0, 1),
                                         NODE(start, OUTSIDE, 6, 3, 0, 0), NODE(NULL, OUTSIDE, 7, 1, 1, 1),
                                         NODE(add, 3, 9, 3, 0, 0),         NODE(count, 3, 7, 1, 0, 0)};
    grtPjrtAccept(compilation, &(struct program_description){0,
                                                             {"sums", 4},
                                                             {"where", 5},
                                                             LIST(inputs),
                                                             LIST(outputs),
                                                             LIST(dims),
                                                             LIST(buffers),
                                                             LIST(nodes),
                                                             LIST(arguments),
                                                             LIST(dependencies)});
}

static struct pjrt_client *client;
static struct pjrt_device *device;

static void open_plugin(void) {
    client = ASK(Client_Create, 0).client;
    device = ASK(Client_LookupDevice, .client = client, .id = 0).device;
    add = shared_kernel(source, "add");
    start = shared_kernel(source, "start");
    count = shared_kernel(source, "count");
    grtPjrtSetCompiler(compile_by_name, (int64_t[]){1, 0, 0});
}

/* ---- Steps that any thread may take. Each gives PJRT's code. ---- */

static int compile(const char *code, const char *format, struct pjrt_executable **executable) {
    struct PJRT_Program program = {
        .code = code, .code_size = strlen(code), .format = format, .format_size = strlen(format)};
    struct PJRT_Client_Compile_Args args = {.client = client, .program = &program};
    int result = call_slot(SLOT_Client_Compile, &args);
    *executable = args.executable;
    return result;
}

static int await(struct pjrt_event *event) {
    int result = CALL(Event_Await, .event = event);
    CALL(Event_Destroy, .event = event);
    return result;
}

/* Every element is read from one int, through a stride of 0. */
static int filled(int64_t elements, int value, struct pjrt_buffer **buffer) {
    struct PJRT_Client_BufferFromHostBuffer_Args args = {.data = &value,
                                                         .type = PJRT_Buffer_Type_S32,
                                                         .dims = &elements,
                                                         .num_dims = 1,
                                                         .byte_strides = &(int64_t){0},
                                                         .num_byte_strides = 1,
                                                         .device = device};
    int result = call_slot(SLOT_Client_BufferFromHostBuffer, &args);
    *buffer = args.buffer;
    return result ? result : await(args.done_with_host_buffer);
}

enum { WRONG_VALUE = -1 };

static int expect(struct pjrt_buffer *buffer, int value) {
    int got[COUNT];
    struct PJRT_Buffer_ToHostBuffer_Args args = {.src = buffer, .dst = got, .dst_size = sizeof got};
    int result = call_slot(SLOT_Buffer_ToHostBuffer, &args);
    if (!result) result = await(args.event);
    for (size_t i = 0; !result && i < COUNT; i++)
        if (got[i] != value) result = WRONG_VALUE;
    return result;
}

/* `buffers` holds the two inputs, and then receives the two outputs. */
static int execute(struct pjrt_executable *executable, struct pjrt_buffer **buffers, bool donates) {
    struct PJRT_ExecuteOptions options = {.non_donatable_input_indices = &(int64_t){0},
                                          .num_non_donatable_input_indices = !donates};
    return CALL(LoadedExecutable_Execute, .executable = executable, .options = &options,
                .argument_lists = &(struct pjrt_buffer *const *){buffers}, .num_devices = 1, .num_args = 2,
                .output_lists = &(struct pjrt_buffer **){buffers + 2});
}

static void destroy_all(struct pjrt_buffer **buffers, size_t total) {
    for (size_t i = 0; i < total; i++)
        CALL(Buffer_Destroy, .buffer = buffers[i]);
}

static int call_and_check(struct pjrt_executable *executable, int a, bool donates) {
    struct pjrt_buffer *buffers[4] = {0};
    int result = filled(COUNT, a, &buffers[0]);
    if (!result) result = filled(COUNT, 10, &buffers[1]);
    if (!result) result = execute(executable, buffers, donates);
    if (!result) result = expect(buffers[2], a + 11);
    if (!result) result = expect(buffers[3], 3);
    if (!result && !donates) result = expect(buffers[0], a);
    destroy_all(buffers, LENGTH(buffers));
    return result;
}

static struct pjrt_executable *sums(void) {
    struct pjrt_executable *executable;
    open_plugin();
    assert_int_equal(compile("sums", "mlir", &executable), 0);
    return executable;
}

static int64_t bytes_in_use(void) {
    return ASK(Device_MemoryStats, .device = device).bytes_in_use;
}

/* ---- Tests ---- */

TEST(devices_and_memories_are_described) {
    open_plugin();
    int devices, assignment[1] = {-1};
    grtDeviceProp_t properties;
    assert_grt(grtGetDeviceCount(&devices));
    assert_grt(grtGetDeviceProperties(&properties, 0));
    assert_int_equal(call_slot(SLOT_Plugin_Initialize, NULL), 0);
    assert_int_equal(ASK(Plugin_Attributes, .num_attributes = 0).num_attributes, 1);
    assert_memory_equal(ASK(Plugin_Attributes, .num_attributes = 0).attributes->int64_array_value,
                        ((int64_t[]){1, 0, 0}), 3 * sizeof(int64_t));
    assert_string_equal(ASK(Client_PlatformName, .client = client).platform_name, "graphrt");
    assert_contains(ASK(Client_PlatformVersion, .client = client).platform_version, "libgraphrt");
    assert_int_equal(ASK(Client_Devices, .client = client).num_devices, devices);
    assert_ptr_equal(ASK(Client_AddressableDevices, .client = client).addressable_devices[0], device);
    assert_ptr_equal(ASK(Client_LookupAddressableDevice, .client = client).addressable_device, device);
    assert_refused(CALL(Client_LookupDevice, .client = client, .id = devices), INVALID_ARGUMENT, "no device");
    assert_int_equal(ASK(Client_DefaultDeviceAssignment, .client = client, .default_assignment_size = 1,
                         .default_assignment = assignment)
                         .default_assignment[0],
                     0);

    struct pjrt_device *description = ASK(Device_GetDescription, .device = device).device_description;
    assert_string_equal(ASK(DeviceDescription_Kind, .device_description = description).device_kind,
                        properties.name);
    assert_contains(ASK(DeviceDescription_ToString, .device_description = description).to_string, "id=0");
    assert_int_equal(ASK(DeviceDescription_Id, .device_description = description, .id = 1).id, 0);
    assert_true(ASK(Device_IsAddressable, .device = device).is_addressable);

    struct PJRT_Memory *memory = ASK(Device_DefaultMemory, .device = device).memory;
    assert_ptr_equal(ASK(Device_AddressableMemories, .device = device).memories[0], memory);
    assert_ptr_equal(ASK(Client_AddressableMemories, .client = client).addressable_memories[0], memory);
    assert_ptr_equal(ASK(Memory_AddressableByDevices, .memory = memory).devices[0], device);
    assert_string_equal(ASK(Memory_Kind, .memory = memory).kind, "device");
    assert_null(memory->vtable->get_user_data(memory, &client));
    memory->vtable->set_user_data(memory, &client, &client, NULL);
    memory->vtable->set_user_data(memory, &client, &device, NULL);
    assert_ptr_equal(memory->vtable->get_user_data(memory, &client), &device);
}

TEST(an_executable_is_described) {
    struct pjrt_executable *loaded = sums();
    struct pjrt_executable *inner =
        ASK(LoadedExecutable_GetExecutable, .loaded_executable = loaded).executable;
    assert_ptr_equal(ASK(LoadedExecutable_AddressableDevices, .executable = loaded).addressable_devices[0],
                     device);
    assert_memory_equal(ASK(LoadedExecutable_GetDeviceAssignment, .executable = loaded).serialized_bytes,
                        "where", 5);
    CALL(LoadedExecutable_Destroy, .executable = loaded);
    assert_memory_equal(ASK(Executable_Name, .executable = inner).executable_name, "sums", 4);
    assert_int_equal(ASK(Executable_NumOutputs, .executable = inner).num_outputs, 2);
    assert_int_equal(ASK(Executable_OutputElementTypes, .executable = inner).output_types[1],
                     PJRT_Buffer_Type_S32);
    assert_int_equal(ASK(Executable_OutputDimensions, .executable = inner).dim_sizes[1], 2);
    assert_string_equal(ASK(Executable_OutputMemoryKinds, .executable = inner).memory_kinds[1], "device");
    CALL(Executable_Destroy, .executable = inner);
    assert_int_equal(bytes_in_use(), 0);
}

static atomic_int callbacks;

static void count_success(struct PJRT_Error *error, void *unused) {
    (void)unused;
    callbacks += !error;
}

TEST(a_call_returns_before_its_work_is_done) {
    if (device_is_simulated()) skip_because("the simulator runs work only while the host waits");
    struct pjrt_executable *executable = sums();
    struct pjrt_buffer *buffers[4];
    assert_int_equal(filled(COUNT, 1, &buffers[0]) + filled(COUNT, 2, &buffers[1]), 0);
    uintptr_t donor = ASK(Buffer_UnsafePointer, .buffer = buffers[0]).buffer_pointer;
    struct gate *gate = gate_close(device->stream);
    callbacks = 0;
    assert_int_equal(execute(executable, buffers, true), 0);
    CALL(LoadedExecutable_Destroy, .executable = executable);
    struct pjrt_event *ready = ASK(Buffer_ReadyEvent, .buffer = buffers[2]).event;
    assert_int_equal(CALL(Event_OnReady, .event = ready, .callback = count_success), 0);
    assert_false(ASK(Event_IsReady, .event = ready).is_ready || callbacks);
    gate_open(gate);

    assert_int_equal(expect(buffers[2], 4), 0);
    assert_true(ASK(Event_IsReady, .event = ready).is_ready);
    assert_int_equal(CALL(Event_OnReady, .event = ready, .callback = count_success), 0);
    assert_int_equal(callbacks, 2);
    assert_int_equal(await(ready), 0);
    assert_true(ASK(Buffer_IsDeleted, .buffer = buffers[0]).is_deleted);
    assert_int_equal(ASK(Buffer_UnsafePointer, .buffer = buffers[2]).buffer_pointer, donor);
    assert_int_equal(ASK(Buffer_Dimensions, .buffer = buffers[3]).dims[1], COUNT / 2);
    destroy_all(buffers, LENGTH(buffers));
    assert_int_equal(bytes_in_use(), 0);
}

TEST(a_buffer_is_copied_to_every_device) {
    open_plugin();
    struct PJRT_Client_Devices_Args all = ASK(Client_Devices, .client = client);
    struct pjrt_buffer *original;
    assert_int_equal(filled(COUNT, 7, &original), 0);
    for (size_t i = 0; i < all.num_devices; i++) {
        struct pjrt_buffer *copy =
            ASK(Buffer_CopyToDevice, .buffer = original, .dst_device = all.devices[i]).dst_buffer;
        assert_ptr_equal(ASK(Buffer_Device, .buffer = copy).device, all.devices[i]);
        assert_int_equal(expect(copy, 7), 0);
        destroy_all(&copy, 1);
    }
    destroy_all(&original, 1);
}

TEST(mistakes_are_refused_in_words) {
    struct pjrt_executable *executable = sums(), *none;
    struct pjrt_buffer *buffers[4] = {0};
    assert_refused(compile("sums", "hlo", &none), UNIMPLEMENTED, "\"hlo\"");
    assert_refused(compile("no fft here", "mlir", &none), UNIMPLEMENTED, "no fft here");
    assert_refused(compile("", "mlir", &none), INTERNAL, "interrupted");
    assert_refused(call_slot(SLOT_Executable_Serialize, NULL), UNIMPLEMENTED, "PJRT_Executable_Serialize");
    assert_refused(call_slot(PJRT_SLOT_COUNT - 1, NULL), UNIMPLEMENTED, "does not implement");
    assert_refused(CALL(Client_BufferFromHostBuffer, .type = PJRT_Buffer_Type_BF16, .device = device),
                   UNIMPLEMENTED, "bfloat16");
    assert_refused(filled(-1, 0, &buffers[0]), INVALID_ARGUMENT, "size -1");
    assert_refused(filled(INT64_MAX / 8, 0, &buffers[0]), RESOURCE_EXHAUSTED, "does not fit");

    assert_int_equal(filled(COUNT, 1, &buffers[0]) + filled(COUNT + 1, 2, &buffers[1]), 0);
    assert_refused(execute(executable, buffers, true), INVALID_ARGUMENT, "argument 1 has 36 bytes");
    assert_refused(expect(buffers[1], 2), INVALID_ARGUMENT, "do not fit");
    assert_int_equal(expect(buffers[0], 1), 0);
    CALL(Buffer_Delete, .buffer = buffers[0]);
    assert_refused(execute(executable, buffers, true), INVALID_ARGUMENT, "argument 0 has been deleted");
    assert_refused(expect(buffers[0], 1), INVALID_ARGUMENT, "deleted");
    CALL(LoadedExecutable_Delete, .executable = executable);
    assert_true(ASK(LoadedExecutable_IsDeleted, .executable = executable).is_deleted);
    assert_refused(execute(executable, buffers, true), INVALID_ARGUMENT, "executable has been deleted");
    destroy_all(buffers, LENGTH(buffers));
    CALL(LoadedExecutable_Destroy, .executable = executable);
    assert_int_equal(bytes_in_use(), 0);
}

static size_t reported_nodes;

static void note_nodes(const char *name, size_t name_size, const grtGraphExecInfo *info) {
    (void)name, (void)name_size;
    reported_nodes = info->nodes;
}

TEST(a_graph_survives_the_freeing_of_its_last_arguments) {
    struct pjrt_executable *executable = sums();
    for (int round = 0; round < 3; round++) {
        assert_int_equal(call_and_check(executable, round, true), 0);
        assert_grt(grtPjrtUpload(note_nodes));
        pthread_mutex_lock(&device->lock);
        pool_trim(device);
        pthread_mutex_unlock(&device->lock);
    }
    assert_int_equal(reported_nodes, 8);
    CALL(LoadedExecutable_Destroy, .executable = executable);
    assert_int_equal(ASK(Device_MemoryStats, .device = device).pool_bytes, 256);
}

static void call_often(struct worker *worker) {
    for (int i = 0; i < 10; i++)
        if (call_and_check(worker->job, 100 * worker->index + i, i % 2))
            snprintf(worker->failure, sizeof worker->failure, "call %d went wrong: %s", i, message);
}

TEST(threads_share_an_executable) {
    struct pjrt_executable *executable = sums();
    run_workers(4, call_often, executable);
    CALL(LoadedExecutable_Destroy, .executable = executable);
    assert_int_equal(bytes_in_use(), 0);
}

TEST(each_allocation_may_fail) {
    open_plugin();
    int refusals = 0;
    for (int failing = 0, fired = true; fired; failing++) {
        struct pjrt_executable *executable;
        allocations_left = failing;
        int result = compile("sums", "mlir", &executable);
        if (!result) result = call_and_check(executable, failing, failing % 2);
        fired = allocations_left < 0;
        allocations_left = -1;
        assert_true(result == 0 || (fired && result == PJRT_Error_Code_RESOURCE_EXHAUSTED));
        refusals += result != 0;
        if (executable) assert_int_equal(call_and_check(executable, 5, true), 0);
        CALL(LoadedExecutable_Destroy, .executable = executable);
        assert_int_equal(bytes_in_use(), 0);
    }
    assert_true(refusals > 20);
}

TEST_GROUP(plugin, cmocka_unit_test(devices_and_memories_are_described),
           cmocka_unit_test(an_executable_is_described),
           cmocka_unit_test(a_call_returns_before_its_work_is_done),
           cmocka_unit_test(a_buffer_is_copied_to_every_device),
           cmocka_unit_test(mistakes_are_refused_in_words),
           cmocka_unit_test(a_graph_survives_the_freeing_of_its_last_arguments),
           cmocka_unit_test(threads_share_an_executable), cmocka_unit_test(each_allocation_may_fail));
