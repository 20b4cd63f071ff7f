# Makes graphrt::graphrt from graphrt_objects. Shared or static, it exports only the API.

if(BUILD_SHARED_LIBS)
  add_library(graphrt SHARED $<TARGET_OBJECTS:graphrt_objects>)
  set_target_properties(graphrt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  # The library's threads and the drivers' callbacks run its code after a dlclose.
  target_link_options(graphrt PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
else()
  # Visibility means nothing inside an archive. Joining the objects first lets their hidden symbols
  # become local, so that they cannot clash with a program's own.
  set(joined ${PROJECT_BINARY_DIR}/graphrt${CMAKE_C_OUTPUT_EXTENSION})
  set_target_properties(graphrt_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_options(graphrt_objects PRIVATE -fno-lto)
  add_custom_command(
    OUTPUT ${joined}
    COMMAND ${CMAKE_LINKER} -r -o ${joined} $<TARGET_OBJECTS:graphrt_objects>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
    DEPENDS graphrt_objects $<TARGET_OBJECTS:graphrt_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(graphrt STATIC ${joined})
endif()

add_library(graphrt::graphrt ALIAS graphrt)
set_target_properties(graphrt PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(graphrt PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(graphrt PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
