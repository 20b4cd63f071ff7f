#include "hip/load.h"

#include "runtime/module/module_il.h"
#include "runtime/op/op.h"

enum hip_warps hip_device_warps(const struct device *device) {
    enum { INTEL_SUB_GROUP_SIZES = 0x4108 };
    size_t sizes[16] = {0};
    if (device->quirks[QUIRK_NAMED_BARRIERS]) return WARPS_IN_PTX;
    if (!device->quirks[QUIRK_SUB_GROUPS_WAIT_FOR_GROUP])
        clGetDeviceInfo(device->id, INTEL_SUB_GROUP_SIZES, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] == HIP_WARP_SIZE) return WARPS_AS_SUB_GROUPS;
    return WARPS_IN_ROUNDS;
}

/* HIP rounds float division and square roots correctly, where OpenCL allows an error of several ulps. */
static const char *build_options(const struct device *device) {
    cl_device_fp_config floats = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    return floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-cl-fp32-correctly-rounded-divide-sqrt" : NULL;
}

grtError_t hip_build_kernel(const struct image_header *image, const struct image_kernel *kernel,
                            struct device *device, struct function **function) {
    struct module *module;
    grtFunction_t handle;
    const char *title = image_at(image, kernel->title);
    if (kernel->follows_pointers && device->memory_model == MEMORY_BUFFERS)
        return FAIL(grtErrorNotSupported,
                    "kernel %s follows a pointer that is stored in memory, which %s (%s) cannot do", title,
                    device->name, device->driver);
    bool emulates = kernel->spirv_without_warps.count && hip_device_warps(device) == WARPS_IN_ROUNDS;
    struct image_span spirv = emulates ? kernel->spirv_without_warps : kernel->spirv;
    grtError_t error =
        module_build_il(device, image_at(image, spirv.offset), spirv.count, build_options(device), &module);
    if (error != grtSuccess) return FAIL(error, "kernel %s: %s", title, error_cause());
    error = module_function(module, image_at(image, kernel->entry), function);
    if (error == grtSuccess) error = function_publish(*function, &handle);
    if (error != grtSuccess) module_release(module);
    return error;
}

/* Not on a stream, since the first use may come during a capture. */
static grtError_t run_now(struct op *op) {
    grtError_t error = op_run_on_host(op);
    op_release(op);
    return error;
}

static grtError_t upload(char *to, const void *from, size_t bytes) {
    struct op *op;
    TRY(op_from_linear_copy(to, from, bytes, grtMemcpyHostToDevice, &op));
    return run_now(op);
}

static grtError_t initialise(const struct image_header *image, const struct image_variable *variable,
                             char *base, struct allocation *const *all) {
    size_t given = variable->data.count;
    if (given) TRY(upload(base, image_at(image, variable->data.offset), given));
    if (given < variable->size) {
        struct op *op;
        TRY(op_from_fill_params(
            &(grtMemsetParams){
                .dst = base + given, .elementSize = 1, .height = 1, .width = variable->size - given},
            &op));
        TRY(run_now(op));
    }
    const struct image_relocation *relocations = image_at(image, variable->relocations.offset);
    for (size_t i = 0; i < variable->relocations.count; i++) {
        uint64_t target = (uintptr_t)all[relocations[i].variable]->base + relocations[i].addend;
        TRY(upload(base + relocations[i].offset, &target, sizeof target));
    }
    return grtSuccess;
}

grtError_t hip_create_variables(const struct image_header *image, struct device *device,
                                struct allocation ***variables) {
    const struct image_variable *described = image_at(image, image->variables.offset);
    struct allocation **created = NEW_ARRAY(struct allocation *, image->variables.count);
    grtError_t error = created ? grtSuccess : FAIL_NO_MEMORY();
    for (size_t i = 0; error == grtSuccess && i < image->variables.count; i++)
        error = allocation_create(device, ALLOCATION_DEVICE, described[i].size, &created[i]);
    for (size_t i = 0; error == grtSuccess && i < image->variables.count; i++)
        error = initialise(image, &described[i], created[i]->base, created);
    if (error == grtSuccess)
        *variables = created;
    else
        hip_free_variables(created, image->variables.count);
    return error;
}

void hip_free_variables(struct allocation **variables, size_t count) {
    for (size_t i = 0; variables && i < count; i++)
        allocation_free(variables[i]);
    heap_free(variables);
}
