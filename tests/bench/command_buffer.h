/* The few calls of cl_khr_command_buffer that recording kernels takes. They are declared here because the
 * installed headers describe just one revision. These five have one ABI from revision 0.9.0 to 1.0. */
#ifndef BENCH_COMMAND_BUFFER_H
#define BENCH_COMMAND_BUFFER_H

#include "device.h"

struct command_buffer_calls {
    void *(*create)(cl_uint queue_count, const cl_command_queue *queues, const cl_ulong *properties,
                    cl_int *status);
    cl_int (*record_kernel)(void *buffer, cl_command_queue queue, const cl_ulong *properties,
                            cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                            const size_t *local, cl_uint wait_count, const cl_uint *waits,
                            cl_uint *sync_point, void **mutable_handle);
    cl_int (*finalize)(void *buffer);
    cl_int (*enqueue)(cl_uint queue_count, cl_command_queue *queues, void *buffer, cl_uint wait_count,
                      const cl_event *waits, cl_event *event);
    cl_int (*release)(void *buffer);
};

/* False, with the reason, if the device lacks the extension or has a revision whose ABI is unknown. */
bool command_buffer_find_calls(struct command_buffer_calls *calls, const char **reason);

#endif
