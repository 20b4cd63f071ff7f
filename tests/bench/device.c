#include "device.h"

#include "sample.h"

#include <graphrt/opencl.h>
#include <stdio.h>
#include <string.h>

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
    CHECK(grtCLGetContext(0, NULL, &device.id));
    CHECK_CL(clGetDeviceInfo(device.id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &device.platform, NULL));
    snprintf(device.name, sizeof device.name, "%s", properties.name);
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
