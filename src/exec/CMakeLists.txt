target_sources(graphrt_objects PRIVATE
  compare.c
  conditional.c
  device_trace.c
  exec.c
  held_lease.c
  launch.c
  node_index.c
  picture.c
  route.c
  scope.c
  to_graph.c
  trial.c
  update.c
)
