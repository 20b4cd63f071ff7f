target_sources(graphrt_objects PRIVATE
  plan.c
)
