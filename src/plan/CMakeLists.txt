target_sources(graphrt_objects PRIVATE
  flatten.c
  outline.c
  plan.c
  schedule.c
)
