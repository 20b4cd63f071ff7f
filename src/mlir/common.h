/* Failing, for functions that cannot return an error, and borrowing the thread's choice of device. */
#ifndef GRT_MLIR_COMMON_H
#define GRT_MLIR_COMMON_H

#include <graphrt/graphrt.h>
#include <graphrt/mgpu.h>

#include "base/error.h"
#include "base/heap.h"

/* Prints a line on stderr. */
void complain(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void exit_with_failure(void);
#define DIE(...) (complain(__VA_ARGS__), exit_with_failure())

/* These end the process if a call of libgraphrt, or an allocation, has failed. */
void must(grtError_t error);
static inline void must_have(bool memory) {
    if (!memory) DIE("the host is out of memory");
}

int current_device(void);
/* Returns the thread's device before the call. */
int switch_device(int device);
int device_of(grtStream_t stream);

#endif
