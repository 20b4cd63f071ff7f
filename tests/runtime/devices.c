#include "kernels.h"

#include <string.h>

TEST(device_numbers_run_up_to_the_count) {
    int count = 0, device = -1;
    grtDeviceProp_t properties;
    assert_grt(grtGetDeviceCount(&count));
    assert_true(count >= 1);
    assert_grt(grtGetDeviceProperties(&properties, count - 1));
    assert_grt_error(grtGetDeviceProperties(&properties, count), grtErrorInvalidDevice, "device");
    assert_grt_error(grtGetDeviceProperties(&properties, -1), grtErrorInvalidDevice, "-1");
    assert_grt(grtSetDevice(0));
    assert_grt_error(grtSetDevice(count), grtErrorInvalidDevice, "device");
    assert_grt(grtGetDevice(&device));
    assert_int_equal(device, 0);
}

TEST(the_properties_are_filled) {
    grtDeviceProp_t properties;
    memset(&properties, 0xff, sizeof properties);
    assert_grt(grtGetDeviceProperties(&properties, 0));
    assert_in_range(strnlen(properties.name, sizeof properties.name), 1, sizeof properties.name - 1);
    assert_in_range(properties.totalGlobalMem, 1 << 20, SIZE_MAX / 2);
    assert_in_range(properties.sharedMemPerBlock, 1024, properties.totalGlobalMem);
    assert_in_range(properties.totalConstMem, 1024, properties.totalGlobalMem);
    assert_in_range(properties.warpSize, 1, properties.maxThreadsPerBlock);
    assert_true(properties.multiProcessorCount >= 1);
    assert_true(properties.major * 10 + properties.minor >= 12);
    for (int d = 0; d < 3; d++)
        assert_true(properties.maxThreadsDim[d] >= 1 && properties.maxGridSize[d] >= 65535);
}

TEST(synchronizing_the_device_waits_for_every_stream) {
    grtStream_t streams[] = {NULL, new_stream(grtStreamDefault), new_stream(grtStreamNonBlocking)};
    int *numbers = device_zeroes(LENGTH(streams) * sizeof *numbers);
    int results[LENGTH(streams)] = {0};
    for (size_t i = 0; i < LENGTH(streams); i++) {
        append_digit(numbers + i, 7, streams[i]);
        assert_grt(grtMemcpyAsync(results + i, numbers + i, sizeof(int), grtMemcpyDefault, streams[i]));
    }
    assert_grt(grtStreamDestroy(streams[1]));
    assert_grt(grtDeviceSynchronize());
    assert_memory_equal(results, ((int[]){7, 7, 7}), sizeof results);
    assert_grt(grtStreamQuery(streams[2]));
    assert_grt(grtStreamDestroy(streams[2]));
    assert_grt(grtFree(numbers));
}

TEST_GROUP(devices, cmocka_unit_test(device_numbers_run_up_to_the_count),
           cmocka_unit_test(the_properties_are_filled),
           cmocka_unit_test(synchronizing_the_device_waits_for_every_stream));
