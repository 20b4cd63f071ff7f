target_sources(graphrt_objects PRIVATE
)
if(EXISTS ${PROJECT_SOURCE_DIR}/src/runtime/stream.c)
  target_sources(graphrt_objects PRIVATE capture.c graph_add.c graph_build.c graph_params.c graph_resources.c user_object.c)
endif()
