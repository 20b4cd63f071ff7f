add_subdirectory(devices)
add_subdirectory(opencl)
add_subdirectory(spirv)
add_subdirectory(mlir)
