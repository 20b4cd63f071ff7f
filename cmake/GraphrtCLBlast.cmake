# Defines the target graphrt_clblast if CLBlast is installed. A sample, the benchmark and a suite use it.
include_guard(GLOBAL)

find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(CLBLAST_LIBRARY clblast)
if(CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
  add_library(graphrt_clblast INTERFACE)
  target_include_directories(graphrt_clblast SYSTEM INTERFACE ${CLBLAST_INCLUDE_DIR})
  target_link_libraries(graphrt_clblast INTERFACE ${CLBLAST_LIBRARY} OpenCL::OpenCL)
else()
  message(STATUS "CLBlast is missing, so its sample and tests are left out (Debian: libclblast-dev)")
endif()
