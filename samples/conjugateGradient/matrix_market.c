#include "matrix_market.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_LINE = 1024 /* the format's limit; comments may be longer */, MOST_WORDS = 6 };
enum format { COORDINATE, ARRAY };
enum field { REAL, DOUBLE, INTEGER, PATTERN, COMPLEX };
enum symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC };

/* An entry as the file gave it, before duplicates are summed. */
struct record {
    struct matrix_entry entry;
    size_t line;
    bool mirrored;
};

struct reader {
    FILE *file;
    struct matrix_market_error *error;
    size_t line;
    char text[LONGEST_LINE + 1];
    char *words[MOST_WORDS];
    int word_count; /* 0 at the end of the file */
    int format, field, symmetry;
    long long rows, columns, expected;
    struct record *records;
    size_t count, capacity;
};

__attribute__((format(printf, 2, 3))) static void explain(struct reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error->message, sizeof reader->error->message, format, arguments);
    va_end(arguments);
    /* The message quotes the file, and goes to a terminal. */
    for (char *c = reader->error->message; *c; c++)
        if (!isprint((unsigned char)*c)) *c = '?';
    reader->error->line = reader->line;
}

#define REFUSE(reader, ...) (explain((reader), __VA_ARGS__), false)

/* ---- Lines and words ---- */

/* The next character, with every kind of line end as '\n'. */
static int next_character(FILE *file) {
    int c = getc(file);
    if (c != '\r') return c;
    c = getc(file);
    if (c != '\n') ungetc(c, file);
    return '\n';
}

static void split_words(struct reader *reader, char *text) {
    char *rest = NULL;
    for (char *word = strtok_r(text, " \t\f\v", &rest); word && reader->word_count < MOST_WORDS;
         word = strtok_r(NULL, " \t\f\v", &rest))
        reader->words[reader->word_count++] = word;
}

/* Reads on to a line with words. With `comments`, what follows a % does not count. */
static bool next_line(struct reader *reader, bool comments) {
    int c = 0;
    for (reader->word_count = 0; reader->word_count == 0 && (c = next_character(reader->file)) != EOF;) {
        size_t length = 0;
        bool in_comment = false;
        for (reader->line++; c != EOF && c != '\n'; c = next_character(reader->file)) {
            in_comment |= comments && c == '%';
            if (in_comment) continue;
            if (c == '\0') return REFUSE(reader, "this is not plain text: unpack it, or save it as UTF-8");
            if (length == LONGEST_LINE)
                return REFUSE(reader, "the line is over %d characters long", LONGEST_LINE);
            reader->text[length++] = (char)c;
        }
        reader->text[length] = '\0';
        bool has_mark = reader->line == 1 && strncmp(reader->text, "\xEF\xBB\xBF", 3) == 0;
        split_words(reader, reader->text + (has_mark ? 3 : 0));
    }
    return !ferror(reader->file) || REFUSE(reader, "%s", strerror(errno));
}

static bool read_whole(struct reader *reader, int word, const char *what, long long least, long long most,
                       long long *number) {
    char *end = NULL;
    *number = strtoll(reader->words[word], &end, 10);
    if (!*end && *number >= least && *number <= most) return true;
    return REFUSE(reader, "%s must be a whole number from %lld to %lld, not '%.40s'", what, least, most,
                  reader->words[word]);
}

static bool read_value(struct reader *reader, int word, double *value) {
    const char *text = reader->words[word];
    bool integer = reader->field == INTEGER;
    /* Fortran writes the exponent with a D. */
    char number[LONGEST_LINE + 1];
    size_t length = strspn(text, integer ? "+-0123456789" : "+-0123456789.eEdD");
    for (size_t i = 0; i < length; i++)
        number[i] = text[i] == 'd' || text[i] == 'D' ? 'e' : text[i];
    number[length] = '\0';
    char *end = NULL;
    *value = strtod(number, &end);
    if (!text[length] && !*end && isfinite(*value)) return true;
    return REFUSE(reader, "'%.40s' is not %s", text, integer ? "an integer" : "a finite number");
}

/* ---- The header ---- */

/* `names` are parted by ", ", as a message shows them. */
static bool read_choice(struct reader *reader, int word, const char *what, const char *names, int *choice) {
    const char *name = names;
    for (*choice = 0; *name; ++*choice) {
        size_t length = strcspn(name, ",");
        if (strncasecmp(reader->words[word], name, length) == 0 && !reader->words[word][length]) return true;
        name += length + strspn(name + length, ", ");
    }
    return REFUSE(reader, "the %s is '%.40s', not one of: %s", what, reader->words[word], names);
}

static bool read_banner(struct reader *reader) {
    if (!next_line(reader, false)) return false;
    if (reader->word_count == 0) return REFUSE(reader, "the file is empty");
    const char *tag = reader->words[0];
    if (*tag != '%' || strcasecmp(tag + strspn(tag, "%"), "MatrixMarket") != 0 || reader->word_count != 5)
        return REFUSE(reader, "expected a header such as '%%%%MatrixMarket matrix coordinate real general'");
    int object = 0;
    if (!read_choice(reader, 1, "object", "matrix", &object) ||
        !read_choice(reader, 2, "format", "coordinate, array", &reader->format) ||
        !read_choice(reader, 3, "field", "real, double, integer, pattern, complex", &reader->field))
        return false;
    if (reader->field == COMPLEX) return REFUSE(reader, "complex matrices are not supported");
    if (reader->field == PATTERN && reader->format == ARRAY)
        return REFUSE(reader, "an array cannot be a pattern");
    return read_choice(reader, 4, "symmetry", "general, symmetric, skew-symmetric", &reader->symmetry);
}

static bool read_size(struct reader *reader) {
    bool sparse = reader->format == COORDINATE;
    if (!next_line(reader, true)) return false;
    if (reader->word_count != (sparse ? 3 : 2))
        return REFUSE(reader, "expected the size: %s",
                      sparse ? "rows, columns and entries" : "rows and columns");
    if (!read_whole(reader, 0, "the number of rows", 1, INT_MAX, &reader->rows) ||
        !read_whole(reader, 1, "the number of columns", 1, INT_MAX, &reader->columns))
        return false;
    long long rows = reader->rows;
    if (reader->symmetry != GENERAL && rows != reader->columns)
        return REFUSE(reader, "a matrix with symmetry must be square, not %lld by %lld", rows,
                      reader->columns);
    if (sparse) return read_whole(reader, 2, "the number of entries", 0, INT_MAX, &reader->expected);
    reader->expected = reader->symmetry == GENERAL     ? rows * reader->columns
                       : reader->symmetry == SYMMETRIC ? rows * (rows + 1) / 2
                                                       : rows * (rows - 1) / 2;
    return true;
}

/* ---- The entries ---- */

static bool append(struct reader *reader, struct matrix_entry entry, bool mirrored) {
    if (reader->count == reader->capacity) {
        size_t capacity = 2 * reader->capacity + 64;
        struct record *grown =
            capacity < SIZE_MAX / sizeof *grown ? realloc(reader->records, capacity * sizeof *grown) : NULL;
        if (!grown) return REFUSE(reader, "there is no memory for more entries");
        reader->records = grown;
        reader->capacity = capacity;
    }
    reader->records[reader->count++] = (struct record){entry, reader->line, mirrored};
    return true;
}

static bool add_entry(struct reader *reader, long long row, long long column, double value) {
    bool skew = reader->symmetry == SKEW_SYMMETRIC;
    if (value == 0) return true;
    if (skew && row == column) return REFUSE(reader, "a skew-symmetric matrix has zeros on its diagonal");
    if (!append(reader, (struct matrix_entry){(int)row, (int)column, value}, false)) return false;
    if (reader->symmetry == GENERAL || row == column) return true;
    return append(reader, (struct matrix_entry){(int)column, (int)row, skew ? -value : value}, true);
}

static bool read_coordinate_entry(struct reader *reader) {
    bool pattern = reader->field == PATTERN;
    long long row = 0;
    long long column = 0;
    double value = 1;
    if (reader->word_count != (pattern ? 2 : 3))
        return REFUSE(reader, "expected %s", pattern ? "a row and a column" : "a row, a column and a value");
    return read_whole(reader, 0, "the row", 1, reader->rows, &row) &&
           read_whole(reader, 1, "the column", 1, reader->columns, &column) &&
           (pattern || read_value(reader, 2, &value)) && add_entry(reader, row - 1, column - 1, value);
}

/* An array runs down each column in turn; with symmetry, from the diagonal or from just below it. */
static long long top_row(const struct reader *reader, long long column) {
    return reader->symmetry == GENERAL ? 0 : reader->symmetry == SYMMETRIC ? column : column + 1;
}

static bool read_array_entry(struct reader *reader, long long *row, long long *column) {
    double value = 0;
    if (reader->word_count != 1) return REFUSE(reader, "expected one value");
    if (!read_value(reader, 0, &value) || !add_entry(reader, *row, *column, value)) return false;
    if (++*row == reader->rows) *row = top_row(reader, ++*column);
    return true;
}

static bool read_entries(struct reader *reader) {
    long long row = top_row(reader, 0);
    long long column = 0;
    for (long long done = 0; done < reader->expected; done++) {
        if (!next_line(reader, true)) return false;
        if (reader->word_count == 0)
            return REFUSE(reader, "the file ends after %lld of its %lld entries", done, reader->expected);
        if (!(reader->format == ARRAY ? read_array_entry(reader, &row, &column)
                                      : read_coordinate_entry(reader)))
            return false;
    }
    if (!next_line(reader, true)) return false;
    return reader->word_count == 0 ||
           REFUSE(reader, "there are more entries than the %lld declared", reader->expected);
}

static int compare_records(const void *left, const void *right) {
    const struct record *a = left;
    const struct record *b = right;
    int order = matrix_compare_places(&a->entry, &b->entry);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* Leaves one record for each place. */
static bool sum_duplicates(struct reader *reader) {
    if (reader->count) qsort(reader->records, reader->count, sizeof *reader->records, compare_records);
    size_t kept = 0;
    for (size_t i = 0; i < reader->count; i++) {
        const struct record *record = &reader->records[i];
        if (kept == 0 || matrix_compare_places(&reader->records[kept - 1].entry, &record->entry) != 0) {
            reader->records[kept++] = *record;
            continue;
        }
        struct record *first = &reader->records[kept - 1];
        reader->line = record->line;
        /* Summing these would silently double a matrix that was saved whole. */
        if (record->mirrored != first->mirrored)
            return REFUSE(reader, "this entry mirrors that of line %zu: with symmetry, give only one half",
                          first->line);
        first->entry.value += record->entry.value;
        if (!isfinite(first->entry.value))
            return REFUSE(reader, "the sum with line %zu overflows", first->line);
    }
    reader->count = kept;
    return true;
}

static bool hand_over(struct reader *reader, struct matrix *matrix) {
    struct matrix_entry *entries = calloc(reader->count + 1, sizeof *entries);
    if (!entries) return REFUSE(reader, "there is no memory for the matrix");
    *matrix = (struct matrix){.rows = (int)reader->rows, .columns = (int)reader->columns, .entries = entries};
    for (size_t i = 0; i < reader->count; i++)
        if (reader->records[i].entry.value != 0) entries[matrix->entry_count++] = reader->records[i].entry;
    return true;
}

bool matrix_market_read(FILE *file, struct matrix *matrix, struct matrix_market_error *error) {
    struct reader reader = {.file = file, .error = error};
    bool read = read_banner(&reader) && read_size(&reader) && read_entries(&reader) &&
                sum_duplicates(&reader) && hand_over(&reader, matrix);
    free(reader.records);
    return read;
}
