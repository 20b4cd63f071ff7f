#include "graphviz.h"

#include "support/support.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

char *render_svg(const char *dot_path) {
    const char *svg_path = scratch_path("picture.svg");
    char *arguments[] = {"dot", "-Tsvg", "-o", (char *)svg_path, (char *)dot_path, NULL};
    char *environment[] = {"HOME=/tmp", NULL}; /* without the drivers' and sanitizers' preloads */
    pid_t child;
    int status = -1;
    stderr_begin();
    int error = posix_spawnp(&child, "dot", NULL, NULL, arguments, environment);
    if (error == 0) waitpid(child, &status, 0);
    char *complaints = stderr_end();
    bool quiet = !strstr(complaints, "Warning") && !strstr(complaints, "Error");
    if (!quiet) print_error("%s", complaints);
    free(complaints);
    if (error == ENOENT) skip_because("Graphviz is not installed");
    assert_int_equal(status, 0);
    assert_true(quiet);
    return read_file(svg_path);
}

size_t count_occurrences(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text += strlen(word))
        count++;
    return count;
}
