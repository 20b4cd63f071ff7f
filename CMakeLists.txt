cmake_minimum_required(VERSION 3.18)
project(graphrt VERSION 0.1.0 LANGUAGES C)

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(graphrt_objects OBJECT)
set_target_properties(graphrt_objects PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(graphrt_objects PUBLIC include src .)
target_compile_definitions(graphrt_objects PUBLIC _GNU_SOURCE)
target_compile_options(graphrt_objects PRIVATE -Wall -Wextra -Wconversion -Wstrict-prototypes -Wmissing-prototypes)
target_link_libraries(graphrt_objects PUBLIC OpenCL::OpenCL Threads::Threads)

foreach(part src/base src/source src/runtime src/graph src/capture src/plan src/fusion src/exec src/api backends)
  add_subdirectory(${part})
endforeach()

add_library(graphrt SHARED)
target_link_libraries(graphrt PRIVATE graphrt_objects)
target_include_directories(graphrt PUBLIC include)
