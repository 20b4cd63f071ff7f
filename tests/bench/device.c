#include "device.h"

#include "sample.h"

#include <stdio.h>
#include <string.h>

enum { MOST = 32 }; /* platforms, and devices in one */

static bool find_by_name(struct bench_device *device, const char *name) {
    cl_platform_id platforms[MOST];
    cl_uint platform_count = 0;
    CHECK_CL(clGetPlatformIDs(MOST, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < MOST; p++) {
        cl_device_id ids[MOST];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, ids, &count) != CL_SUCCESS) continue;
        for (cl_uint d = 0; d < count && d < MOST; d++) {
            device->platform = platforms[p];
            device->id = ids[d];
            if (clGetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof device->name, device->name, NULL) ==
                    CL_SUCCESS &&
                strcmp(device->name, name) == 0)
                return true;
        }
    }
    return false;
}

static void identify_driver(struct bench_device *device) {
    char platform[128];
    char version[120];
    CHECK_CL(clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    CHECK_CL(clGetDeviceInfo(device->id, CL_DRIVER_VERSION, sizeof version, version, NULL));
    const char *family = platform;
    device->driver = OTHER_DRIVER;
    if (strstr(platform, "Portable Computing Language")) {
        char device_version[512];
        CHECK_CL(clGetDeviceInfo(device->id, CL_DEVICE_VERSION, sizeof device_version, device_version, NULL));
        bool remote = strstr(device_version, "remote");
        family = remote ? "PoCL-Remote" : "PoCL";
        version[strspn(version, "0123456789.")] = '\0';
        if (device->is_cpu && strcmp(version, "3.1") == 0) device->driver = POCL_3_1;
        if (device->is_cpu && strcmp(version, "7.1") == 0) device->driver = POCL_7_1;
        if (remote) device->driver = POCL_REMOTE;
    } else if (strstr(platform, "Intel") && device->is_cpu) {
        family = "Intel CPU runtime";
        device->driver = INTEL_CPU;
    } else if (strstr(platform, "NVIDIA")) {
        family = "NVIDIA";
        device->driver = NVIDIA;
    }
    snprintf(device->driver_name, sizeof device->driver_name, "%s %s", family, version);
}

const struct bench_device *bench_device(void) {
    static struct bench_device device;
    if (device.context) return &device;

    grtDeviceProp_t properties;
    CHECK(grtGetDeviceProperties(&properties, 0));
    if (!find_by_name(&device, properties.name)) sample_fail("OpenCL lists no device '%s'", properties.name);
    device.compute_units = (unsigned)properties.multiProcessorCount;
    cl_device_type type = 0;
    CHECK_CL(clGetDeviceInfo(device.id, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    device.is_cpu = type & CL_DEVICE_TYPE_CPU;
    identify_driver(&device);

    cl_int status = CL_SUCCESS;
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &status);
    CHECK_CL(status);
    return &device;
}
