if(NOT TARGET sample_programs)
  return()
endif()

# Each sample checks its own result. The sizes are small, and no multiples of a block.
function(add_sample_test name)
  graphrt_add_test(sample_${name} COMMAND ${ARGN} BACKENDS auto LABELS samples)
endfunction()

configure_file(beam.mtx beam.mtx COPYONLY)
add_sample_test(multiply graphMatrixMultiply 19 35 21)
add_sample_test(multiply_captured graphMatrixMultiply --capture 33 1 17)
add_sample_test(graph graph 1001)
add_sample_test(graph_captured graph --capture 700)
add_sample_test(fragments fragments 20 600)
add_sample_test(fdtd fdtd --picture /dev/null 18 55 NOT_DRIVERS oclgrind)
add_sample_test(fdtd_short fdtd --picture /dev/null 16 6 DRIVERS oclgrind)
add_sample_test(decode transformerDecode 3 1)
add_sample_test(poisson conjugateGradient 17 NOT_DRIVERS oclgrind)
add_sample_test(matrix_file conjugateGradient ${CMAKE_CURRENT_BINARY_DIR}/beam.mtx)
if(TARGET hipNames)
  add_sample_test(hip_names hipNames 300)
endif()
# These need the loader layer, which a static library and Oclgrind cannot have.
if(BUILD_SHARED_LIBS)
  add_sample_test(jacobi openclJacobi 11 NOT_DRIVERS oclgrind)
  if(TARGET clblastNetwork)
    add_sample_test(network clblastNetwork 37 2 NOT_DRIVERS "oclgrind|pocl-[56]")
  endif()
endif()

graphrt_add_suite(matrix_market GROUPS matrix_market.c LIBRARIES sample_matrix_market NO_DEVICE)
graphrt_add_test(sample_refusals COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/refusals $<TARGET_FILE_DIR:graph> NO_DEVICE
                 LABELS samples)
