#include "graphviz.h"

#include "support/support.h"

#include <string.h>

char *render_svg(const char *dot_path) {
    const char *svg_path = scratch_path("picture.svg");
    char *environment[] = {"HOME=/tmp", NULL}; /* without the drivers' and sanitizers' preloads */
    struct ending dot =
        run_program((const char *[]){"dot", "-Tsvg", "-o", svg_path, dot_path, NULL}, environment);
    if (dot.status == PROGRAM_NOT_FOUND) skip_because("Graphviz is not installed");
    if (dot.status != 0 || strstr(dot.errors, "Warning") || strstr(dot.errors, "Error"))
        fail_msg("dot ended with status %d:\n%s", dot.status, dot.errors);
    return read_file(svg_path);
}

size_t count_occurrences(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text += strlen(word))
        count++;
    return count;
}
