#include "support/support.h"

#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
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

static struct saved_variable {
    char *name, *value;
    struct saved_variable *next;
} * saved_variables;

static int put_variable(const char *name, const char *value) {
    return value ? setenv(name, value, 1) : unsetenv(name);
}

void set_environment(const char *name, const char *value) {
    const char *old = getenv(name);
    struct saved_variable *saved = malloc(sizeof *saved);
    assert_non_null(saved);
    *saved = (struct saved_variable){strdup(name), old ? strdup(old) : NULL, saved_variables};
    saved_variables = saved;
    assert_int_equal(put_variable(name, value), 0);
}

int restore_environment(void **state __attribute__((unused))) {
    int status = 0;
    while (saved_variables) {
        struct saved_variable *saved = saved_variables;
        saved_variables = saved->next;
        status |= put_variable(saved->name, saved->value);
        free(saved->name);
        free(saved->value);
        free(saved);
    }
    return status;
}

static const char *lasting_path(const char *folder, const char *name) {
    static struct path {
        struct path *next;
        char text[PATH_MAX];
    } * paths;
    struct path *path = malloc(sizeof *path);
    assert_non_null(path);
    path->next = paths;
    paths = path;
    assert_true(snprintf(path->text, sizeof path->text, "%s/%s", folder, name) < PATH_MAX);
    return path->text;
}

static char scratch_folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder[0]) {
        const char *temporary = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/graphrt-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        atexit(remove_scratch_folder);
    }
    return lasting_path(scratch_folder, name);
}

const char *scratch_file(const char *name, const void *bytes, size_t length) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *path_beside_program(const char *name) {
    char program[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", program));
    return lasting_path(dirname(program), name);
}

char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot open %s", path);
    char *text = NULL, block[4096];
    size_t length, count;
    FILE *copy = open_memstream(&text, &length);
    assert_non_null(copy);
    while ((count = fread(block, 1, sizeof block, file)) > 0)
        fwrite(block, 1, count, copy);
    fclose(file);
    assert_int_equal(fclose(copy), 0);
    return text;
}

static int real_stderr = -1;

void stderr_begin(void) {
    int file = open(scratch_path("stderr"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_true(file >= 0);
    if (real_stderr < 0) real_stderr = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    close(file);
}

char *stderr_end(void) {
    dup2(real_stderr, STDERR_FILENO);
    return read_file(scratch_path("stderr"));
}
