/* Reads a device's description from its driver. */
#include "runtime/device/device.h"

#include "base/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INFO_TEXT = 512, MOST_DIMENSIONS = 16 };

#define DEVICE_INFO(id, name, variable) CL(clGetDeviceInfo, id, name, sizeof(variable), &(variable), NULL)

static grtError_t read_limits(struct device *device) {
    cl_device_id id = device->id;
    size_t dimensions[MOST_DIMENSIONS] = {1, 1, 1};
    cl_ulong local_bytes, constant_bytes, allocation_bytes;
    cl_uint alignment_bits;
    TRY(DEVICE_INFO(id, CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units));
    TRY(DEVICE_INFO(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size));
    TRY(DEVICE_INFO(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, dimensions));
    TRY(DEVICE_INFO(id, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes));
    TRY(DEVICE_INFO(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant_bytes));
    TRY(DEVICE_INFO(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, allocation_bytes));
    TRY(DEVICE_INFO(id, CL_DEVICE_MAX_PARAMETER_SIZE, device->parameter_bytes));
    TRY(DEVICE_INFO(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits));
    memcpy(device->max_group_dims, dimensions, sizeof device->max_group_dims);
    device->local_memory_bytes = local_bytes;
    device->constant_memory_bytes = constant_bytes;
    device->max_allocation_bytes = allocation_bytes;
    device->buffer_alignment = alignment_bits >= 8 ? alignment_bits / 8 : 1;
    return grtSuccess;
}

/* "OpenCL 1.2 ..." gives 120. */
static cl_uint parse_version(const char *text) {
    char *rest;
    unsigned long major = strtoul(text + strcspn(text, "0123456789"), &rest, 10);
    unsigned long minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
    return (cl_uint)(major * 100 + minor * 10);
}

static grtError_t read_identity(struct device *device) {
    char platform[INFO_TEXT], platform_version[INFO_TEXT], version[INFO_TEXT], driver[INFO_TEXT],
        name[INFO_TEXT];
    cl_device_type type;
    TRY(CL(clGetDeviceInfo, device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &device->platform, NULL));
    TRY(CL(clGetPlatformInfo, device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    TRY(CL(clGetPlatformInfo, device->platform, CL_PLATFORM_VERSION, sizeof platform_version,
           platform_version, NULL));
    TRY(DEVICE_INFO(device->id, CL_DEVICE_NAME, name));
    TRY(DEVICE_INFO(device->id, CL_DEVICE_VERSION, version));
    TRY(DEVICE_INFO(device->id, CL_DRIVER_VERSION, driver));
    TRY(DEVICE_INFO(device->id, CL_DEVICE_TYPE, type));
    snprintf(device->name, sizeof device->name, "%.255s", name);
    snprintf(device->driver, sizeof device->driver, "%.127s %.127s", platform, driver);
    device->version = parse_version(version);
    quirks_match(platform, platform_version, name, version, device->quirks);
    TRY(quirks_override(device->quirks));
    /* A simulator claims every type at once. */
    device->is_cpu = type & CL_DEVICE_TYPE_CPU;
    device->is_gpu = (type & CL_DEVICE_TYPE_GPU) && !device->is_cpu;
    return grtSuccess;
}

static grtError_t read_command_buffer_revision(struct device *device) {
    size_t bytes = 0;
    if (device->version < 300) return grtSuccess;
    TRY(CL(clGetDeviceInfo, device->id, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &bytes));
    size_t count = bytes / sizeof(cl_name_version);
    cl_name_version *extensions = NEW_ARRAY(cl_name_version, count);
    if (!extensions) return FAIL_NO_MEMORY();
    grtError_t error = CL(clGetDeviceInfo, device->id, CL_DEVICE_EXTENSIONS_WITH_VERSION,
                          count * sizeof *extensions, extensions, NULL);
    for (size_t i = 0; i < count; i++)
        if (strncmp(extensions[i].name, "cl_khr_command_buffer", sizeof extensions[i].name) == 0)
            device->command_buffer_revision = extensions[i].version;
    heap_free(extensions);
    return error;
}

/* Drivers without a feature may refuse the question about it. */
static void read_optional_features(struct device *device) {
    char languages[INFO_TEXT] = "";
    if (device->version >= 200)
        clGetDeviceInfo(device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof device->svm, &device->svm, NULL);
    if (device->version >= 210)
        clGetDeviceInfo(device->id, CL_DEVICE_IL_VERSION, sizeof languages, languages, NULL);
    device->takes_spirv = strstr(languages, "SPIR-V") != NULL;
}

const char *device_fusion_obstacle(const struct device *device) {
    if (device->quirks[QUIRK_LOOPS_CUT_SHORT]) return quirk_find(QUIRK_LOOPS_CUT_SHORT)->why;
    return device->refuses_null_buffers ? "it refuses NULL as a buffer, which fused kernels are given" : NULL;
}

grtError_t device_describe(cl_device_id id, struct device *device) {
    device->id = id;
    TRY(read_identity(device));
    TRY(read_limits(device));
    read_optional_features(device);
    return read_command_buffer_revision(device);
}
