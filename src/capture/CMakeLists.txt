target_sources(graphrt_objects PRIVATE
  control.c
  frontier.c
  guard.c
  record.c
  state.c
)
