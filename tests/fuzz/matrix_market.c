/* The Matrix Market reader gives a well-formed matrix or a readable error, whatever it is given. */
#include "conjugateGradient/matrix_market.h"
#include "fuzzer.h"

#include <ctype.h>
#include <math.h>

static void check_matrix(const struct matrix *matrix, size_t file_size) {
    EXPECT(matrix->rows > 0 && matrix->columns > 0 && matrix->entry_count <= file_size);
    for (size_t i = 0; i < matrix->entry_count; i++) {
        const struct matrix_entry *entry = &matrix->entries[i];
        EXPECT(entry->row >= 0 && entry->row < matrix->rows);
        EXPECT(entry->column >= 0 && entry->column < matrix->columns);
        EXPECT(isfinite(entry->value) && entry->value != 0);
        EXPECT(i == 0 || matrix_compare_places(entry - 1, entry) < 0);
    }
}

static void check_error(const struct matrix_market_error *error, size_t file_size) {
    EXPECT(error->line <= file_size && error->message[0]);
    for (const char *c = error->message; *c; c++)
        EXPECT(isprint((unsigned char)*c));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file) return 0;
    struct matrix matrix;
    struct matrix_market_error error;
    if (matrix_market_read(file, &matrix, &error)) {
        check_matrix(&matrix, size);
        free(matrix.entries);
    } else {
        check_error(&error, size);
    }
    fclose(file);
    return 0;
}
