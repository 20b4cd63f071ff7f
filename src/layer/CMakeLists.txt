target_sources(graphrt_objects PRIVATE
  buffers.c
  command.c
  enable.c
  events.c
  extensions.c
  kernel_hooks.c
  launch.c
  launch_bound.c
  launch_described.c
  memory_hooks.c
  refusals.c
  transfers.c
  watched.c
)
