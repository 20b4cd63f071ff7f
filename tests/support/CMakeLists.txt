# A suite links the library itself, or its objects, so this one names neither.
add_library(graphrt_test_support STATIC checks.c device.c gate.c memory.c runner.c system.c workers.c)
target_include_directories(graphrt_test_support PUBLIC .. ${PROJECT_SOURCE_DIR}/include)
target_include_directories(graphrt_test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(graphrt_test_support PUBLIC _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(graphrt_test_support PUBLIC ${CMOCKA_LIBRARY} OpenCL::OpenCL Threads::Threads
                                                  ${CMAKE_DL_LIBS} m)
