target_sources(graphrt_objects PRIVATE
  arena.c
  clone.c
  conditional.c
  dot.c
  dot_ops.c
  edges.c
  graph.c
  graph_memory.c
  kernel_node.c
  lease.c
  ledger.c
  nesting.c
  node_params.c
  picture.c
  user_object.c
  vacancy.c
)
