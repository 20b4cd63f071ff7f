target_sources(graphrt_objects PRIVATE
  allocate.c
  capture.c
  copy.c
  device.c
  error.c
  event.c
  exec.c
  exec_update.c
  graph_add.c
  graph_build.c
  graph_params.c
  graph_resources.c
  module.c
  stream.c
  submit.c
  user_object.c
)
