#include "sample.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

void command_line_refuse(const struct command_line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nusage: %s\n", line->usage);
    exit(EXIT_USAGE);
}

static char **find(const struct command_line *line, const char *name) {
    for (char **word = line->rest; *word; word++)
        if (strcmp(*word, name) == 0) return word;
    return NULL;
}

static const char *take(char **word) {
    const char *taken = *word;
    for (; *word; word++)
        word[0] = word[1];
    return taken;
}

struct command_line command_line_begin(int argc, char **argv, const char *usage) {
    struct command_line line = {.usage = usage, .rest = argc > 0 ? argv + 1 : argv};
    if (find(&line, "--help") || find(&line, "-h")) {
        printf("usage: %s\n", usage);
        exit(EXIT_SUCCESS);
    }
    return line;
}

bool command_line_flag(struct command_line *line, const char *name) {
    char **word = find(line, name);
    return word && take(word);
}

const char *command_line_option(struct command_line *line, const char *name, const char *fallback) {
    char **word = find(line, name);
    if (!word) return fallback;
    if (!word[1]) command_line_refuse(line, "%s needs a value", name);
    take(word);
    return take(word);
}

const char *command_line_word(struct command_line *line, const char *fallback) {
    if (!*line->rest) return fallback;
    if (strncmp(*line->rest, "--", 2) == 0) command_line_end(line);
    return take(line->rest);
}

int command_line_parse(const struct command_line *line, const char *word, const char *what, int least,
                       int most) {
    char *end = NULL;
    long long number = strtoll(word, &end, 10);
    if (end == word || *end || number < least || number > most)
        command_line_refuse(line, "%s must be a whole number from %d to %d, not '%s'", what, least, most,
                            word);
    return (int)number;
}

int command_line_number(struct command_line *line, const char *what, int least, int most, int fallback) {
    const char *word = command_line_word(line, NULL);
    return word ? command_line_parse(line, word, what, least, most) : fallback;
}

void command_line_end(const struct command_line *line) {
    if (*line->rest) command_line_refuse(line, "unexpected argument '%s'", *line->rest);
}
