/* Devices. They are found at first use and last as long as the process. Any thread may call. */
#ifndef GRT_RUNTIME_DEVICE_DEVICE_H
#define GRT_RUNTIME_DEVICE_DEVICE_H

#include "base/heap.h"
#include "base/lock.h"
#include "runtime/cl/opencl.h"
#include "runtime/device/quirks.h"

#include <stdatomic.h>
#include <stdbool.h>

/* What a device pointer is. */
enum memory_model {
    MEMORY_SVM,       /* an SVM address */
    MEMORY_ADDRESSED, /* the address at which kernels see a plain buffer */
    MEMORY_BUFFERS,   /* a reserved host address that stands for a buffer and an offset */
};

struct function;
struct module;
struct stream;

struct device {
    int number;
    cl_platform_id platform;
    cl_device_id id;
    char name[256];
    char driver[256]; /* the platform's name and the driver's version */
    bool quirks[QUIRK_COUNT];
    bool is_cpu, is_gpu;
    bool takes_spirv;
    bool imported;                   /* lives in a context that the program made */
    cl_uint version;                 /* 120 for OpenCL 1.2 */
    cl_uint command_buffer_revision; /* a cl_version; 0 without the extension */
    cl_uint compute_units;
    size_t max_group_size;
    size_t max_group_dims[3];
    size_t local_memory_bytes;
    size_t constant_memory_bytes;
    size_t parameter_bytes;  /* of all a kernel's arguments */
    size_t buffer_alignment; /* of a sub-buffer's origin, in bytes */
    size_t max_allocation_bytes;
    cl_device_svm_capabilities svm;

    /* Set when the device is opened, as it is for everyone who holds a stream, module or allocation. */
    atomic_bool is_open;
    cl_context context; /* shared by the devices of a platform */
    enum memory_model memory_model;
    ARRAY(cl_command_queue) spare_queues; /* private */
    cl_command_queue service_queue; /* for the library's own short work; holds nothing that waits on users */
    bool shares_context;            /* with other devices */

    atomic_bool refuses_null_buffers; /* as arguments; found out with its first function that has a pointer */

    /* Made at first use by the part of the runtime that each belongs to. */
    struct stream *_Atomic null_stream;
    struct module *_Atomic row_kernels;
    struct function *_Atomic compare_kernel;
    cl_kernel address_kernel;
    void *svm_placeholder;
};

/* Finds the devices, once. Fails with what to install when there are none. */
grtError_t device_count(int *count);
/* Described but perhaps not open. A bad number gives grtErrorInvalidDevice. */
grtError_t device_peek(int number, struct device **device);
/* Open. */
grtError_t device_get(int number, struct device **device);
/* The calling thread's device, open. */
grtError_t device_current(struct device **device);
grtError_t device_select(int number);
int device_selected(void);
/* The device for `id` in `context`. One in a context of the program's own is numbered after the others. */
grtError_t device_import(cl_context context, cl_device_id id, struct device **device);

/* Why no plan may be fused on the device; NULL if plans may. */
const char *device_fusion_obstacle(const struct device *device);

/* Fills in what the driver says of `id`. */
grtError_t device_describe(cl_device_id id, struct device *device);
/* Every queue of the library's has these, so that one recording suits them all. Profiling costs nothing
 * until a command is asked for its event. */
#define QUEUE_PROPERTIES ((cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE)
grtError_t device_create_queue(struct device *device, cl_command_queue *queue);
/* Takes back an idle queue of device_create_queue's that the program has never seen. Accepts NULL. */
void device_return_queue(struct device *device, cl_command_queue queue);

#endif
