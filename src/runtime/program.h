/* Building OpenCL programs. Any thread may call. */
#ifndef GRT_RUNTIME_PROGRAM_H
#define GRT_RUNTIME_PROGRAM_H

#include "runtime/device.h"

/* Builds for one device, with argument information. A compile error carries the driver's log. */
grtError_t program_build(struct device *device, cl_program program, const char *options);
/* The same from OpenCL C. The caller releases the program. */
grtError_t program_from_source(struct device *device, const char *source, const char *options,
                               cl_program *program);

#endif
