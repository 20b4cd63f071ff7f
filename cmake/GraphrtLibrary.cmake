# Makes graphrt::NAME from an object library. Shared or static, it exports only the API.
function(graphrt_add_library name objects)
  if(BUILD_SHARED_LIBS)
    add_library(${name} SHARED $<TARGET_OBJECTS:${objects}>)
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    # The library's threads and the drivers' callbacks run its code after a dlclose.
    target_link_options(${name} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
  else()
    # Visibility means nothing inside an archive. Joining the objects first lets their hidden symbols
    # become local, so that they cannot clash with a program's own.
    set(joined ${PROJECT_BINARY_DIR}/${name}${CMAKE_C_OUTPUT_EXTENSION})
    set_target_properties(${objects} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_options(${objects} PRIVATE -fno-lto)
    add_custom_command(
      OUTPUT ${joined}
      COMMAND ${CMAKE_LINKER} -r -o ${joined} $<TARGET_OBJECTS:${objects}>
      COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
      DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
      COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name} STATIC ${joined})
  endif()
  add_library(graphrt::${name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  # Side by side, unless an including project has said where.
  foreach(kind LIBRARY ARCHIVE)
    if(NOT CMAKE_${kind}_OUTPUT_DIRECTORY)
      set_target_properties(${name} PROPERTIES ${kind}_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    endif()
  endforeach()
endfunction()

graphrt_add_library(graphrt graphrt_objects)
target_link_libraries(graphrt PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(graphrt PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
