/* Graphviz as the judge of pictures. */
#ifndef GRT_TESTS_GRAPH_GRAPHVIZ_H
#define GRT_TESTS_GRAPH_GRAPHVIZ_H

#include <stddef.h>

/* The SVG that dot draws from a file, for free(). Any warning fails the test; a missing dot skips it. */
char *render_svg(const char *dot_path);
size_t count_occurrences(const char *text, const char *word);

#endif
