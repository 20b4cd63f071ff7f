/* The functions that MLIR's GPU lowering calls, for hosts that call them too. Link with graphrt_mlir.
 *
 * They have no error return, so a failure prints its cause and exits with status 1. Any thread may call.
 * A stream is a grtStream_t, and may be NULL; an event is a grtEvent_t; memory is that of grtMalloc, or of
 * grtHostMalloc if it is shared with the host. */
#ifndef GRAPHRT_MGPU_H
#define GRAPHRT_MGPU_H

#include <graphrt/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Chooses this thread's device, as grtSetDevice does. */
GRT_API void mgpuSetDefaultDevice(int32_t device);

/* Checks and copies a SPIR-V module, without starting OpenCL. It is built for each device at first use. */
GRT_API void *mgpuModuleLoad(const void *spirv, size_t bytes);
/* The same, for a module that a NUL byte follows. The optimisation level is the driver's to choose. */
GRT_API void *mgpuModuleLoadJIT(const void *spirv, int32_t level);
/* Ends the module and its functions. Graphs that use them keep working. */
GRT_API void mgpuModuleUnload(void *module);
/* The same function each time, for every device. The module owns it. */
GRT_API void *mgpuModuleGetFunction(void *module, const char *name);
/* Launches a grid of blocks on the stream's device. `params` points to `count` arguments, which are copied.
 */
GRT_API void mgpuLaunchKernel(void *function, intptr_t gridX, intptr_t gridY, intptr_t gridZ, intptr_t blockX,
                              intptr_t blockY, intptr_t blockZ, int32_t sharedBytes, void *stream,
                              void **params, void **extra, size_t count);
/* The same. OpenCL has no clusters, so each must be a single block. */
GRT_API void mgpuLaunchClusterKernel(void *function, intptr_t clusterX, intptr_t clusterY, intptr_t clusterZ,
                                     intptr_t gridX, intptr_t gridY, intptr_t gridZ, intptr_t blockX,
                                     intptr_t blockY, intptr_t blockZ, int32_t sharedBytes, void *stream,
                                     void **params, void **extra);

/* Lends one of a few streams of this thread's device, which others may be using too. */
GRT_API void *mgpuStreamCreate(void);
/* Gives a lent stream back, or destroys another. Queued work still finishes. */
GRT_API void mgpuStreamDestroy(void *stream);
/* Waits for the stream. */
GRT_API void mgpuStreamSynchronize(void *stream);
/* Makes the stream's later work follow the event's latest record. */
GRT_API void mgpuStreamWaitEvent(void *stream, void *event);

/* Creates an event, which the caller destroys. */
GRT_API void *mgpuEventCreate(void);
/* Waits already queued still hold. */
GRT_API void mgpuEventDestroy(void *event);
/* Makes the event stand for the stream's work so far. */
GRT_API void mgpuEventRecord(void *event, void *stream);
/* Waits for that work. */
GRT_API void mgpuEventSynchronize(void *event);

/* Allocates memory for mgpuMemFree. Size 0 gives NULL. */
GRT_API void *mgpuMemAlloc(uint64_t bytes, void *stream, uint8_t hostShared);
/* Frees once the stream's earlier work is done. NULL is allowed. */
GRT_API void mgpuMemFree(void *pointer, void *stream);
/* Copies in any direction, in stream order, as grtMemcpyAsync does. */
GRT_API void mgpuMemcpy(void *dst, const void *src, size_t bytes, void *stream);
/* Sets `count` 16-bit words, in stream order. */
GRT_API void mgpuMemset16(void *dst, uint16_t value, size_t count, void *stream);
/* Sets `count` 32-bit words, in stream order. */
GRT_API void mgpuMemset32(void *dst, uint32_t value, size_t count, void *stream);

/* Lets kernels take pointers into writable host memory, until it is unregistered. Each launch that does so
 * copies all of it to the device and back, and waits. */
GRT_API void mgpuMemHostRegister(void *pointer, uint64_t bytes);
/* Ends the registration that starts at `pointer`. Call it before freeing the memory. */
GRT_API void mgpuMemHostUnregister(void *pointer);
/* Registers the memory that a ranked memref's descriptor spans. */
GRT_API void mgpuMemHostRegisterMemRef(int64_t rank, void *descriptor, int64_t elementBytes);
/* Ends that registration. */
GRT_API void mgpuMemHostUnregisterMemRef(int64_t rank, void *descriptor, int64_t elementBytes);

#ifdef __cplusplus
}
#endif

#endif
