foreach(folder support runtime graph exec source fusion differential faults process fuzz interop samples bench docs)
  add_subdirectory(${folder})
endforeach()
