#include "support/support.h"

#include <stdlib.h>

void *device_zeroes(size_t bytes) {
    void *device = NULL;
    assert_grt(grtMalloc(&device, bytes));
    assert_grt(grtMemset(device, 0, bytes));
    return device;
}

void *device_copy_of(const void *host, size_t bytes) {
    void *device = NULL;
    assert_grt(grtMalloc(&device, bytes));
    upload(device, host, bytes);
    return device;
}

void upload(void *device, const void *host, size_t bytes) {
    assert_grt(grtMemcpy(device, host, bytes, grtMemcpyHostToDevice));
}

void download(void *host, const void *device, size_t bytes) {
    assert_grt(grtMemcpy(host, device, bytes, grtMemcpyDeviceToHost));
}

int download_int(const void *device) {
    int value = 0;
    download(&value, device, sizeof value);
    return value;
}

void check_device_bytes(const void *device, const void *expected, size_t bytes, const char *file, int line) {
    const unsigned char *wanted = expected;
    unsigned char *found = malloc(bytes);
    assert_non_null(found);
    download(found, device, bytes);
    size_t at = 0;
    while (at < bytes && found[at] == wanted[at])
        at++;
    if (at < bytes) print_error("byte %zu of %zu is 0x%02x, not 0x%02x\n", at, bytes, found[at], wanted[at]);
    free(found);
    if (at < bytes) _fail(file, line);
}
