/* Copies and fills. */
#include "mlir/capture.h"

#include <string.h>

void mgpuMemcpy(void *dst, const void *src, size_t bytes, void *stream) {
    if (bytes == 0) return;
    capture_note_copy(dst);
    capture_note_copy(src);
    must(grtMemcpyAsync(dst, src, bytes, grtMemcpyDefault, stream_for_work(stream)));
}

void mgpuMemset32(void *dst, uint32_t value, size_t count, void *stream) {
    if (count) must(grtMemsetD32Async(dst, (int)value, count, stream_for_work(stream)));
}

static void set_one_half_word(char *dst, uint16_t value, grtStream_t stream) {
    unsigned char bytes[sizeof value];
    memcpy(bytes, &value, sizeof value);
    for (size_t i = 0; i < sizeof value; i++)
        must(grtMemsetAsync(dst + i, bytes[i], 1, stream_for_work(stream)));
}

/* Streams have fills of bytes and of words only. */
void mgpuMemset16(void *dst, uint16_t value, size_t count, void *stream) {
    char *next = dst;
    if (count && (uintptr_t)next % sizeof(uint32_t)) {
        set_one_half_word(next, value, stream);
        next += sizeof value;
        count--;
    }
    mgpuMemset32(next, value * 0x10001U, count / 2, stream);
    if (count % 2) set_one_half_word(next + (count - 1) * sizeof value, value, stream);
}
