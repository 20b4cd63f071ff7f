/* Makes the mistake that its argument names, which must end it. */
#include "program.h"

#include <string.h>

static const char *mistake;

static bool is(const char *name) {
    return strcmp(mistake, name) == 0;
}

/* OpCapability Addresses, Kernel; OpMemoryModel; and `kernel void k(void) {}`. */
static const uint32_t idle[] = {
    0x07230203, 0x10000, 0,       5, 0, 0x20011, 4, 0x20011, 6, 0x3000E, 2,       2, 0x4000F, 6,      3, 'k',
    0x20013,    1,       0x30021, 2, 1, 0x50036, 1, 3,       0, 2,       0x200F8, 4, 0x100FD, 0x10038};

static void *idle_kernel(const char *name) {
    static void *volatile module;
    module = mgpuModuleLoad(idle, sizeof idle);
    return mgpuModuleGetFunction(module, name);
}

int main(int argc, char **argv) {
    int *host = RAMP(0, 1);
    mistake = argv[argc - 1];
    if (is("truncated")) mgpuModuleLoad(idle, sizeof idle - sizeof *idle);
    if (is("ptx")) mgpuModuleLoadJIT(".version 8.0", 2);
    if (is("name")) idle_kernel("j");
    if (is("device")) use_device(1000);
    if (is("size")) mgpuMemAlloc(UINT64_MAX, NULL, false);
    if (is("host-pointer")) _mlir_ciface_affine(MEMREF(host), MEMREF(host), 1, 1);
    if (is("count"))
        mgpuLaunchKernel(idle_kernel("k"), 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&host}, NULL, 1);
    if (is("grid"))
        mgpuLaunchKernel(idle_kernel("k"), ((intptr_t)1 << 32) + 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL, 0);
    if (is("cluster"))
        mgpuLaunchClusterKernel(idle_kernel("k"), 2, 1, 1, 2, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    return 0;
}
