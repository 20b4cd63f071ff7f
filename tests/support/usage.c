#include "support/support.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t resident_bytes(void) {
    char *fields = read_file("/proc/self/statm");
    size_t pages = strtoul(strchr(fields, ' '), NULL, 10);
    free(fields);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

/* A sanitizer replaces malloc, and then keeps the count itself. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

size_t heap_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
