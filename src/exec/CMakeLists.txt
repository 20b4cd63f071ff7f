target_sources(graphrt_objects PRIVATE
  conditional.c
  device_trace.c
  exec.c
  launch.c
  picture.c
  route.c
  scope.c
  trial.c
  update.c
)
