#include "runtime/signature.h"

#include "base/limits.h"
#include "base/text.h"
#include "runtime/memory.h"
#include "runtime/module_il.h"

#include <stdlib.h>
#include <string.h>

enum { TYPE_NAME_BYTES = 1024, SLOT_ALIGNMENT = 8 };

/* Drivers accept wrong sizes for structs and typedefs, so their sizes come from the compiler: a probe kernel,
 * appended to the module's source, writes them. */
struct size_questions {
    struct text statements;
    ARRAY(struct parameter *) parameters;
};

/* 0 unless the name is a scalar or vector type of the language. */
static size_t builtin_size(const char *type) {
    static const struct {
        const char *name;
        size_t size;
    } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
    static const struct {
        const char *suffix;
        size_t lanes;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        for (size_t j = 0; j < COUNT_OF(widths) && strncmp(type, scalars[i].name, length) == 0; j++)
            if (strcmp(type + length, widths[j].suffix) == 0) return scalars[i].size * widths[j].lanes;
    }
    return 0;
}

static enum parameter_kind classify(cl_kernel_arg_address_qualifier space,
                                    cl_kernel_arg_access_qualifier access, const char *type) {
    if (access != CL_KERNEL_ARG_ACCESS_NONE || strcmp(type, "sampler_t") == 0 || strcmp(type, "queue_t") == 0)
        return PARAMETER_OPAQUE;
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) return PARAMETER_GLOBAL;
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) return PARAMETER_CONSTANT;
    return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? PARAMETER_LOCAL : PARAMETER_VALUE;
}

static grtError_t read_parameter(const struct function *function, cl_kernel kernel, cl_uint index,
                                 struct size_questions *questions) {
    struct parameter *parameter = &function->parameters[index];
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    char type[TYPE_NAME_BYTES];
    TRY(CL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
    TRY(CL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL));
    TRY(CL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
    parameter->kind = classify(space, access, type);
    parameter->size = parameter->alignment =
        parameter->kind == PARAMETER_VALUE ? builtin_size(type) : sizeof(void *);
    if (parameter->size) return grtSuccess;

    if (!function->module->source)
        return FAIL(grtErrorNotSupported,
                    "parameter %u of kernel %s has type %s, whose size cannot be found without source", index,
                    function->name, type);
    text_printf(&questions->statements, "*grt_answer++ = sizeof(%s); *grt_answer++ = __alignof__(%s);\n",
                type, type);
    return ARRAY_PUSH(questions->parameters, parameter) ? grtSuccess : FAIL_NO_MEMORY();
}

static grtError_t read_limits(struct function *function, cl_kernel kernel) {
    const struct device *device = function->module->device;
    cl_ulong local_bytes;
    TRY(CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t),
           &function->max_group_size, NULL));
    TRY(CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
           sizeof function->required_group, function->required_group, NULL));
    TRY(CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
           &local_bytes, NULL));
    function->static_local_bytes = local_bytes;
    if (device->quirks & QUIRK_LOW_GROUP_LIMIT) function->max_group_size = device->max_group_size;
    return grtSuccess;
}

static grtError_t read_signature(struct function *function, cl_kernel kernel,
                                 struct size_questions *questions) {
    size_t name_bytes;
    cl_uint count;
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_bytes));
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    function->name = NEW_ARRAY(char, name_bytes + 1);
    function->parameters = NEW_ARRAY(struct parameter, count);
    if (!function->name || !function->parameters) return FAIL_NO_MEMORY();
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, name_bytes, function->name, NULL));
    REQUIRE(count <= LIMIT_PARAMETERS, "kernel %s has %u parameters; the limit is %d", function->name, count,
            LIMIT_PARAMETERS);
    function->parameter_count = count;
    bool from_spirv;
    TRY(module_il_parameters(function, &from_spirv));
    for (cl_uint i = 0; i < count && !from_spirv; i++)
        TRY(read_parameter(function, kernel, i, questions));
    return read_limits(function, kernel);
}

static grtError_t ask_sizes(const struct module *module, const struct size_questions *questions) {
    size_t count = questions->parameters.count;
    if (count == 0) return grtSuccess;
    struct text source = {.failed = questions->statements.failed};
    text_add(&source, module->source);
    /* Two newlines, in case the source ends in a backslash. */
    text_printf(&source, "\n\n__kernel void grt_sizes(__global unsigned *grt_answer) {\n%s}\n",
                text_view(&questions->statements));
    uint32_t *answers = NEW_ARRAY(uint32_t, 2 * count);
    grtError_t error = answers && !source.failed ? probe_run(module->device, text_view(&source),
                                                             module->options, "grt_sizes", answers, 2 * count)
                                                 : FAIL_NO_MEMORY();
    for (size_t i = 0; i < count && error == grtSuccess; i++) {
        questions->parameters.at[i]->size = answers[2 * i];
        questions->parameters.at[i]->alignment = answers[2 * i + 1];
    }
    if (error == grtErrorInvalidImage)
        error_note("cannot find the sizes of the kernels' parameters: %s", error_cause());
    heap_free(answers);
    text_free(&source);
    return error;
}

static void assign_slots(struct function *function) {
    for (size_t i = 0; i < function->parameter_count; i++) {
        struct parameter *parameter = &function->parameters[i];
        size_t bytes = parameter_is_pointer(parameter) ? sizeof(struct location) : parameter->size;
        parameter->slot = function->slot_bytes;
        function->slot_bytes += (bytes + SLOT_ALIGNMENT - 1) / SLOT_ALIGNMENT * SLOT_ALIGNMENT;
    }
}

grtError_t signatures_read(struct module *module, const cl_kernel *kernels) {
    struct size_questions questions = {0};
    grtError_t error = grtSuccess;
    for (size_t i = 0; i < module->functions.count && error == grtSuccess; i++)
        error = read_signature(module->functions.at[i], kernels[i], &questions);
    if (error == grtSuccess) error = ask_sizes(module, &questions);
    for (size_t i = 0; i < module->functions.count && error == grtSuccess; i++)
        assign_slots(module->functions.at[i]);
    text_free(&questions.statements);
    ARRAY_FREE(questions.parameters);
    return error;
}
