add_library(runtime_kernels OBJECT kernels.c)
target_link_libraries(runtime_kernels PUBLIC graphrt_test_support)
set_target_properties(runtime_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Streams have no back end. The launch suite also runs each launch from a graph, which has.
graphrt_add_suite(runtime GROUPS errors.c devices.c memory.c copies.c streams.c events.c modules.c handles.c
                                 threads.c
                  LIBRARIES runtime_kernels BACKENDS auto)
graphrt_add_suite(launch GROUPS arguments.c settings.c files.c LIBRARIES runtime_kernels)
