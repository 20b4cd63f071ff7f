/* Stands in for a driver whose compiler meets a fatal error in a fused kernel, and calls exit. */
#include "runtime/kernels.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NODES = 16, PATIENCE_SECONDS = 120 };

static atomic_bool is_doomed;

__attribute__((visibility("default"))) cl_int
clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
               void (*pfn_notify)(cl_program, void *), void *user_data) {
    if (is_doomed) {
        puts("gave up");
        exit(EXIT_SUCCESS);
    }
    __typeof__(clBuildProgram) *build;
    *(void **)&build = dlsym(RTLD_NEXT, "clBuildProgram");
    return build(program, num_devices, device_list, options, pfn_notify, user_data);
}

int main(void) {
    alarm(PATIENCE_SECONDS);
    grtGraph_t graph = independent_adds(kernel("add"), device_zeroes(NODES * sizeof(int)), NODES);
    is_doomed = true;
    assert_grt(grtGraphUpload(make_exec(graph), NULL));
    return EXIT_FAILURE;
}
