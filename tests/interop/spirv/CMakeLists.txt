include(GraphrtCompilers)
if(NOT GRAPHRT_MAKES_SPIRV)
  return()
endif()

graphrt_add_suite(spirv GROUPS arguments.c graphs.c loading.c SOURCES modules.c)
file(GLOB modules CONFIGURE_DEPENDS modules/*)
graphrt_add_spirv(test_spirv ${CMAKE_CURRENT_BINARY_DIR} ${modules})
