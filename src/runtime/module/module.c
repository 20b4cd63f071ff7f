#include "runtime/module/module.h"

#include "base/limits.h"
#include "base/text.h"
#include "runtime/device/import_cache.h"
#include "runtime/device/program.h"
#include "runtime/module/binder.h"
#include "runtime/module/module_unit.h"
#include "runtime/module/signature.h"

#include <string.h>

grtError_t module_adopt(struct device *device, cl_program program, const char *source, const char *options,
                        struct module **module) {
    struct module *created = NEW(struct module);
    if (!created) {
        clReleaseProgram(program);
        return FAIL_NO_MEMORY();
    }
    ref_init(&created->refs);
    lock_init(&created->lock, LOCK_MODULE);
    created->device = device;
    created->program = program;
    created->source = source ? heap_string(source) : NULL;
    created->options = heap_string(options ? options : "");
    grtError_t error =
        created->options && (created->source || !source) ? module_unit_snapshot(created) : FAIL_NO_MEMORY();
    if (error == grtSuccess)
        *module = created;
    else
        module_release(created);
    return error;
}

grtError_t module_build(struct device *device, const char *source, const char *options,
                        struct module **module) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0) source += strlen(byte_order_mark);
    REQUIRE(*source, "the source is empty");
    REQUIRE(strnlen(source, (size_t)LIMIT_SOURCE_BYTES + 1) <= LIMIT_SOURCE_BYTES,
            "the source is longer than the limit of %d bytes", LIMIT_SOURCE_BYTES);
    cl_program program;
    TRY(program_from_source(device, source, options, &program));
    return module_adopt(device, program, source, options, module);
}

static void function_free(struct function *function) {
    binder_free(function->binder);
    binder_free(function->offset_binder);
    heap_free(function->name);
    heap_free(function->symbol);
    heap_free(function->parameters);
    heap_free(function);
}

static void forget_functions(struct module *module) {
    for (size_t i = 0; i < module->functions.count; i++)
        function_free(module->functions.at[i]);
    ARRAY_FREE(module->functions);
}

struct module *module_retain(struct module *module) {
    ref_take(&module->refs);
    return module;
}

void module_release(struct module *module) {
    if (!module || !ref_drop(&module->refs)) return;
    import_cache_remove(module->import_entry);
    for (size_t i = MODULE_NOTE_COUNT; i-- > 0;)
        if (module->notes[i].data) module->notes[i].destroy(module->notes[i].data);
    forget_functions(module);
    if (module->anchor) clReleaseKernel(module->anchor);
    if (module->null_stand_in) clReleaseMemObject(module->null_stand_in);
    if (module->offset_program) clReleaseProgram(module->offset_program);
    clReleaseProgram(module->program);
    lock_destroy(&module->lock);
    heap_free(module->source);
    heap_free(module->options);
    heap_free(module);
}

/* OpenCL allows NULL for a buffer, but clvk does not. */
static void try_null_argument(const struct function *function, cl_kernel kernel) {
    cl_mem null = NULL;
    cl_uint index = 0;
    while (index < function->parameter_count && !parameter_is_pointer(&function->parameters[index]))
        index++;
    if (index < function->parameter_count &&
        clSetKernelArg(kernel, index, sizeof(cl_mem), &null) == CL_INVALID_MEM_OBJECT)
        function->module->device->refuses_null_buffers = true;
}

static grtError_t describe_functions(struct module *module, const cl_kernel *kernels, size_t count) {
    if (!ARRAY_RESERVE(module->functions, count)) return FAIL_NO_MEMORY();
    while (module->functions.count < count) {
        struct function *function = NEW(struct function);
        if (!function) return FAIL_NO_MEMORY();
        function->module = module;
        module->functions.at[module->functions.count++] = function;
    }
    TRY(signatures_read(module, kernels));
    for (size_t i = 0; i < count; i++) {
        struct function *function = module->functions.at[i];
        try_null_argument(function, kernels[i]);
        TRY(binder_create(function, module->program, "", &function->binder));
    }
    return grtSuccess;
}

/* All at once, so that one probe finds the parameter sizes of every kernel. */
static grtError_t list_functions(struct module *module) {
    cl_uint count = 0;
    if (module->functions.count) return grtSuccess;
    TRY(CL(clCreateKernelsInProgram, module->program, 0, NULL, &count));
    if (count == 0) return grtSuccess;
    cl_kernel *kernels = NEW_ARRAY(cl_kernel, count);
    if (!kernels) return FAIL_NO_MEMORY();
    grtError_t error = CL(clCreateKernelsInProgram, module->program, count, kernels, NULL);
    if (error == grtSuccess) {
        error = describe_functions(module, kernels, count);
        while (count > 0)
            clReleaseKernel(kernels[--count]);
    }
    heap_free(kernels);
    if (error != grtSuccess) forget_functions(module);
    return error;
}

static struct function *find_function(const struct module *module, const char *name) {
    for (size_t i = 0; i < module->functions.count; i++)
        if (strcmp(module->functions.at[i]->name, name) == 0) return module->functions.at[i];
    return NULL;
}

static grtError_t add_function(struct module *module, cl_kernel kernel, const struct parameter *parameters,
                               struct function **function) {
    struct function *added = NEW(struct function);
    if (!added) return FAIL_NO_MEMORY();
    added->module = module;
    grtError_t error = signature_adopt(added, kernel, parameters);
    if (error == grtSuccess) error = binder_create(added, module->program, "", &added->binder);
    if (error == grtSuccess && !ARRAY_PUSH(module->functions, added)) error = FAIL_NO_MEMORY();
    if (error == grtSuccess)
        *function = added;
    else
        function_free(added);
    return error;
}

grtError_t module_add_function(struct module *module, cl_kernel kernel, const char *name,
                               const struct parameter *parameters, struct function **function) {
    lock_acquire(&module->lock);
    *function = find_function(module, name);
    grtError_t error = *function ? grtSuccess : add_function(module, kernel, parameters, function);
    lock_release(&module->lock);
    return error;
}

struct function *module_added_function(struct module *module, const char *name) {
    lock_acquire(&module->lock);
    struct function *function = find_function(module, name);
    lock_release(&module->lock);
    return function;
}

grtError_t module_function(struct module *module, const char *name, struct function **function) {
    lock_acquire(&module->lock);
    grtError_t error = list_functions(module);
    lock_release(&module->lock);
    TRY(error);
    /* Recording will read the source there. That may build a probe, which a launch must not wait for. */
    const struct unit *unit;
    if (module->device->quirks[QUIRK_RECORD_DROPS_GROUP_SIZE]) module_unit(module, &unit);
    *function = find_function(module, name);
    if (*function) return grtSuccess;
    struct text known = {0};
    for (size_t i = 0; i < module->functions.count; i++)
        text_printf(&known, "%s%s", i ? ", " : "", module->functions.at[i]->name);
    error_note("the module has no kernel named \"%s\"; it has %s", name,
               known.length ? text_view(&known) : "none");
    text_free(&known);
    return grtErrorNotFound;
}

static grtError_t build_offset_program(struct module *module, const char *source) {
    cl_int status = CL_SUCCESS;
    if (module->device->refuses_null_buffers && !module->null_stand_in)
        module->null_stand_in = clCreateBuffer(module->device->context, CL_MEM_READ_WRITE, 1, NULL, &status);
    TRY(cl_result("clCreateBuffer", status));
    return program_from_source(module->device, source, module->options, &module->offset_program);
}

grtError_t function_prepare_offsets(struct function *function) {
    struct module *module = function->module;
    if (function->offset_binder) return grtSuccess;
    lock_acquire(&module->lock);
    bool built = module->offset_program != NULL;
    lock_release(&module->lock);
    char *source = NULL;
    if (!built) TRY(module_offset_source(module, &source));

    struct binder *binder;
    grtError_t error = grtSuccess;
    lock_acquire(&module->lock);
    if (!module->offset_program) error = build_offset_program(module, source);
    if (error == grtSuccess && !function->offset_binder) {
        error = binder_create(function, module->offset_program, OFFSET_KERNEL_PREFIX, &binder);
        if (error == grtSuccess) function->offset_binder = binder;
    }
    lock_release(&module->lock);
    heap_free(source);
    return error;
}

void *module_note(struct module *module, enum module_note which) {
    return module->notes[which].data;
}

void *module_keep_note(struct module *module, enum module_note which, void *data, void (*destroy)(void *)) {
    void *earlier = NULL;
    if (!atomic_compare_exchange_strong(&module->notes[which].data, &earlier, data)) {
        destroy(data);
        return earlier;
    }
    module->notes[which].destroy = destroy;
    return data;
}
