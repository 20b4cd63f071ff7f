if(NOT GRAPHRT_SPIRV)
  return()
endif()

# All work on a device goes through the public API. The SPIR-V reader is here to check modules and launches.
add_library(graphrt_mlir_objects OBJECT
  capture.c common.c copy.c launch.c memory.c module.c registered.c stream.c
  ../base/error.c ../base/heap.c ../base/text.c ${GRAPHRT_SPIRV_SOURCES})
graphrt_compile_as_library(graphrt_mlir_objects)
target_include_directories(graphrt_mlir_objects PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(graphrt_mlir_objects SYSTEM PRIVATE ${GRAPHRT_HEADER_ONLY_DIRS})
target_compile_definitions(graphrt_mlir_objects PRIVATE _GNU_SOURCE)

graphrt_add_library(graphrt_mlir graphrt_mlir_objects)
target_link_libraries(graphrt_mlir PUBLIC graphrt PRIVATE Threads::Threads)
# Compiled code calls this library alone, so the program's own search path may not be used for libgraphrt.
set_property(TARGET graphrt_mlir APPEND PROPERTY INSTALL_RPATH $ORIGIN)

if(GRAPHRT_INSTALL)
  install(TARGETS graphrt_mlir EXPORT graphrtTargets)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/graphrt_mlir.pc.in graphrt_mlir.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/graphrt_mlir.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
