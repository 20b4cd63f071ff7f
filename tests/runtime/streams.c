#include "kernels.h"

#include <unistd.h>

TEST(a_stream_knows_its_device_and_refuses_unknown_flags) {
    grtStream_t stream;
    assert_grt_error(grtStreamCreateWithFlags(&stream, 2), grtErrorInvalidValue, "flags");
    assert_grt(grtStreamCreate(&stream));
    grtStream_t all[] = {stream, NULL, grtStreamLegacy, grtStreamPerThread};
    for (size_t i = 0; i < LENGTH(all); i++) {
        int device = -1;
        assert_grt(grtStreamGetDevice(all[i], &device));
        assert_int_equal(device, 0);
        assert_grt(grtStreamSynchronize(all[i]));
        assert_grt(grtStreamQuery(all[i]));
        assert_int_equal(grtStreamDestroy(all[i]) == grtSuccess, all[i] == stream);
    }
}

/* Holds `first`, gives each stream a digit, and returns the digits in the order they ran. */
static int order_of(grtStream_t first, grtStream_t second) {
    int *number = device_zeroes(sizeof *number);
    append_digit(number, 0, NULL);
    assert_grt(grtDeviceSynchronize());
    struct gate *gate = gate_close(first);
    append_digit(number, 1, first);
    append_digit(number, 2, second);
    /* Time for the second digit to overtake, if it can. */
    usleep(10000);
    grtError_t progress = grtStreamQuery(second);
    gate_open(gate);
    assert_int_equal(progress, grtErrorNotReady);
    assert_grt(grtDeviceSynchronize());
    int order = download_int(number);
    assert_grt(grtFree(number));
    return order;
}

TEST(the_null_stream_and_blocking_streams_wait_for_each_other) {
    grtStream_t blocking = new_stream(grtStreamDefault);
    assert_int_equal(order_of(blocking, NULL), 12);
    assert_int_equal(order_of(NULL, blocking), 12);
    assert_int_equal(order_of(grtStreamLegacy, grtStreamPerThread), 12);
    assert_int_equal(order_of(grtStreamPerThread, grtStreamLegacy), 12);
    assert_grt(grtStreamDestroy(blocking));
}

static void assert_overtakes(grtStream_t held, grtStream_t running) {
    int *number = device_zeroes(sizeof *number);
    struct gate *gate = gate_close(held);
    append_digit(number, 1, held);
    append_digit(number, 2, running);
    assert_grt(grtStreamSynchronize(running));
    assert_int_equal(grtStreamQuery(held), grtErrorNotReady);
    gate_open(gate);
    assert_grt(grtStreamSynchronize(held));
    assert_int_equal(download_int(number), 21);
    assert_grt(grtFree(number));
}

TEST(other_streams_do_not_wait_for_each_other) {
    grtStream_t streams[] = {new_stream(grtStreamNonBlocking), new_stream(grtStreamDefault),
                             new_stream(grtStreamDefault)};
    assert_overtakes(streams[0], NULL);
    assert_overtakes(NULL, streams[0]);
    assert_overtakes(streams[1], streams[2]);
    for (size_t i = 0; i < LENGTH(streams); i++)
        assert_grt(grtStreamDestroy(streams[i]));
}

TEST(many_held_streams_do_not_stop_a_free_one) {
    enum { HELD = 20 };
    grtStream_t streams[HELD];
    struct gate *gates[HELD];
    int *number = device_zeroes(sizeof *number);
    for (int i = 0; i < HELD; i++) {
        streams[i] = new_stream(grtStreamNonBlocking);
        gates[i] = gate_close(streams[i]);
    }
    append_digit(number, 5, NULL);
    assert_int_equal(download_int(number), 5);
    for (int i = 0; i < HELD; i++) {
        gate_open(gates[i]);
        assert_grt(grtStreamDestroy(streams[i]));
    }
    assert_grt(grtFree(number));
}

TEST(work_alternates_between_the_null_stream_and_others_in_order) {
    grtStream_t a = new_stream(grtStreamDefault), b = new_stream(grtStreamDefault);
    grtStream_t turns[] = {a, NULL, b, b, NULL, NULL, a, NULL, grtStreamPerThread};
    int *number = device_zeroes(sizeof *number);
    for (size_t i = 0; i < LENGTH(turns); i++)
        append_digit(number, (int)i + 1, turns[i]);
    assert_int_equal(download_int(number), 123456789);
    assert_grt(grtFree(number));
    assert_grt(grtStreamDestroy(a));
    assert_grt(grtStreamDestroy(b));
}

TEST(the_null_stream_is_busy_while_a_blocking_stream_is) {
    grtStream_t stream = new_stream(grtStreamDefault);
    int *number = device_zeroes(sizeof *number), result = 0;
    struct gate *gate = gate_close(stream);
    append_digit(number, 3, stream);
    assert_grt(grtMemcpyAsync(&result, number, sizeof result, grtMemcpyDeviceToHost, stream));
    assert_int_equal(grtStreamQuery(NULL), grtErrorNotReady);
    gate_open(gate);
    assert_grt(grtStreamSynchronize(NULL));
    assert_int_equal(result, 3);
    assert_grt(grtFree(number));
    assert_grt(grtStreamDestroy(stream));
}

TEST(a_destroyed_stream_finishes_its_work) {
    grtStream_t stream = new_stream(grtStreamDefault);
    int *number = device_zeroes(sizeof *number);
    struct gate *gate = gate_close(stream);
    append_digit(number, 1, stream);
    assert_grt(grtStreamDestroy(stream));
    append_digit(number, 2, NULL);
    gate_open(gate);
    assert_int_equal(download_int(number), 12);
    assert_grt(grtFree(number));
}

TEST(polling_alone_gets_the_work_done) {
    grtStream_t stream = new_stream(grtStreamNonBlocking);
    int *number = device_zeroes(sizeof *number);
    append_digit(number, 9, stream);
    while (grtStreamQuery(stream) == grtErrorNotReady)
        usleep(100);
    assert_grt(grtStreamQuery(stream));
    assert_int_equal(download_int(number), 9);
    assert_grt(grtFree(number));
    assert_grt(grtStreamDestroy(stream));
}

static void append_zero(void *number) {
    *(int *)number *= 10;
}

TEST(host_functions_run_between_their_neighbours) {
    grtStream_t streams[] = {NULL, new_stream(grtStreamNonBlocking)};
    for (size_t s = 0; s < LENGTH(streams); s++) {
        int *number = device_zeroes(sizeof *number), staged = 0;
        for (int digit = 1; digit <= 4; digit++) {
            append_digit(number, digit, streams[s]);
            assert_grt(grtMemcpyAsync(&staged, number, sizeof staged, grtMemcpyDeviceToHost, streams[s]));
            assert_grt(grtLaunchHostFunc(streams[s], append_zero, &staged));
            assert_grt(grtMemcpyAsync(number, &staged, sizeof staged, grtMemcpyHostToDevice, streams[s]));
        }
        assert_grt(grtLaunchHostFunc(streams[s], append_zero, &staged));
        assert_grt(grtStreamSynchronize(streams[s]));
        assert_int_equal(staged, 102030400);
        assert_int_equal(download_int(number), 10203040);
        assert_grt(grtFree(number));
    }
    assert_grt(grtStreamDestroy(streams[1]));
}

TEST_GROUP(streams, cmocka_unit_test(a_stream_knows_its_device_and_refuses_unknown_flags),
           cmocka_unit_test(the_null_stream_and_blocking_streams_wait_for_each_other),
           cmocka_unit_test(other_streams_do_not_wait_for_each_other),
           cmocka_unit_test(many_held_streams_do_not_stop_a_free_one),
           cmocka_unit_test(work_alternates_between_the_null_stream_and_others_in_order),
           cmocka_unit_test(the_null_stream_is_busy_while_a_blocking_stream_is),
           cmocka_unit_test(a_destroyed_stream_finishes_its_work),
           cmocka_unit_test(polling_alone_gets_the_work_done),
           cmocka_unit_test(host_functions_run_between_their_neighbours));
