/* A user of graphrt_mlir alone. It needs no SPIR-V, so that it runs on every driver. */
#include <graphrt/mgpu.h>
#include <graphrt/mlir.h>

int main(void) {
    uint32_t word = 0;
    void *stream = mgpuStreamCreate();
    void *device = mgpuMemAlloc(sizeof word, stream, 0);
    mgpuMemset32(device, 42, 1, stream);
    mgpuMemcpy(&word, device, sizeof word, stream);
    mgpuMemFree(device, stream);
    mgpuStreamSynchronize(stream);
    mgpuStreamDestroy(stream);
    return word != 42;
}
