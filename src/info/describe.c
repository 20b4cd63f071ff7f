#include "info/info.h"

#include "exec/route.h"

#include <stdio.h>

static void describe_quirks(const struct device *device) {
    const char *heading = "quirks:";
    for (enum quirk flag = 0; flag < QUIRK_COUNT; flag++) {
        if (!device->quirks[flag]) continue;
        printf("  %-17s %s: %s\n", heading, quirk_find(flag)->name, quirk_find(flag)->why);
        heading = "";
    }
    if (*heading) printf("  %-17s none known\n", heading);
}

void describe_device(const struct device *device, enum backend_choice choice) {
    static const char *const models[] = {
        [MEMORY_SVM] = "SVM addresses; pointers stored in device memory work",
        [MEMORY_ADDRESSED] = "addresses of plain buffers; pointers stored in device memory work",
        [MEMORY_BUFFERS] = "buffers and offsets; pointers stored in device memory do not work"};
    cl_version revision = device->command_buffer_revision;
    char reason[REASON_BYTES];
    const struct backend *backend = device_backend(device, choice, reason);

    printf("device %d: %s\n", device->number, device->name);
    printf("  driver:           %s, OpenCL %u.%u\n", device->driver, device->version / 100,
           device->version / 10 % 10);
    if (revision)
        printf("  command buffers:  revision %u.%u.%u\n", CL_VERSION_MAJOR(revision),
               CL_VERSION_MINOR(revision), CL_VERSION_PATCH(revision));
    else
        printf("  command buffers:  none\n");
    printf("  memory model:     %s\n", models[device->memory_model]);
    printf("  SPIR-V:           %s\n", device->takes_spirv ? "yes" : "no");
    describe_quirks(device);
    printf("  back end:         %s, because %s\n",
           choice == CHOOSE_NATIVE && backend == &eager_backend ? "none" : backend->name, reason);
}
