option(GRAPHRT_FUZZ "Link the fuzzers with libFuzzer; needs Clang. tests/fuzz/run sets this up" OFF)

add_custom_target(fuzzers)

# graphrt_add_fuzzer(NAME file.c...) builds fuzz_NAME, which sees the library's private headers. It starts from
# the inputs in seeds/NAME, and uses NAME.dict if there is one. Other builds only compile it.
function(graphrt_add_fuzzer name)
  if(GRAPHRT_FUZZ)
    add_executable(fuzz_${name} ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${ARGN})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE graphrt_objects)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

graphrt_add_fuzzer(source source.c source_input.c)
graphrt_add_fuzzer(kernel_analysis kernel_analysis.c source_input.c)

graphrt_add_fuzzer(matrix_market matrix_market.c ${PROJECT_SOURCE_DIR}/samples/conjugateGradient/matrix_market.c)
target_include_directories(fuzz_matrix_market PRIVATE ${PROJECT_SOURCE_DIR}/samples)
graphrt_add_fuzzer(api api.c)

graphrt_add_fuzzer(spirv spirv.c)
include(GraphrtCompilers)
if(GRAPHRT_FUZZ AND GRAPHRT_MAKES_SPIRV)
  file(GLOB modules CONFIGURE_DEPENDS ../interop/spirv/modules/*)
  graphrt_add_spirv(fuzz_spirv ${PROJECT_BINARY_DIR}/corpus/spirv ${modules})
endif()
