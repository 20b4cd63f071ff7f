/* The DOT language: quoting, and the file. */
#include "graph/dot.h"

#include <errno.h>
#include <stdio.h>

enum { LONGEST_STRING = 3000 };

void dot_begin(struct text *dot, const char *name) {
    text_add(dot, "digraph ");
    dot_quote(dot, name);
    text_add(dot, " {\n"
                  "graph [compound=true fontname=Helvetica fontsize=11 labeljust=l ranksep=0.4]\n"
                  "node [fontname=Helvetica fontsize=11 shape=box style=\"rounded,filled\" color=\"#55606e\" "
                  "margin=\"0.15,0.07\"]\n"
                  "edge [fontname=Helvetica fontsize=10 color=\"#55606e\" arrowsize=0.7]\n");
}

static grtError_t write_file(const char *path, const char *contents) {
    FILE *file = fopen(path, "we");
    bool written = file && fputs(contents, file) >= 0;
    if (file && fclose(file) != 0) written = false;
    return written ? grtSuccess : FAIL(grtErrorOperatingSystem, "cannot write %s: %s", path, strerror(errno));
}

grtError_t dot_finish(struct text *dot, const char *path) {
    char *contents;
    text_add(dot, "}\n");
    TRY(text_finish(dot, &contents));
    grtError_t error = write_file(path, contents);
    heap_free(contents);
    return error;
}

static const char *escape_of(unsigned char byte) {
    switch (byte) {
    case '"':
        return "\\\"";
    case '\\':
        return "\\\\";
    case '\n':
        return "\\n";
    case '&': /* Graphviz expands entities even in plain strings */
        return "&amp;";
    default:
        return byte < ' ' || byte > '~' ? "?" : NULL;
    }
}

void dot_quote(struct text *dot, const char *string) {
    const char *at = string;
    text_add(dot, "\"");
    while (*at && at - string < LONGEST_STRING) {
        size_t length = utf8_length(at);
        const char *escape = length > 1 ? NULL : escape_of((unsigned char)*at);
        if (!length) length = 1;
        if (escape)
            text_add(dot, escape);
        else
            text_append(dot, at, length);
        at += length;
    }
    text_add(dot, *at ? "...\"" : "\"");
}

void dot_add_label(struct text *dot, struct text *label) {
    text_add(dot, "label=");
    dot_quote(dot, text_view(label));
    dot->failed |= label->failed;
    text_free(label);
}
