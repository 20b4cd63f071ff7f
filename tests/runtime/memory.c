#include "kernels.h"

#include <stdlib.h>
#include <string.h>

TEST(no_bytes_give_null_and_null_can_be_freed) {
    void *pointer = &pointer;
    assert_grt(grtMalloc(&pointer, 0));
    assert_null(pointer);
    pointer = &pointer;
    assert_grt(grtHostMalloc(&pointer, 0, 0));
    assert_null(pointer);
    assert_grt(grtFree(NULL));
    assert_grt(grtHostFree(NULL));
    assert_grt(grtFreeAsync(NULL, NULL));
}

TEST(an_impossible_size_is_out_of_memory) {
    const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 255, SIZE_MAX / 2 + 1, (size_t)1 << 50};
    void *pointer;
    size_t pitch;
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        assert_grt_error(grtMalloc(&pointer, sizes[i]), grtErrorOutOfMemory, "grtMalloc");
        assert_grt_error(grtHostMalloc(&pointer, sizes[i], 0), grtErrorOutOfMemory, NULL);
        assert_grt_error(grtMallocAsync(&pointer, sizes[i], NULL), grtErrorOutOfMemory, NULL);
        assert_grt_error(grtMallocPitch(&pointer, &pitch, sizes[i], 2), grtErrorOutOfMemory, NULL);
        assert_grt_error(grtMallocPitch(&pointer, &pitch, 512, sizes[i]), grtErrorOutOfMemory, NULL);
    }
}

/* Sizes from a byte to past a megabyte, freed and made again in a scattered order. */
TEST(allocations_are_aligned_and_never_overlap) {
    enum { SLOTS = 64, ROUNDS = 400 };
    struct {
        char *pointer;
        size_t size;
    } live[SLOTS] = {{0}};
    uint32_t random = 1;
    for (int round = 0; round < ROUNDS; round++) {
        random = random * 1664525 + 1013904223;
        size_t slot = random >> 26, size = ((size_t)1 << (random >> 8) % 22) + (random >> 4) % 3;
        char *pointer, mark = (char)slot, found = -1;
        if (live[slot].pointer) {
            download(&found, live[slot].pointer + live[slot].size - 1, 1);
            assert_int_equal(found, mark);
        }
        assert_grt(grtFree(live[slot].pointer));
        live[slot].size = 0;
        assert_grt(grtMalloc((void **)&pointer, size));
        assert_int_equal((uintptr_t)pointer % 256, 0);
        for (size_t other = 0; other < SLOTS; other++)
            if (live[other].size)
                assert_true((uintptr_t)pointer + size <= (uintptr_t)live[other].pointer ||
                            (uintptr_t)live[other].pointer + live[other].size <= (uintptr_t)pointer);
        upload(pointer + size - 1, &mark, 1);
        live[slot].pointer = pointer;
        live[slot].size = size;
    }
    for (size_t slot = 0; slot < SLOTS; slot++)
        assert_grt(grtFree(live[slot].pointer));
}

TEST(only_the_start_of_a_live_allocation_can_be_freed) {
    char *device = device_zeroes(64), *host, local = 0;
    assert_grt(grtHostMalloc((void **)&host, 64, 0));
    assert_grt_error(grtFree(device + 1), grtErrorInvalidValue, "grtFree");
    assert_grt_error(grtFree(&local), grtErrorInvalidValue, NULL);
    assert_grt_error(grtFreeAsync(device + 1, NULL), grtErrorInvalidValue, NULL);
    assert_grt_error(grtHostFree(device), grtErrorInvalidValue, NULL);
    assert_grt_error(grtHostFree(host + 1), grtErrorInvalidValue, NULL);
    assert_grt(grtHostFree(host));
    assert_grt_error(grtHostFree(host), grtErrorInvalidValue, NULL);
    assert_grt(grtFree(device));
    assert_grt_error(grtFree(device), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemset(device, 0, 1), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemcpy(device, &local, 1, grtMemcpyHostToDevice), grtErrorInvalidValue, NULL);
}

TEST(pitched_rows_fit_their_allocation) {
    char *rows;
    size_t pitch = 0;
    assert_grt(grtMallocPitch((void **)&rows, &pitch, 101, 7));
    assert_true(pitch >= 101 && pitch % 16 == 0);
    assert_grt(grtMemset2D(rows, pitch, 9, 101, 7));
    assert_device_equal(rows + 6 * pitch + 100, "\x09", 1);
    assert_grt_error(grtMemset2D(rows, pitch, 9, 101, 8), grtErrorInvalidValue, NULL);
    assert_grt(grtFree(rows));
}

TEST(kernels_take_host_memory_where_the_device_says_so) {
    grtDeviceProp_t properties;
    int *host;
    assert_grt(grtGetDeviceProperties(&properties, 0));
    assert_grt_error(grtHostMalloc((void **)&host, 8, 0x100), grtErrorInvalidValue, "flags");
    assert_grt(grtHostMalloc((void **)&host, 8, grtHostMallocMapped | grtHostMallocPortable));
    int *second = host + 1, digit = 2;
    *second = 4;
    grtKernelNodeParams params = linear_launch(kernel("append"), 1, ARGUMENTS(&second, &digit));
    assert_int_equal(launch(&params, NULL) == grtSuccess, properties.canMapHostMemory != 0);
    assert_grt(grtDeviceSynchronize());
    assert_int_equal(*second, properties.canMapHostMemory ? 42 : 4);
    assert_grt(grtHostFree(host));
}

TEST(a_pointer_stored_in_device_memory_works_where_the_device_says_so) {
    grtDeviceProp_t properties;
    assert_grt(grtGetDeviceProperties(&properties, 0));
    if (!properties.unifiedAddressing) skip_because("this device's pointers are not addresses");
    int *target = device_copy_of((int[]){1, 2, 3}, 3 * sizeof(int)), *out = device_zeroes(sizeof *out);
    void *table = device_copy_of(&(uint64_t){(uintptr_t)(target + 2)}, sizeof(uint64_t));
    grtKernelNodeParams params = linear_launch(kernel("follow"), 1, ARGUMENTS(&out, &table));
    assert_grt(launch(&params, NULL));
    assert_int_equal(download_int(out), 3);
    assert_grt(grtFree(target));
    assert_grt(grtFree(table));
    assert_grt(grtFree(out));
}

TEST(a_free_in_stream_order_keeps_the_memory_for_queued_work) {
    grtStream_t stream = new_stream(grtStreamNonBlocking), other = new_stream(grtStreamNonBlocking);
    int *first, *second, results[2] = {0};
    struct gate *gate = gate_close(stream);
    assert_grt(grtMallocAsync((void **)&first, sizeof(int), stream));
    assert_grt(grtMemsetD32Async(first, 1, 1, stream));
    append_digit(first, 2, stream);
    assert_grt(grtMemcpyAsync(&results[0], first, sizeof(int), grtMemcpyDeviceToHost, stream));
    assert_grt(grtFreeAsync(first, stream));
    assert_grt_error(grtFreeAsync(first, stream), grtErrorInvalidValue, NULL);

    assert_grt(grtMallocAsync((void **)&second, sizeof(int), other));
    assert_grt(grtMemsetD32Async(second, 77, 1, other));
    assert_grt(grtStreamSynchronize(other));
    gate_open(gate);
    assert_grt(grtStreamSynchronize(stream));
    download(&results[1], second, sizeof(int));
    assert_memory_equal(results, ((int[]){12, 77}), sizeof results);
    assert_grt(grtFree(second));
    assert_grt(grtStreamDestroy(stream));
    assert_grt(grtStreamDestroy(other));
}

TEST(memory_freed_in_stream_order_comes_back) {
    enum { BYTES = 16 << 20 };
    size_t before = 0;
    for (int round = 0; round < 24; round++) {
        void *block;
        if (round == 4) before = heap_bytes();
        assert_grt(grtMallocAsync(&block, BYTES, NULL));
        assert_grt(grtMemsetAsync(block, round, 64, NULL));
        assert_grt(grtFreeAsync(block, NULL));
        assert_grt(grtStreamSynchronize(NULL));
    }
    assert_in_range(heap_bytes(), 0, before + 3 * BYTES);
}

TEST(freeing_waits_for_the_work_that_uses_the_memory) {
    grtStream_t stream = new_stream(grtStreamNonBlocking);
    int *number = device_zeroes(sizeof *number), result = 0;
    for (int digit = 1; digit <= 5; digit++)
        append_digit(number, digit, stream);
    assert_grt(grtMemcpyAsync(&result, number, sizeof result, grtMemcpyDeviceToHost, stream));
    assert_grt(grtFree(number));
    assert_int_equal(result, 12345);
    assert_grt(grtStreamDestroy(stream));
}

TEST_GROUP(memory, cmocka_unit_test(no_bytes_give_null_and_null_can_be_freed),
           cmocka_unit_test(an_impossible_size_is_out_of_memory),
           cmocka_unit_test(allocations_are_aligned_and_never_overlap),
           cmocka_unit_test(only_the_start_of_a_live_allocation_can_be_freed),
           cmocka_unit_test(pitched_rows_fit_their_allocation),
           cmocka_unit_test(kernels_take_host_memory_where_the_device_says_so),
           cmocka_unit_test(a_pointer_stored_in_device_memory_works_where_the_device_says_so),
           cmocka_unit_test(a_free_in_stream_order_keeps_the_memory_for_queued_work),
           cmocka_unit_test(memory_freed_in_stream_order_comes_back),
           cmocka_unit_test(freeing_waits_for_the_work_that_uses_the_memory));
