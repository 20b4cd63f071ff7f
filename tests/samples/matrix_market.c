#include "conjugateGradient/matrix_market.h"

#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"

static bool read_bytes(const char *bytes, size_t length, struct matrix *matrix,
                       struct matrix_market_error *error) {
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    rewind(file);
    bool read = matrix_market_read(file, matrix, error);
    fclose(file);
    return read;
}

/* `dense` runs along the rows. */
static void assert_reads(const char *text, int rows, int columns, const double *dense) {
    struct matrix matrix;
    struct matrix_market_error error;
    if (!read_bytes(text, strlen(text), &matrix, &error)) fail_msg("line %zu: %s", error.line, error.message);
    assert_int_equal(matrix.rows, rows);
    assert_int_equal(matrix.columns, columns);
    size_t next = 0;
    for (int i = 0; i < rows * columns; i++) {
        if (dense[i] == 0) continue;
        assert_true(next < matrix.entry_count);
        assert_int_equal(matrix.entries[next].row, i / columns);
        assert_int_equal(matrix.entries[next].column, i % columns);
        assert_true(matrix.entries[next++].value == dense[i]);
    }
    assert_int_equal(next, matrix.entry_count);
    free(matrix.entries);
}

static void assert_bytes_refused(const char *bytes, size_t length, size_t line, const char *words) {
    struct matrix matrix;
    struct matrix_market_error error;
    assert_false(read_bytes(bytes, length, &matrix, &error));
    assert_contains(error.message, words);
    assert_int_equal(error.line, line);
}

static void assert_refused(const char *text, size_t line, const char *words) {
    assert_bytes_refused(text, strlen(text), line, words);
}

TEST(reads_each_format_and_field) {
    const double wide[] = {1, 0, -3, 0, 5, 6};
    assert_reads(GENERAL "2 3 4\n2 3 6\n1 1 1.0\n1 3 -3e0\n2 2 .5E+1\n", 2, 3, wide);
    assert_reads(BANNER "coordinate integer general\n2 3 4\n1 1 +1\n1 3 -3\n2 2 5\n2 3 6\n", 2, 3, wide);
    assert_reads(BANNER "array real general\n2 3\n1\n0\n0\n5\n-3\n6\n", 2, 3, wide);
    assert_reads(BANNER "array double general\n2 3\n1D0\n0\n0\n0.5d+01\n-3\n6\n", 2, 3, wide);
    assert_reads(BANNER "coordinate pattern general\n2 2 2\n1 2\n2 2\n", 2, 2, (double[]){0, 1, 0, 1});
    assert_reads(GENERAL "1 2 0\n", 1, 2, (double[]){0, 0});
}

TEST(fills_in_the_other_half) {
    const double symmetric[] = {1, 2, 3, 2, 4, 5, 3, 5, 6};
    const double skew[] = {0, -2, -3, 2, 0, -5, 3, 5, 0};
    assert_reads(BANNER "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", 3, 3, symmetric);
    assert_reads(BANNER "coordinate real symmetric\n3 3 6\n1 1 1\n2 1 2\n1 3 3\n2 2 4\n3 2 5\n3 3 6\n", 3, 3,
                 symmetric);
    assert_reads(BANNER "array real skew-symmetric\n3 3\n2\n3\n5\n", 3, 3, skew);
    assert_reads(BANNER "coordinate real skew-symmetric\n3 3 3\n2 1 2\n3 1 3\n3 2 5\n", 3, 3, skew);
}

TEST(sums_duplicates) {
    assert_reads(GENERAL "1 2 5\n1 1 1\n1 2 4\n1 1 2\n1 2 -4\n1 1 3\n", 1, 2, (double[]){6, 0});
    assert_reads(BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n2 1 2\n", 2, 2, (double[]){0, 3, 3, 0});
}

TEST(takes_files_as_people_save_them) {
    const double seven[] = {7};
    assert_reads("\xEF\xBB\xBF" GENERAL "1 1 1\n1 1 7\n", 1, 1, seven);
    assert_reads(BANNER "coordinate real general\r\n1 1 1\r\n1 1 7\r\n", 1, 1, seven);
    assert_reads(BANNER "coordinate real general\r1 1 1\r1 1 7", 1, 1, seven);
    assert_reads("%%matrixmarket MATRIX Coordinate REAL General\n1 1 1\n1 1 7\n", 1, 1, seven);
    assert_reads("\n" GENERAL "% Gr\xC3\xB6\xC3\x9F\n\n \t\n\t1\t1  1 \n%\n 1 1 7 % last\n\n% end", 1, 1,
                 seven);

    char long_comment[4096];
    snprintf(long_comment, sizeof long_comment, "%s%%%03000d\n1 1 1\n1 1 7\n", GENERAL, 0);
    assert_reads(long_comment, 1, 1, seven);
}

TEST(refuses_bad_headers) {
    assert_refused("", 0, "empty");
    assert_refused("1 1 1\n1 1 7\n", 1, "expected a header");
    assert_refused(BANNER "coordinate real\n", 1, "expected a header");
    assert_refused("%%MatrixMarket vector coordinate real general\n", 1, "'vector'");
    assert_refused(BANNER "coordinates real general\n", 1, "coordinate, array");
    assert_refused(BANNER "coordinate complex hermitian\n", 1, "complex");
    assert_refused(BANNER "array pattern general\n", 1, "pattern");
    assert_refused(BANNER "array real sym\n", 1, "'sym'");
    assert_refused(GENERAL "% only this\n", 2, "expected the size");
    assert_refused(GENERAL "2 2\n", 2, "entries");
    assert_refused(GENERAL "0 2 0\n", 2, "rows");
    assert_refused(GENERAL "2 99999999999999999999 0\n", 2, "columns");
    assert_refused(GENERAL "2 2 -1\n", 2, "entries");
    assert_refused(BANNER "array real symmetric\n2 3\n", 2, "square");
    assert_bytes_refused("\xFF\xFE%\0%\0M\0", 8, 1, "UTF-8");
}

TEST(refuses_bad_entries) {
    assert_refused(GENERAL "2 2 1\r\n\r\n0 1 1\r\n", 4, "the row");
    assert_refused(GENERAL "2 2 1\n1 3 1\n", 3, "the column");
    assert_refused(GENERAL "2 2 1\n1.5 1 1\n", 3, "'1.5'");
    assert_refused(GENERAL "2 2 1\n1 1\n", 3, "a value");
    assert_refused(GENERAL "2 2 1\n1 1 1 0\n", 3, "expected");
    assert_refused(GENERAL "2 2 1\n1 1 1,5\n", 3, "'1,5'");
    assert_refused(GENERAL "2 2 1\n1 1 nan\n", 3, "finite");
    assert_refused(GENERAL "2 2 1\n1 1 1e999\n", 3, "finite");
    assert_refused(GENERAL "2 2 1\n1 1 \x1B[2J\n", 3, "'?[2J'");
    assert_refused(BANNER "coordinate integer general\n2 2 1\n1 1 1.5\n", 3, "integer");
    assert_refused(BANNER "array real general\n2 1\n1 2\n", 3, "one value");
    assert_refused(GENERAL "2 2 2\n1 1 1\n", 3, "1 of its 2");
    assert_refused(BANNER "array real general\n2000000000 2000000000\n1\n", 3, "ends after 1");
    assert_refused(GENERAL "2 2 1\n1 1 1\n2 2 1\n", 4, "more entries");
    assert_refused(GENERAL "1 1 2\n1 1 1e308\n1 1 1e308\n", 4, "overflows");
    assert_refused(BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", 4, "line 3");
    assert_refused(BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", 3, "diagonal");

    char long_line[4096];
    snprintf(long_line, sizeof long_line, "%s1 1 1\n1 1 %03000d\n", GENERAL, 7);
    assert_refused(long_line, 3, "characters long");
}

TEST_GROUP(matrix_market, cmocka_unit_test(reads_each_format_and_field),
           cmocka_unit_test(fills_in_the_other_half), cmocka_unit_test(sums_duplicates),
           cmocka_unit_test(takes_files_as_people_save_them), cmocka_unit_test(refuses_bad_headers),
           cmocka_unit_test(refuses_bad_entries));
