/* A pointer with an offset must not send a kernel to a second program, with variables of its own. */
#include "program.h"

static const char source[] = "global int calls = 0;\n"
                             "kernel void count(global int *out) { *out = ++calls; }\n";

TEST(a_program_scope_variable_is_one_at_every_offset) {
    enum { ALIGNED = 1024 };
    size_t variable_bytes = 0;
    clGetDeviceInfo(own_device(), CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, sizeof variable_bytes, &variable_bytes,
                    NULL);
    if (variable_bytes == 0 || device_is_simulated())
        skip_because("the device has no program-scope variables");

    cl_program program = clCreateProgramWithSource(own_context(), 1, (const char *[]){source}, NULL, NULL);
    assert_cl(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0 -cl-kernel-arg-info", NULL, NULL));
    cl_mem buffer = clCreateBuffer(own_context(), CL_MEM_READ_WRITE, (ALIGNED + 1) * sizeof(int), NULL, NULL);
    struct lane lane = lane_open(0);
    grtModule_t module;
    grtFunction_t count;
    int *first, results[ALIGNED + 1];
    assert_grt(grtCLImportProgram(&module, program));
    assert_grt(grtModuleGetFunction(&count, module, "count"));
    assert_grt(grtCLImportBuffer((void **)&first, buffer));

    const grtDim3 one = {1, 1, 1};
    int *aligned = first + ALIGNED, *odd = first + 1;
    assert_grt(grtLaunchKernel(count, one, one, (void *[]){&first}, 0, lane.stream));
    assert_grt(grtLaunchKernel(count, one, one, (void *[]){&aligned}, 0, lane.stream));
    assert_grt_error(grtLaunchKernel(count, one, one, (void *[]){&odd}, 0, lane.stream), grtErrorNotSupported,
                     "variable calls");
    assert_grt(grtStreamSynchronize(lane.stream));
    read_buffer(buffer, results, sizeof results);
    assert_int_equal(results[0], 1);
    assert_int_equal(results[ALIGNED], 2);

    assert_grt(grtFree(first));
    assert_grt(grtModuleUnload(module));
    lane_close(lane);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseProgram(program));
}

TEST_GROUP(variables, cmocka_unit_test(a_program_scope_variable_is_one_at_every_offset));
