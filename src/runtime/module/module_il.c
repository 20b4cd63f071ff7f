#include "runtime/module/module_il.h"

#include "base/settings.h"
#include "base/text.h"
#include "runtime/device/program.h"
#include "spirv/translate.h"

#include <string.h>

static void free_note(void *spirv) {
    spirv_free(spirv);
}

static grtError_t check_address_bits(const struct device *device, const struct spirv_module *spirv) {
    cl_uint bits;
    TRY(CL(clGetDeviceInfo, device->id, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
    if (bits == spirv->address_bits) return grtSuccess;
    return FAIL(grtErrorInvalidImage, "the SPIR-V module has %u-bit addresses, but %s has %u-bit ones",
                spirv->address_bits, device->name, bits);
}

/* Drivers provide some imports themselves, so one is at fault only if the failure's details name it. */
static bool blame_imports(const struct spirv_module *spirv, const char *details) {
    struct text names = {0};
    for (size_t i = 0; details && i < spirv->imported_functions.count; i++)
        if (strstr(details, spirv->imported_functions.at[i]))
            text_printf(&names, "%s%s", names.length ? ", " : "", spirv->imported_functions.at[i]);
    bool found = names.length > 0;
    if (found)
        error_note("the SPIR-V module has an unresolved import, the function %s; link it first, as with "
                   "spirv-link. %s",
                   text_view(&names), error_cause());
    text_free(&names);
    return found;
}

static grtError_t build_in_driver(struct device *device, const struct spirv_module *spirv,
                                  const char *options, struct module **module) {
    cl_int status;
    cl_program program = clCreateProgramWithIL(device->context, spirv->words,
                                               spirv->word_count * sizeof *spirv->words, &status);
    if (status == CL_INVALID_VALUE)
        return FAIL(grtErrorInvalidImage, "the driver of %s refuses the SPIR-V module", device->name);
    TRY(cl_result("clCreateProgramWithIL", status));
    grtError_t error = program_build(device, program, options);
    if (error == grtSuccess) return module_adopt(device, program, NULL, options, module);
    clReleaseProgram(program);
    blame_imports(spirv, strchr(error_cause(), '\n'));
    return error;
}

static grtError_t build_translation(struct device *device, struct spirv_module *spirv, const char *options,
                                    struct module **module) {
    const struct spirv_target target = {.has_ptx = device->quirks[QUIRK_NAMED_BARRIERS],
                                        .has_cycle_counter =
                                            !device->is_gpu && !device->quirks[QUIRK_SIMULATED_TIME]};
    char *source;
    TRY(spirv_translate(spirv, &target, &source));
    /* Warnings about generated code help nobody, and some drivers print them. */
    struct text flags = {0};
    text_printf(&flags, "-w %s", options ? options : "");
    grtError_t error =
        flags.failed ? FAIL_NO_MEMORY() : module_build(device, source, text_view(&flags), module);
    text_free(&flags);
    heap_free(source);
    if (error != grtErrorInvalidImage) return error;
    return FAIL(grtErrorNotSupported, "the SPIR-V module's translation to OpenCL C does not build: %s",
                error_cause());
}

/* The translation is preferred even where the driver takes SPIR-V. A fused kernel is OpenCL C, and only then
 * does it go through the same compiler, with the same rounding, as the plain launch. */
static grtError_t build(struct device *device, struct spirv_module *spirv, const char *options,
                        struct module **module) {
    TRY(check_address_bits(device, spirv));
    grtError_t error = build_translation(device, spirv, options, module);
    if (error != grtErrorNotSupported) return error;
    if (device->takes_spirv) {
        struct settings settings;
        if (settings_read(&settings) == grtSuccess && settings.log >= LOG_INFO)
            log_line("%s; the driver builds the module itself, and its kernels do not fuse", error_cause());
        return build_in_driver(device, spirv, options, module);
    }
    if (blame_imports(spirv, strstr(error_cause(), "OpFunctionCall"))) return grtErrorInvalidImage;
    return FAIL(error, "device %d, %s (%s), does not take SPIR-V, and %s", device->number, device->name,
                device->driver, error_cause());
}

grtError_t module_build_il(struct device *device, const void *spirv, size_t bytes, const char *options,
                           struct module **module) {
    struct spirv_module *read;
    TRY(spirv_read(spirv, bytes, &read));
    grtError_t error = build(device, read, options, module);
    if (error == grtSuccess)
        module_keep_note(*module, MODULE_NOTE_SPIRV, read, free_note);
    else
        spirv_free(read);
    return error;
}

/* A program that the user built may have come from SPIR-V too. */
static grtError_t read_imported_program(struct module *module) {
    size_t bytes = 0;
    if (clGetProgramInfo(module->program, CL_PROGRAM_IL, 0, NULL, &bytes) != CL_SUCCESS || bytes == 0)
        return grtSuccess;
    void *copy = heap_alloc(bytes, 1);
    if (!copy) return FAIL_NO_MEMORY();
    struct spirv_module *read;
    grtError_t error = CL(clGetProgramInfo, module->program, CL_PROGRAM_IL, bytes, copy, NULL);
    if (error == grtSuccess) error = spirv_read(copy, bytes, &read);
    if (error == grtSuccess) module_keep_note(module, MODULE_NOTE_SPIRV, read, free_note);
    heap_free(copy);
    return error;
}

static struct parameter as_parameter(struct spirv_parameter read) {
    static const enum parameter_kind kinds[] = {[SPIRV_VALUE] = PARAMETER_VALUE,
                                                [SPIRV_GLOBAL] = PARAMETER_GLOBAL,
                                                [SPIRV_CONSTANT] = PARAMETER_CONSTANT,
                                                [SPIRV_LOCAL] = PARAMETER_LOCAL,
                                                [SPIRV_OPAQUE] = PARAMETER_OPAQUE};
    if (read.kind != SPIRV_VALUE) read.size = read.alignment = sizeof(void *);
    return (struct parameter){.kind = kinds[read.kind], .size = read.size, .alignment = read.alignment};
}

grtError_t module_il_parameters(struct function *function, bool *found) {
    struct module *module = function->module;
    if (!module->source && module->device->takes_spirv && !module_note(module, MODULE_NOTE_SPIRV))
        TRY(read_imported_program(module));
    const struct spirv_module *spirv = module_note(module, MODULE_NOTE_SPIRV);
    const struct spirv_kernel *kernel =
        spirv ? (module->source ? spirv_translated_kernel : spirv_find_kernel)(spirv, function->name) : NULL;
    *found = kernel != NULL;
    if (!kernel) return grtSuccess;
    if (module->source) {
        function->symbol = function->name;
        function->name = heap_string(kernel->name);
        if (!function->name) return FAIL_NO_MEMORY();
    }
    if (kernel->parameter_count != function->parameter_count)
        return FAIL(grtErrorNotSupported,
                    "kernel %s has %zu parameters in the SPIR-V module, but %zu in the driver",
                    function->name, kernel->parameter_count, function->parameter_count);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        function->parameters[i] = as_parameter(kernel->parameters[i]);
    return grtSuccess;
}

const struct ir_function *module_il_function(const struct function *function, const struct ir_module **ir) {
    const struct spirv_module *spirv =
        function->symbol ? module_note(function->module, MODULE_NOTE_SPIRV) : NULL;
    if (!spirv) return NULL;
    *ir = &spirv->ir;
    return spirv_translated_kernel(spirv, function->symbol)->function;
}
