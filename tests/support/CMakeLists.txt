# A suite links the library itself, or its objects, so this one names neither.
add_library(graphrt_test_support STATIC
  checks.c device.c environment.c files.c gate.c graphs.c memory.c modules.c output.c runner.c usage.c workers.c)
# tests/process links it into a plug-in.
set_target_properties(graphrt_test_support PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(graphrt_test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(graphrt_test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(graphrt_test_support PUBLIC _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(graphrt_test_support PUBLIC ${CMOCKA_LIBRARY} OpenCL::OpenCL Threads::Threads
                                                  ${CMAKE_DL_LIBS} m)
