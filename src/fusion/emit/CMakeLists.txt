target_sources(graphrt_objects PRIVATE
  cached_forms.c
  cpu.c
  entry.c
  gpu.c
  lockstep.c
  section.c
  summary.c
  tile_forms.c
)

include(GraphrtEmbed)
graphrt_embed_kernels(graphrt_objects ../plan/table_layout.h prelude.cl cpu.cl gpu.cl entry.cl grid.cl batch.cl
                      persistent.cl tile.cl overlapped.cl skewed.cl)
