/* Finds out what a module's kernels take. */
#ifndef GRT_RUNTIME_SIGNATURE_H
#define GRT_RUNTIME_SIGNATURE_H

#include "runtime/module.h"

/* Fills in the name, parameters and limits of each of the module's functions, from the kernel at its index.
 * May build and run a probe. On failure, what was filled in is still the functions' to free. */
grtError_t signatures_read(struct module *module, const cl_kernel *kernels);

#endif
