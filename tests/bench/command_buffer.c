#include "command_buffer.h"

#include "sample.h"

#include <stdlib.h>
#include <string.h>

/* 0 without the extension. */
static cl_version find_revision(cl_device_id device) {
    size_t bytes = 0;
    if (clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &bytes) != CL_SUCCESS) return 0;
    cl_name_version *extensions = sample_allocate(bytes, 1);
    CHECK_CL(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, bytes, extensions, NULL));
    cl_version revision = 0;
    for (size_t i = 0; i < bytes / sizeof *extensions; i++)
        if (strcmp(extensions[i].name, "cl_khr_command_buffer") == 0) revision = extensions[i].version;
    free(extensions);
    return revision;
}

static void find_call(void *slot, const char *name) {
    void *address = clGetExtensionFunctionAddressForPlatform(bench_device()->platform, name);
    if (!address) sample_fail("the driver lists cl_khr_command_buffer but has no %s", name);
    memcpy(slot, &address, sizeof address);
}

bool command_buffer_find_calls(struct command_buffer_calls *calls, const char **reason) {
    cl_version revision = find_revision(bench_device()->id);
    if (revision < CL_MAKE_VERSION(0, 9, 0) || revision >= CL_MAKE_VERSION(2, 0, 0)) {
        *reason = revision ? "unknown revision of cl_khr_command_buffer" : "no cl_khr_command_buffer";
        return false;
    }
    if (bench_device()->driver == POCL_REMOTE) {
        *reason = "recorded by hand, kernels with scalar arguments crash the server";
        return false;
    }
    find_call(&calls->create, "clCreateCommandBufferKHR");
    find_call(&calls->record_kernel, "clCommandNDRangeKernelKHR");
    find_call(&calls->finalize, "clFinalizeCommandBufferKHR");
    find_call(&calls->enqueue, "clEnqueueCommandBufferKHR");
    find_call(&calls->release, "clReleaseCommandBufferKHR");
    return true;
}
