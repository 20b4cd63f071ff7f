target_sources(graphrt_objects PRIVATE
  error.c
  handle.c
  heap.c
  text.c
)
