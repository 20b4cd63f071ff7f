/* Entry points for errors. */
#include <graphrt/runtime.h>

#include "base/error.h"
#include "base/heap.h"

#define DESCRIBE(name, value, meaning) {name, #name, meaning},
static const struct description {
    grtError_t code;
    const char *name, *meaning;
} descriptions[] = {GRT_ERROR_LIST(DESCRIBE)};

/* A code that is not in the list reads as its last entry, grtErrorUnknown. */
static const struct description *describe(grtError_t code) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(descriptions) && descriptions[i].code != code)
        i++;
    return &descriptions[i];
}

const char *grtGetErrorName(grtError_t error) {
    return describe(error)->name;
}

const char *grtGetErrorString(grtError_t error) {
    return describe(error)->meaning;
}

grtError_t grtGetLastError(void) {
    grtError_t error = error_last();
    error_clear_last();
    return error;
}

grtError_t grtPeekAtLastError(void) {
    return error_last();
}

const char *grtGetLastErrorDetail(void) {
    return error_detail();
}
