/* Memory behind allocation nodes. */
#ifndef GRT_GRAPH_GRAPH_MEMORY_H
#define GRT_GRAPH_GRAPH_MEMORY_H

#include "runtime/memory.h"

/* grtFree or grtFreeAsync of ALLOCATION_GRAPH memory, which queued work uses until `after` (NULL: none). */
grtError_t graph_memory_free(struct location pointer, cl_event after);

#endif
