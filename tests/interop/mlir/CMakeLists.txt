include(GraphrtCompilers)
if(NOT GRAPHRT_MAKES_MLIR)
  return()
endif()

graphrt_add_suite(mlir GROUPS direct.c captured.c devices.c exits.c)
graphrt_add_mlir(test_mlir program.mlir)
graphrt_add_test(mlir_devices COMMAND test_mlir devices DRIVERS pocl-7.1 BACKENDS auto
                 ENVIRONMENT "POCL_DEVICES=cpu cpu")

# This format makes the program load its module through mgpuModuleLoadJIT.
add_executable(mlir_mistakes mistakes.c)
graphrt_add_mlir(mlir_mistakes program.mlir FORMAT isa)
add_dependencies(test_mlir mlir_mistakes)

if(TARGET mlirCapture)
  graphrt_add_test(sample_mlir COMMAND mlirCapture 3 DRIVERS "pocl-[567]|intel" BACKENDS auto LABELS samples)
endif()
