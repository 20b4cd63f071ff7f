target_sources(graphrt_objects PRIVATE
  command_buffer/command_buffer.c
  command_buffer/extension.c
  command_buffer/recordable.c
  command_buffer/recording.c
  eager/eager.c
)
