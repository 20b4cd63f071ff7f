if(NOT EXISTS ${PROJECT_SOURCE_DIR}/src/runtime/stream.c)
  return()
endif()
target_sources(graphrt_objects PRIVATE
  control.c
  frontier.c
  guard.c
  record.c
  state.c
)
