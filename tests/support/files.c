#include "support/support.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

const char *scratch_text(const char *name, const char *text) {
    return scratch_file(name, text, strlen(text));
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
