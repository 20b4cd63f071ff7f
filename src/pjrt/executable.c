/* Compiling, describing and freeing executables. */
#include "pjrt/executable.h"

struct pjrt_compilation {
    struct pjrt_client *client;
    struct pjrt_executable *executable;
    grtError_t error;
};

static _Atomic pjrt_compiler installed_compiler;
static int64_t readable_version[3];

void grtPjrtSetCompiler(pjrt_compiler compiler, const int64_t stablehlo_version[3]) {
    memcpy(readable_version, stablehlo_version, sizeof readable_version);
    installed_compiler = compiler;
}

/* Without this, JAX writes a version that is months old, and fails on operations that are newer. */
PJRT_CALL(Plugin_Attributes) {
    static const char name[] = "stablehlo_current_version";
    static const struct PJRT_NamedValue version = {.struct_size = sizeof version,
                                                   .name = name,
                                                   .name_size = sizeof name - 1,
                                                   .type = PJRT_NamedValue_kInt64List,
                                                   .int64_array_value = readable_version,
                                                   .value_size = COUNT_OF(readable_version)};
    args->attributes = &version;
    args->num_attributes = installed_compiler != NULL;
    return grtSuccess;
}

/* clang-format off */
#define PROGRAM_LISTS(X) \
    X(name) X(device_assignment) X(inputs) X(outputs) X(output_dims) X(buffers) X(nodes) X(arguments) \
    X(dependencies)
/* clang-format on */

/* Queued launches still finish, since the constants' next users follow them in the stream. */
static void unload(struct pjrt_executable *executable) {
    const struct program_buffer *buffers = executable->program.buffers.at;
    pthread_mutex_lock(&executable->device->lock);
    executable_drop_graph(executable);
    for (size_t i = 0; !executable->is_deleted && i < executable->program.buffers.count; i++)
        if (buffers[i].storage == STORAGE_CONSTANT)
            pool_give(executable->device, buffers[i].bytes, executable->addresses[i]);
    executable->is_deleted = true;
    pthread_mutex_unlock(&executable->device->lock);
}

static void release(struct pjrt_executable *executable) {
    if (!executable || !ref_drop(&executable->refs)) return;
    if (executable->device) unload(executable);
#define FREE_LIST(list) heap_free((void *)executable->program.list.at);
    PROGRAM_LISTS(FREE_LIST)
    void *arrays[] = {executable->types,        executable->ranks,     executable->memory_kind_sizes,
                      executable->memory_kinds, executable->addresses, executable->bound,
                      executable->nodes,        executable->pointers,  executable->parameters};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        heap_free(arrays[i]);
    heap_free(executable);
}

static grtError_t copy_program(struct pjrt_executable *to, const struct program_description *from) {
#define COPY_LIST(list)                                                                                      \
    to->program.list.count = from->list.count;                                                               \
    to->program.list.at = heap_copy(from->list.at, from->list.count, sizeof *from->list.at);                 \
    if (!to->program.list.at) return FAIL_NO_MEMORY();
    PROGRAM_LISTS(COPY_LIST)

    size_t outputs = from->outputs.count;
    to->types = NEW_ARRAY(int, outputs);
    to->ranks = NEW_ARRAY(size_t, outputs);
    to->memory_kinds = NEW_ARRAY(const char *, outputs);
    to->memory_kind_sizes = NEW_ARRAY(size_t, outputs);
    to->addresses = NEW_ARRAY(void *, from->buffers.count);
    to->bound = NEW_ARRAY(void *, from->buffers.count);
    to->nodes = NEW_ARRAY(grtGraphNode_t, from->nodes.count);
    to->pointers = NEW_ARRAY(void *, from->arguments.count);
    to->parameters = NEW_ARRAY(void *, from->arguments.count);
    if (!to->types || !to->ranks || !to->memory_kinds || !to->memory_kind_sizes || !to->addresses ||
        !to->bound || !to->nodes || !to->pointers || !to->parameters)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < outputs; i++) {
        to->types[i] = from->outputs.at[i].type;
        to->ranks[i] = from->outputs.at[i].rank;
        to->memory_kinds[i] = MEMORY_KIND;
        to->memory_kind_sizes[i] = strlen(MEMORY_KIND);
    }
    return grtSuccess;
}

/* The device's lock is held. */
static grtError_t upload_constants(struct pjrt_executable *executable) {
    struct pjrt_device *device = executable->device;
    TRY(device_open(device));
    for (size_t i = 0; i < executable->program.buffers.count; i++) {
        const struct program_buffer *buffer = &executable->program.buffers.at[i];
        if (buffer->storage != STORAGE_CONSTANT) continue;
        TRY(pool_take(device, buffer->bytes, &executable->addresses[i]));
        TRY(noted(grtMemcpyAsync(executable->addresses[i], buffer->contents, buffer->bytes,
                                 grtMemcpyHostToDevice, device->stream)));
    }
    return grtSuccess;
}

static grtError_t load(struct pjrt_compilation *compilation, const struct program_description *program) {
    struct pjrt_executable *executable = compilation->executable = NEW(struct pjrt_executable);
    if (!executable) return FAIL_NO_MEMORY();
    ref_init(&executable->refs);
    TRY(copy_program(executable, program));
    TRY(client_device(compilation->client, program->device, &executable->device));
    pthread_mutex_lock(&executable->device->lock);
    grtError_t error = upload_constants(executable);
    pthread_mutex_unlock(&executable->device->lock);
    return error;
}

void grtPjrtAccept(struct pjrt_compilation *compilation, const struct program_description *program) {
    compilation->error = load(compilation, program);
}

void grtPjrtRefuse(struct pjrt_compilation *compilation, grtError_t error, const char *reason) {
    compilation->error = FAIL(error, "%s", reason);
}

PJRT_CALL(Client_Compile) {
    static const char format[] = "mlir";
    const struct PJRT_Program *program = args->program;
    pjrt_compiler compile = installed_compiler;
    if (program->format_size != strlen(format) || memcmp(program->format, format, strlen(format)) != 0)
        return FAIL(grtErrorNotSupported, "graphrt compiles StableHLO, and not the format \"%.*s\"",
                    (int)program->format_size, program->format);
    if (!compile)
        return FAIL(grtErrorNotInitialized, "the plug-in was not loaded by the Python package graphrt, which "
                                            "holds its compiler");
    struct pjrt_compilation compilation = {.client = args->client,
                                           .error = FAIL(grtErrorUnknown, "the compiler was interrupted")};
    compile(&compilation, program->code, program->code_size, args->compile_options,
            args->compile_options_size);
    if (compilation.error == grtSuccess)
        args->executable = compilation.executable;
    else
        release(compilation.executable);
    return compilation.error;
}

PJRT_CALL(Executable_Destroy) {
    release(args->executable);
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_Destroy) {
    if (args->executable) unload(args->executable);
    release(args->executable);
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_Delete) {
    unload(args->executable);
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_IsDeleted) {
    pthread_mutex_lock(&args->executable->device->lock);
    args->is_deleted = args->executable->is_deleted;
    pthread_mutex_unlock(&args->executable->device->lock);
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_GetExecutable) {
    ref_take(&args->loaded_executable->refs);
    args->executable = args->loaded_executable;
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_AddressableDevices) {
    args->addressable_devices = args->executable->device->as_list;
    args->num_addressable_devices = 1;
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_AddressableDeviceLogicalIds) {
    static const struct PJRT_LogicalDeviceIds only = {0, 0};
    args->addressable_device_logical_ids = &only;
    args->num_addressable_device_logical_ids = 1;
    return grtSuccess;
}

PJRT_CALL(LoadedExecutable_GetDeviceAssignment) {
    args->serialized_bytes = args->executable->program.device_assignment.at;
    args->serialized_bytes_size = args->executable->program.device_assignment.count;
    args->serialized_device_assignment = NULL;
    args->serialized_device_assignment_deleter = pjrt_keep;
    return grtSuccess;
}

PJRT_CALL(Executable_Name) {
    args->executable_name = args->executable->program.name.at;
    args->executable_name_size = args->executable->program.name.count;
    return grtSuccess;
}

PJRT_CALL(Executable_NumReplicas) {
    args->num_replicas = 1;
    return grtSuccess;
}

PJRT_CALL(Executable_NumPartitions) {
    args->num_partitions = 1;
    return grtSuccess;
}

PJRT_CALL(Executable_NumOutputs) {
    args->num_outputs = args->executable->program.outputs.count;
    return grtSuccess;
}

PJRT_CALL(Executable_OutputElementTypes) {
    args->output_types = args->executable->types;
    args->num_output_types = args->executable->program.outputs.count;
    return grtSuccess;
}

PJRT_CALL(Executable_OutputDimensions) {
    args->num_outputs = args->executable->program.outputs.count;
    args->dims = args->executable->program.output_dims.at;
    args->dim_sizes = args->executable->ranks;
    return grtSuccess;
}

PJRT_CALL(Executable_OutputMemoryKinds) {
    args->num_outputs = args->executable->program.outputs.count;
    args->memory_kinds = args->executable->memory_kinds;
    args->memory_kind_sizes = args->executable->memory_kind_sizes;
    return grtSuccess;
}
