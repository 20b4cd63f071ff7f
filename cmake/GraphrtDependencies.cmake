# Finds what the build needs, and says what to install when something is missing.

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# A CUDA toolkit on PATH brings its own OpenCL loader, which has no layers and lacks newer entry points.
# Look everywhere else first; FindOpenCL still takes the toolkit's when it is the only one.
find_library(OpenCL_LIBRARY NAMES OpenCL NO_SYSTEM_ENVIRONMENT_PATH)
find_path(OpenCL_INCLUDE_DIR NAMES CL/cl.h NO_SYSTEM_ENVIRONMENT_PATH)
find_package(OpenCL)

set(missing "")
if(NOT OpenCL_FOUND)
  string(APPEND missing "\n  the OpenCL headers and loader (Debian: ocl-icd-opencl-dev)")
endif()

set(GRAPHRT_HEADER_ONLY_DIRS "")
macro(graphrt_find_header variable header package)
  find_path(${variable} ${header})
  mark_as_advanced(${variable})
  if(${variable})
    list(APPEND GRAPHRT_HEADER_ONLY_DIRS ${${variable}})
  else()
    string(APPEND missing "\n  ${header} (Debian: ${package})")
  endif()
endmacro()
graphrt_find_header(GRAPHRT_UTHASH_DIR uthash.h uthash-dev)
graphrt_find_header(GRAPHRT_XXHASH_DIR xxhash.h libxxhash-dev)

option(GRAPHRT_SPIRV "Load SPIR-V modules, if the SPIR-V headers are found" ON)
find_path(GRAPHRT_SPIRV_DIR spirv/unified1/spirv.h)
mark_as_advanced(GRAPHRT_SPIRV_DIR)
if(GRAPHRT_SPIRV AND GRAPHRT_SPIRV_DIR)
  list(APPEND GRAPHRT_HEADER_ONLY_DIRS ${GRAPHRT_SPIRV_DIR})
elseif(GRAPHRT_SPIRV)
  message(STATUS "SPIR-V modules and graphrt_mlir are left out, because spirv/unified1/spirv.h is missing "
                 "(Debian: spirv-headers)")
  set(GRAPHRT_SPIRV OFF)
endif()

if(missing)
  message(FATAL_ERROR "libgraphrt needs these. Install them, or add their prefix to CMAKE_PREFIX_PATH:${missing}")
endif()

if(GRAPHRT_BUILD_TESTS)
  find_path(CMOCKA_INCLUDE_DIR cmocka.h)
  find_library(CMOCKA_LIBRARY cmocka)
  if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    message(WARNING "The tests are left out, because CMocka is missing (Debian: libcmocka-dev). "
                    "Install it, or pass -DBUILD_TESTING=OFF.")
    set(GRAPHRT_BUILD_TESTS OFF)
  endif()
endif()
