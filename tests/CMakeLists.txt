add_subdirectory(support)
graphrt_add_present(runtime graph exec source fusion differential faults process fuzz interop info samples bench docs)
