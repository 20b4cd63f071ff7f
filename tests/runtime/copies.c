/* Every copy and fill, compared byte for byte with a host model, so that a stray write shows too. */
#include "kernels.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES = 1024 };
enum place { PAGEABLE, PINNED, DEVICE, PLACES };

struct area {
    enum place place;
    unsigned char *memory, model[BYTES];
};

static struct area make_area(enum place place, unsigned seed) {
    struct area area = {.place = place};
    for (unsigned i = 0; i < BYTES; i++)
        area.model[i] = (unsigned char)(i * seed + i / 251);
    if (place == PAGEABLE) area.memory = malloc(BYTES);
    if (place == PINNED) assert_grt(grtHostMalloc((void **)&area.memory, BYTES, 0));
    if (place == DEVICE)
        area.memory = device_copy_of(area.model, BYTES);
    else
        memcpy(area.memory, area.model, BYTES);
    return area;
}

static void check_and_free(struct area *area) {
    if (area->place == DEVICE)
        assert_device_equal(area->memory, area->model, BYTES);
    else
        assert_memory_equal(area->memory, area->model, BYTES);
    if (area->place == PAGEABLE) free(area->memory);
    if (area->place == PINNED) assert_grt(grtHostFree(area->memory));
    if (area->place == DEVICE) assert_grt(grtFree(area->memory));
}

/* Does one copy in memory and in the models. A NULL stream asks for the call without Async. */
typedef void copy_case(struct area *to, struct area *from, grtMemcpyKind kind, grtStream_t stream);

static void in_every_direction(copy_case *copy) {
    static const grtMemcpyKind kinds[2][2] = {{grtMemcpyHostToHost, grtMemcpyHostToDevice},
                                              {grtMemcpyDeviceToHost, grtMemcpyDeviceToDevice}};
    grtStream_t stream = new_stream(grtStreamNonBlocking);
    for (unsigned variant = 0; variant < PLACES * PLACES * 4; variant++) {
        bool infer = variant & 1, async = variant & 2;
        struct area from = make_area(variant / 4 % PLACES, 3), to = make_area(variant / 4 / PLACES, 7);
        copy(&to, &from, infer ? grtMemcpyDefault : kinds[from.place == DEVICE][to.place == DEVICE],
             async ? stream : NULL);
        if (async) assert_grt(grtStreamSynchronize(stream));
        check_and_free(&to);
        check_and_free(&from);
    }
    assert_grt(grtStreamDestroy(stream));
}

static void copy_bytes(struct area *to, struct area *from, grtMemcpyKind kind, grtStream_t stream) {
    const size_t bytes = BYTES - 133;
    memcpy(to->model + 133, from->model + 1, bytes);
    assert_grt(stream ? grtMemcpyAsync(to->memory + 133, from->memory + 1, bytes, kind, stream)
                      : grtMemcpy(to->memory + 133, from->memory + 1, bytes, kind));
}

/* The last row ends with the memory, though its pitch would not. */
static void copy_rows(struct area *to, struct area *from, grtMemcpyKind kind, grtStream_t stream) {
    const size_t width = 13, height = 9, to_at = BYTES - 8 * 50 - width, from_at = BYTES - 8 * 31 - width;
    for (size_t y = 0; y < height; y++)
        memcpy(to->model + to_at + y * 50, from->model + from_at + y * 31, width);
    unsigned char *target = to->memory + to_at, *source = from->memory + from_at;
    assert_grt(stream ? grtMemcpy2DAsync(target, 50, source, 31, width, height, kind, stream)
                      : grtMemcpy2D(target, 50, source, 31, width, height, kind));
}

static size_t offset_in(grtPitchedPtr side, grtPos at, size_t y, size_t z) {
    return ((at.z + z) * side.ysize + at.y + y) * side.pitch + at.x;
}

static void copy_shape(struct area *to, struct area *from, grtMemcpy3DParms box, grtStream_t stream) {
    box.dstPtr.ptr = to->memory + 5;
    box.srcPtr.ptr = from->memory + 3;
    for (size_t z = 0; z < box.extent.depth; z++)
        for (size_t y = 0; y < box.extent.height; y++)
            memcpy(to->model + 5 + offset_in(box.dstPtr, box.dstPos, y, z),
                   from->model + 3 + offset_in(box.srcPtr, box.srcPos, y, z), box.extent.width);
    assert_grt(stream ? grtMemcpy3DAsync(&box, stream) : grtMemcpy3D(&box));
}

static const grtMemcpy3DParms inner_box = {.srcPos = {2, 1, 1},
                                           .srcPtr = {NULL, 17, 17, 6},
                                           .dstPos = {3, 2, 0},
                                           .dstPtr = {NULL, 20, 20, 9},
                                           .extent = {11, 4, 3},
                                           .kind = grtMemcpyDefault};

static void copy_boxes(struct area *to, struct area *from, grtMemcpyKind kind, grtStream_t stream) {
    /* Whole rows, whole slices and single rows can each be merged into a simpler copy. */
    const grtMemcpy3DParms boxes[] = {
        inner_box,
        {.srcPtr = {NULL, 8, 8, 6}, .dstPos = {0, 1, 8}, .dstPtr = {NULL, 8, 8, 9}, .extent = {8, 4, 2}},
        {.srcPtr = {NULL, 8, 8, 4}, .dstPos = {0, 0, 24}, .dstPtr = {NULL, 8, 8, 4}, .extent = {8, 4, 2}},
        {.srcPtr = {NULL, 9, 9, 5}, .dstPos = {1, 1, 30}, .dstPtr = {NULL, 10, 10, 3}, .extent = {7, 1, 3}},
    };
    for (size_t i = 0; i < LENGTH(boxes); i++) {
        grtMemcpy3DParms box = boxes[i];
        box.kind = kind;
        copy_shape(to, from, box, stream);
    }
}

TEST(bytes_are_copied_in_every_direction) {
    in_every_direction(copy_bytes);
}

TEST(rows_are_copied_in_every_direction) {
    in_every_direction(copy_rows);
}

TEST(boxes_are_copied_in_every_direction) {
    in_every_direction(copy_boxes);
}

TEST(one_allocation_can_be_both_ends_of_a_copy) {
    struct area area = make_area(DEVICE, 5);
    memcpy(area.model + 101, area.model + 1, 100);
    assert_grt(grtMemcpy(area.memory + 101, area.memory + 1, 100, grtMemcpyDeviceToDeviceNoCU));
    for (size_t y = 0; y < 8; y++) {
        memcpy(area.model + 300 + y * 20, area.model + 290 + y * 20, 10);
        memcpy(area.model + 700 + y * 33, area.model + y * 12, 7);
    }
    assert_grt(grtMemcpy2D(area.memory + 300, 20, area.memory + 290, 20, 10, 8, grtMemcpyDefault));
    assert_grt(grtMemcpy2D(area.memory + 700, 33, area.memory, 12, 7, 8, grtMemcpyDefault));
    check_and_free(&area);
}

static void fill_model(struct area *area, size_t at, size_t pitch, int value, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++)
        memset(area->model + at + y * pitch, value, width);
}

TEST(fills_write_their_bytes_and_no_others) {
    const int word = 0x12345678;
    grtStream_t stream = new_stream(grtStreamDefault);
    for (enum place place = PINNED; place <= DEVICE; place++) {
        struct area area = make_area(place, 11);
        fill_model(&area, 1, 0, 0xab, 77, 1);
        assert_grt(grtMemset(area.memory + 1, 0x1ab, 77));
        fill_model(&area, BYTES - 1, 0, 0xff, 1, 1);
        assert_grt(grtMemsetAsync(area.memory + BYTES - 1, -1, 1, stream));
        fill_model(&area, 103, 19, 5, 7, 6);
        assert_grt(grtMemset2D(area.memory + 103, 19, 5, 7, 6));
        fill_model(&area, 301, 10, 6, 10, 4);
        assert_grt(grtMemset2DAsync(area.memory + 301, 10, 6, 10, 4, stream));
        for (size_t i = 0; i < 9; i++)
            memcpy(area.model + 404 + 4 * i, &word, 4);
        memcpy(area.model + 501, area.model + 404, 12);
        assert_grt(grtMemsetD32(area.memory + 501, word, 3));
        assert_grt(grtMemsetD32(area.memory + 404, word, 5));
        assert_grt(grtMemsetD32Async(area.memory + 424, word, 4, stream));
        assert_grt(grtStreamSynchronize(stream));
        check_and_free(&area);
    }
    assert_grt(grtStreamDestroy(stream));
}

TEST(empty_copies_and_fills_do_nothing) {
    struct area device = make_area(DEVICE, 3), host = make_area(PAGEABLE, 5);
    grtMemcpy3DParms box = inner_box;
    box.dstPtr.ptr = device.memory;
    box.srcPtr.ptr = host.memory;
    box.extent.depth = 0;
    assert_grt(grtMemcpy3D(&box));
    assert_grt(grtMemcpy(device.memory, host.memory, 0, grtMemcpyHostToDevice));
    assert_grt(grtMemcpyAsync(NULL, NULL, 0, grtMemcpyDeviceToHost, NULL));
    assert_grt(grtMemcpy2D(device.memory, 8, host.memory, 8, 0, 4, grtMemcpyDefault));
    assert_grt(grtMemcpy2D(device.memory, 8, host.memory, 8, 4, 0, grtMemcpyDefault));
    assert_grt(grtMemset(device.memory, 1, 0));
    assert_grt(grtMemset2D(device.memory, 8, 1, 4, 0));
    assert_grt(grtMemsetD32(device.memory, 1, 0));
    check_and_free(&device);
    check_and_free(&host);
}

TEST(a_bad_copy_is_refused_and_writes_nothing) {
    struct area device = make_area(DEVICE, 3), host = make_area(PAGEABLE, 5);
    unsigned char *d = device.memory, *h = host.memory;
    assert_grt_error(grtMemcpy(d + 1, h, BYTES, grtMemcpyHostToDevice), grtErrorInvalidValue, "grtMemcpy");
    assert_grt_error(grtMemcpy(h, d + 1, BYTES, grtMemcpyDefault), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemcpy(d + BYTES, h, 1, grtMemcpyDefault), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemcpy(d + 8, h, SIZE_MAX, grtMemcpyDefault), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemcpy(NULL, d, 4, grtMemcpyDeviceToHost), grtErrorInvalidValue, "NULL");
    assert_grt_error(grtMemcpy(d, NULL, 4, grtMemcpyHostToDevice), grtErrorInvalidValue, "NULL");
    assert_grt_error(grtMemcpy(d, h, 4, (grtMemcpyKind)5), grtErrorInvalidMemcpyDirection, NULL);
    assert_grt_error(grtMemcpy2D(d, 7, h, 8, 8, 2, grtMemcpyDefault), grtErrorInvalidPitchValue, "pitch");
    assert_grt_error(grtMemcpy2D(d, 8, h, 7, 8, 2, grtMemcpyDefault), grtErrorInvalidPitchValue, "pitch");
    assert_grt_error(grtMemcpy2D(d, BYTES, h, 8, 1, 2, grtMemcpyDefault), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemcpy2D(d, SIZE_MAX / 2 + 1, h, 8, 8, 3, grtMemcpyDefault), grtErrorInvalidValue,
                     NULL);

    grtMemcpy3DParms good = inner_box;
    good.dstPtr.ptr = d;
    good.srcPtr.ptr = h;
    grtMemcpy3DParms bad[] = {good, good, good, good, good};
    bad[0].dstPos.z = 5;
    bad[1].dstPos.z = SIZE_MAX / 4 + 1;
    bad[2].dstPos.x = 10;
    bad[3].extent.height = 8;
    bad[4].srcArray = (grtArray_t)h;
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_grt_error(grtMemcpy3D(&bad[i]), grtErrorInvalidValue, "grtMemcpy3D");
    check_and_free(&device);
    check_and_free(&host);
}

TEST(a_bad_fill_is_refused_and_writes_nothing) {
    struct area device = make_area(DEVICE, 3);
    unsigned char *d = device.memory;
    assert_grt_error(grtMemset(NULL, 0, 4), grtErrorInvalidValue, "NULL");
    assert_grt_error(grtMemset(device.model, 0, 4), grtErrorInvalidValue, "grtMemset");
    assert_grt_error(grtMemset(d + 1, 0, BYTES), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemsetD32(d, 0, BYTES / 4 + 1), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemsetD32(d, 0, SIZE_MAX / 4 + 2), grtErrorInvalidValue, NULL);
    assert_grt_error(grtMemset2D(d, 4, 0, 8, 2), grtErrorInvalidValue, "pitch");
    assert_grt_error(grtMemset2D(d, SIZE_MAX / 2 + 1, 0, 8, 3), grtErrorInvalidValue, NULL);
    check_and_free(&device);
}

TEST(a_copy_between_host_buffers_keeps_its_place_in_the_stream) {
    grtStream_t stream = new_stream(grtStreamNonBlocking);
    int *number = device_zeroes(sizeof *number), first = 0, second = 0;
    append_digit(number, 6, stream);
    assert_grt(grtMemcpyAsync(&first, number, sizeof first, grtMemcpyDeviceToHost, stream));
    assert_grt(grtMemcpyAsync(&second, &first, sizeof first, grtMemcpyHostToHost, stream));
    append_digit(number, 7, stream);
    assert_grt(grtMemcpyAsync(number, &second, sizeof second, grtMemcpyHostToDevice, stream));
    append_digit(number, 8, stream);
    assert_grt(grtStreamSynchronize(stream));
    assert_int_equal(download_int(number), 68);
    assert_grt(grtFree(number));
    assert_grt(grtStreamDestroy(stream));
}

TEST_GROUP(copies, cmocka_unit_test(bytes_are_copied_in_every_direction),
           cmocka_unit_test(rows_are_copied_in_every_direction),
           cmocka_unit_test(boxes_are_copied_in_every_direction),
           cmocka_unit_test(one_allocation_can_be_both_ends_of_a_copy),
           cmocka_unit_test(fills_write_their_bytes_and_no_others),
           cmocka_unit_test(empty_copies_and_fills_do_nothing),
           cmocka_unit_test(a_bad_copy_is_refused_and_writes_nothing),
           cmocka_unit_test(a_bad_fill_is_refused_and_writes_nothing),
           cmocka_unit_test(a_copy_between_host_buffers_keeps_its_place_in_the_stream));
