graphrt_add_suite(opencl GROUPS imports.c getters.c launches.c variables.c SOURCES program.c)

# Oclgrind stands in for the loader, so it has no layers.
graphrt_add_suite(layer GROUPS launches.c kernels.c transfers.c events.c refusals.c SOURCES program.c enable.c
                  NOT_DRIVERS oclgrind)

graphrt_add_suite(layer_start SOURCES start.c BACKENDS auto NOT_INSTRUMENTED)
target_compile_definitions(test_layer_start PRIVATE IS_SHARED=$<BOOL:${BUILD_SHARED_LIBS}>)

# A cold kernel cache makes these the slowest programs to build, so they take one back end on three drivers.
set(library_options NOT_INSTRUMENTED BACKENDS auto NOT_DRIVERS "oclgrind|pocl-[56]")
include(GraphrtCLBlast)
if(TARGET graphrt_clblast)
  graphrt_add_suite(clblast GROUPS clblast.c SOURCES program.c enable.c replay.c LIBRARIES graphrt_clblast
                    ${library_options})
endif()
find_path(CLFFT_INCLUDE_DIR clFFT.h)
find_library(CLFFT_LIBRARY clFFT)
if(CLFFT_INCLUDE_DIR AND CLFFT_LIBRARY)
  graphrt_add_suite(clfft GROUPS clfft.c SOURCES program.c enable.c replay.c LIBRARIES ${CLFFT_LIBRARY}
                    ${library_options})
  target_include_directories(test_clfft SYSTEM PRIVATE ${CLFFT_INCLUDE_DIR})
endif()
