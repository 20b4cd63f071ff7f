#include "mlir/common.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("graphrt_mlir: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

void exit_with_failure(void) {
    static atomic_flag exiting = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&exiting)) exit(EXIT_FAILURE);
    /* Another thread, or an exit handler: exit must not be called twice. */
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

void must(grtError_t error) {
    if (error != grtSuccess) DIE("%s (%s)", grtGetLastErrorDetail(), grtGetErrorName(error));
}

int current_device(void) {
    int device;
    must(grtGetDevice(&device));
    return device;
}

int switch_device(int device) {
    int before = current_device();
    must(grtSetDevice(device));
    return before;
}

int device_of(grtStream_t stream) {
    int device;
    must(grtStreamGetDevice(stream, &device));
    return device;
}

void mgpuSetDefaultDevice(int32_t device) {
    must(grtSetDevice(device));
}
