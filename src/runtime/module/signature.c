#include "runtime/module/signature.h"

#include "base/limits.h"
#include "base/numbers.h"
#include "base/text.h"
#include "runtime/device/program.h"
#include "runtime/memory/memory.h"
#include "runtime/module/module_il.h"
#include "runtime/module/module_unit.h"

#include <stdlib.h>
#include <string.h>

enum { TYPE_NAME_BYTES = 1024, SLOT_ALIGNMENT = 8 };

/* Drivers accept wrong sizes for structs and typedefs, so their sizes come from the compiler: a probe kernel,
 * appended to the module's source, writes them. */
struct size_questions {
    struct text statements;
    ARRAY(struct parameter *) parameters;
    cl_program rebuilt; /* with argument information, if the program's own build left that out */
};

static const struct parameter opaque_parameter = {PARAMETER_OPAQUE, sizeof(void *), sizeof(void *), 0};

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
    const struct ir_type *known = ir_type_named(type, strlen(type));
    parameter->size = parameter->alignment = parameter->kind != PARAMETER_VALUE ? sizeof(void *)
                                             : known                            ? known->size
                                                                                : 0;
    if (parameter->size) return grtSuccess;

    if (!function->module->source) {
        *parameter = opaque_parameter;
        return grtSuccess;
    }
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
    if (device->quirks[QUIRK_LOW_GROUP_LIMIT]) function->max_group_size = device->max_group_size;
    return grtSuccess;
}

grtError_t kernel_name(cl_kernel kernel, char **name) {
    size_t bytes;
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &bytes));
    *name = NEW_ARRAY(char, bytes + 1);
    return *name ? CL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, bytes, *name, NULL)
                 : FAIL_NO_MEMORY();
}

/* All but what the parameters are. */
static grtError_t read_outline(struct function *function, cl_kernel kernel) {
    cl_uint count;
    TRY(kernel_name(kernel, &function->name));
    TRY(CL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    function->parameters = NEW_ARRAY(struct parameter, count);
    if (!function->parameters) return FAIL_NO_MEMORY();
    REQUIRE(count <= LIMIT_PARAMETERS, "kernel %s has %u parameters; the limit is %d", function->name, count,
            LIMIT_PARAMETERS);
    function->parameter_count = count;
    return read_limits(function, kernel);
}

static grtError_t read_parameters(struct function *function, cl_kernel kernel,
                                  struct size_questions *questions) {
    for (cl_uint i = 0; i < function->parameter_count; i++)
        TRY(read_parameter(function, kernel, i, questions));
    return grtSuccess;
}

/* Prints the unit with each kernel that has no parameters as a plain function. True if there was one. */
static bool demote_bare_kernels(const struct unit *unit, struct text *source) {
    bool found = false;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const struct declaration *declaration = &unit->declarations.at[i];
        if (!declares_kernel(declaration) || declaration->parameter_count) {
            unit_print(unit, declaration->tokens, source);
            continue;
        }
        found = true;
        text_printf(source, "void %s(void) %s\n", unit->tokens.at[declaration->name].text,
                    declaration_has_body(declaration) ? "{}" : ";");
    }
    return found;
}

static grtError_t rebuild_with_argument_info(struct module *module, cl_program *program) {
    const struct unit *unit;
    struct text source = {0};
    grtError_t error = FAIL_NO_MEMORY();
    if (!module->device->quirks[QUIRK_ARG_INFO_NEEDS_PARAMETERS] ||
        module_unit(module, &unit) != grtSuccess || !demote_bare_kernels(unit, &source))
        error = program_from_source(module->device, module->source, module->options, program);
    else if (!source.failed)
        error = program_from_source(module->device, text_view(&source), unit->flags, program);
    text_free(&source);
    return error;
}

static grtError_t read_rebuilt_parameters(struct function *function, struct size_questions *questions) {
    cl_int status;
    if (!questions->rebuilt) TRY(rebuild_with_argument_info(function->module, &questions->rebuilt));
    cl_kernel kernel = clCreateKernel(questions->rebuilt, function->name, &status);
    TRY(cl_result("clCreateKernel", status));
    grtError_t error = read_parameters(function, kernel, questions);
    clReleaseKernel(kernel);
    return error;
}

static bool lacks_argument_info(cl_kernel kernel) {
    size_t bytes;
    return clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &bytes) ==
           CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

static grtError_t read_signature(struct function *function, cl_kernel kernel,
                                 struct size_questions *questions) {
    bool from_spirv;
    TRY(read_outline(function, kernel));
    TRY(module_il_parameters(function, &from_spirv));
    if (from_spirv) return grtSuccess;
    if (!function->parameter_count || !lacks_argument_info(kernel))
        return read_parameters(function, kernel, questions);
    if (function->module->source) return read_rebuilt_parameters(function, questions);
    for (size_t i = 0; i < function->parameter_count; i++)
        function->parameters[i] = opaque_parameter;
    return grtSuccess;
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
        function->slot_bytes += round_up(bytes, SLOT_ALIGNMENT);
    }
}

grtError_t signature_adopt(struct function *function, cl_kernel kernel, const struct parameter *parameters) {
    TRY(read_outline(function, kernel));
    memcpy(function->parameters, parameters, function->parameter_count * sizeof *parameters);
    assign_slots(function);
    return grtSuccess;
}

grtError_t signatures_read(struct module *module, const cl_kernel *kernels) {
    struct size_questions questions = {0};
    grtError_t error = grtSuccess;
    for (size_t i = 0; i < module->functions.count && error == grtSuccess; i++)
        error = read_signature(module->functions.at[i], kernels[i], &questions);
    if (error == grtSuccess) error = ask_sizes(module, &questions);
    for (size_t i = 0; i < module->functions.count && error == grtSuccess; i++)
        assign_slots(module->functions.at[i]);
    if (questions.rebuilt) clReleaseProgram(questions.rebuilt);
    text_free(&questions.statements);
    ARRAY_FREE(questions.parameters);
    return error;
}
