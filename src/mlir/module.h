/* Modules, which are built for each device that uses them. */
#ifndef GRT_MLIR_MODULE_H
#define GRT_MLIR_MODULE_H

#include "mlir/common.h"
#include "spirv/reader.h"

/* What mgpuModuleGetFunction returns. */
struct mlir_function {
    struct mlir_module *module;
    const struct spirv_kernel *kernel;
};

grtFunction_t function_on_device(const struct mlir_function *function, int device);

#endif
