graphrt_add_present(devices opencl layer libraries spirv mlir)
