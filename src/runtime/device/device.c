/* Finds, numbers and opens the devices. */
#include "runtime/device/device.h"

#include "base/heap.h"
#include "base/trace.h"
#include "runtime/device/buffer_address.h"
#include "runtime/device/remote_stdin.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 32 };

static struct lock lock = LOCK_INITIALIZER(LOCK_DEVICES);
static ARRAY(struct device *) devices;
static _Thread_local int selected;
static _Thread_local struct device *selected_and_open;

static grtError_t add_device(cl_device_id id) {
    struct device *device = NEW(struct device);
    if (!device) return FAIL_NO_MEMORY();
    grtError_t error = device_describe(id, device);
    device->number = (int)devices.count;
    if (error == grtSuccess && !ARRAY_PUSH(devices, device)) error = FAIL_NO_MEMORY();
    if (error != grtSuccess) heap_free(device);
    return error;
}

/* A broken driver must not hide the working ones, so only a lack of memory is an error. */
static grtError_t add_platform(cl_platform_id platform) {
    cl_device_id ids[MOST_LISTED_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(ids), ids, &count) != CL_SUCCESS) count = 0;
    for (size_t i = 0; i < count && i < COUNT_OF(ids); i++)
        if (add_device(ids[i]) == grtErrorOutOfMemory) return grtErrorOutOfMemory;
    return grtSuccess;
}

static void move_device(size_t from, size_t to) {
    struct device *moved = devices.at[from];
    for (size_t i = from; i > to; i--)
        devices.at[i] = devices.at[i - 1];
    devices.at[to] = moved;
}

static bool is_wanted(size_t index, const char *wanted) {
    char *rest;
    unsigned long number = strtoul(wanted, &rest, 10);
    if (!*rest && number < devices.count) return number == index;
    /* A short number is an index; a longer one is part of a name, as in "4090". */
    if (!*rest && strlen(wanted) < 3) return false;
    return strcasestr(devices.at[index]->name, wanted) || strcasestr(devices.at[index]->driver, wanted);
}

static grtError_t put_wanted_first(void) {
    const char *wanted = getenv("GRAPHRT_DEVICE");
    if (!wanted || !*wanted) return grtSuccess;
    for (size_t i = 0; i < devices.count; i++) {
        if (!is_wanted(i, wanted)) continue;
        move_device(i, 0);
        return grtSuccess;
    }
    error_note("GRAPHRT_DEVICE is \"%s\", which matches none of the devices:", wanted);
    for (size_t i = 0; i < devices.count; i++)
        error_note("%s%s %zu \"%s\"", error_cause(), i ? "," : "", i, devices.at[i]->name);
    return grtErrorInvalidValue;
}

static grtError_t add_platforms(cl_uint *count) {
    cl_platform_id platforms[MOST_PLATFORMS];
    if (clGetPlatformIDs(COUNT_OF(platforms), platforms, count) != CL_SUCCESS) *count = 0;
    for (size_t i = 0; i < *count && i < COUNT_OF(platforms); i++)
        TRY(add_platform(platforms[i]));
    return grtSuccess;
}

static bool any_device_has(enum quirk flag) {
    for (size_t i = 0; i < devices.count; i++)
        if (devices.at[i]->quirks[flag]) return true;
    return false;
}

static grtError_t list_devices(void) {
    cl_uint count;
    struct replaced_stdin replaced;
    /* Checked apart, since a device that cannot be described is passed over in silence. */
    TRY(quirks_override((bool[QUIRK_COUNT]){false}));
    TRY(remote_stdin_replace(&replaced));
    grtError_t error = add_platforms(&count);
    remote_stdin_settle(&replaced, error != grtSuccess || any_device_has(QUIRK_POLLS_STDIN));
    TRY(error);
    if (devices.count == 0)
        return FAIL(grtErrorNoDevice,
                    "%s; install your GPU vendor's OpenCL driver, or PoCL for the CPU "
                    "(on Debian and Ubuntu: apt install pocl-opencl-icd)",
                    count ? "no installed OpenCL driver has a device" : "no OpenCL driver is installed");

    for (size_t i = 0, gpus = 0; i < devices.count; i++)
        if (devices.at[i]->is_gpu) move_device(i, gpus++);
    TRY(put_wanted_first());
    for (size_t i = 0; i < devices.count; i++)
        devices.at[i]->number = (int)i;
    /* The driver lock would stall a second driver's waits on the host steps that release them. */
    driver_lock_needed = count == 1 && devices.at[0]->quirks[QUIRK_NOT_THREAD_SAFE];
    return trace_open();
}

/* A failure leaves nothing behind, so that the next call tries again. */
static grtError_t start_runtime(void) {
    if (devices.count) return grtSuccess;
    grtError_t error = list_devices();
    if (error == grtSuccess) return grtSuccess;
    for (size_t i = 0; i < devices.count; i++)
        heap_free(devices.at[i]);
    ARRAY_FREE(devices);
    return error;
}

static grtError_t create_platform_context(cl_platform_id platform) {
    cl_device_id ids[MOST_LISTED_DEVICES];
    cl_uint count = 0;
    for (size_t i = 0; i < devices.count; i++)
        if (devices.at[i]->platform == platform && !devices.at[i]->imported) ids[count++] = devices.at[i]->id;

    cl_int status;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context context = clCreateContext(properties, count, ids, NULL, NULL, &status);
    TRY(cl_result("clCreateContext", status));
    for (size_t i = 0; i < devices.count; i++)
        if (devices.at[i]->platform == platform && !devices.at[i]->imported) devices.at[i]->context = context;
    return grtSuccess;
}

/* SVM belongs to a context, so every device in it must have it. */
static grtError_t choose_memory_model(struct device *device) {
    struct device_list members;
    TRY(context_devices(device->context, &members));
    device->shares_context = members.count > 1;
    for (size_t i = 0; i < members.count && device->svm; i++) {
        cl_device_svm_capabilities svm = 0;
        clGetDeviceInfo(members.ids[i], CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
        device->svm &= svm;
    }
    if (device->quirks[QUIRK_BUFFER_ADDRESSES])
        device->memory_model = buffer_addresses_work(device) ? MEMORY_ADDRESSED : MEMORY_BUFFERS;
    else
        device->memory_model = device->svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? MEMORY_SVM : MEMORY_BUFFERS;
    return grtSuccess;
}

static grtError_t open_device(struct device *device) {
    if (device->is_open) return grtSuccess;
    if (!device->context) TRY(create_platform_context(device->platform));
    if (!device->service_queue) TRY(device_create_queue(device, &device->service_queue));
    TRY(choose_memory_model(device));
    if (device->quirks[QUIRK_EARLY_FINISH]) cl_finish_needs_marker = true;
    device->is_open = true;
    return grtSuccess;
}

static grtError_t find_device(int number, bool open, struct device **device) {
    TRY(start_runtime());
    if (number < 0 || (size_t)number >= devices.count)
        return FAIL(grtErrorInvalidDevice, "there is no device %d: the numbers run from 0 to %zu", number,
                    devices.count - 1);
    *device = devices.at[number];
    return open ? open_device(*device) : grtSuccess;
}

static grtError_t find_device_locked(int number, bool open, struct device **device) {
    lock_acquire(&lock);
    grtError_t error = find_device(number, open, device);
    lock_release(&lock);
    return error;
}

grtError_t device_count(int *count) {
    lock_acquire(&lock);
    grtError_t error = start_runtime();
    *count = (int)devices.count;
    lock_release(&lock);
    return error;
}

grtError_t device_peek(int number, struct device **device) {
    return find_device_locked(number, false, device);
}

grtError_t device_get(int number, struct device **device) {
    return find_device_locked(number, true, device);
}

grtError_t device_current(struct device **device) {
    if (!selected_and_open) {
        TRY(device_get(selected, device));
        selected_and_open = *device;
    }
    *device = selected_and_open;
    return grtSuccess;
}

grtError_t device_select(int number) {
    struct device *device;
    TRY(device_peek(number, &device));
    selected = number;
    selected_and_open = NULL;
    return grtSuccess;
}

int device_selected(void) {
    return selected;
}

static grtError_t find_or_add_imported(cl_context context, cl_device_id id, struct device **device) {
    TRY(start_runtime());
    for (size_t i = 0; i < devices.count; i++)
        if (devices.at[i]->context == context && devices.at[i]->id == id)
            return find_device((int)i, true, device);
    TRY(CL(clRetainContext, context));
    grtError_t error = add_device(id);
    if (error != grtSuccess) {
        clReleaseContext(context);
        return error;
    }
    *device = devices.at[devices.count - 1];
    (*device)->imported = true;
    (*device)->context = context;
    return open_device(*device);
}

grtError_t device_import(cl_context context, cl_device_id id, struct device **device) {
    lock_acquire(&lock);
    grtError_t error = find_or_add_imported(context, id, device);
    lock_release(&lock);
    return error;
}
