/* The library's own queues, which are reused where releasing one is unsafe. */
#include "runtime/device/device.h"

static struct lock lock = LOCK_INITIALIZER(LOCK_LEAF);

void device_return_queue(struct device *device, cl_command_queue queue) {
    if (!queue) return;
    lock_acquire(&lock);
    bool kept = device->quirks[QUIRK_QUEUE_USED_AFTER_RELEASE] && ARRAY_PUSH(device->spare_queues, queue);
    lock_release(&lock);
    if (!kept) clReleaseCommandQueue(queue);
}

grtError_t device_create_queue(struct device *device, cl_command_queue *queue) {
    lock_acquire(&lock);
    *queue = device->spare_queues.count ? device->spare_queues.at[--device->spare_queues.count] : NULL;
    lock_release(&lock);
    if (*queue) return grtSuccess;
    cl_int status;
    *queue = clCreateCommandQueue(device->context, device->id, QUEUE_PROPERTIES, &status);
    return cl_result("clCreateCommandQueue", status);
}
