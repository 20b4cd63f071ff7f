/* The calling thread's capture. */
#ifndef GRT_MLIR_CAPTURE_H
#define GRT_MLIR_CAPTURE_H

#include "mlir/common.h"

bool is_capturing(void);
/* Where work for `stream` goes: to itself, or to the end of the capture's chain. */
grtStream_t stream_for_work(grtStream_t stream);
/* Says that a copy names `pointer`, which may lie in a stack frame that ends before the capture does. */
void capture_note_copy(const void *pointer);

#endif
