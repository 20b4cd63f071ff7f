/* Ops for kernel launches in OpenCL's form. They work with and without the layer. */
#ifndef GRT_LAYER_LAUNCH_H
#define GRT_LAYER_LAUNCH_H

#include "layer/watched.h"

/* As clEnqueueNDRangeKernel takes it. */
struct opencl_launch {
    cl_kernel kernel;
    cl_uint dims;
    const size_t *offset, *global, *local;
};

/* An op that uses the program's own kernel object, so submit it at once. */
grtError_t launch_to_submit(struct stream *stream, const struct opencl_launch *launch, struct op **op);
/* An op that keeps the arguments as they are now, for a stream that is capturing. */
grtError_t launch_to_keep(struct stream *stream, const struct opencl_launch *launch, struct op **op);

/* The two kinds of op that launch_to_keep chooses from. `seen` has all the kernel's arguments. */

/* An ordinary op, which the optimiser can read. grtErrorNotSupported if something about it is unknown. */
grtError_t launch_described(struct stream *stream, cl_kernel kernel, const struct watched *seen,
                            const struct ndrange *range, struct op **op);
/* Gives `op` a private kernel with the same arguments, and keeps those alive. `seen` may be NULL. */
grtError_t launch_bind(struct stream *stream, cl_kernel kernel, const struct watched *seen, struct op *op);

/* The record of the memory object or sampler that an argument holds; NULL if it holds none. */
struct watched *argument_object(const struct argument *argument);

#endif
