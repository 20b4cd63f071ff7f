#include "support/support.h"

#include <string.h>

void check_result(grtError_t result, grtError_t expected, const char *word, const char *call,
                  const char *file, int line) {
    if (result != expected) {
        print_error("%s\n  gave %s, not %s\n  last error: %s\n", call, grtGetErrorName(result),
                    grtGetErrorName(expected), grtGetLastErrorDetail());
        _fail(file, line);
    }
    if (word) check_contains(grtGetLastErrorDetail(), word, file, line);
}

void check_contains(const char *text, const char *word, const char *file, int line) {
    if (strstr(text, word)) return;
    print_error("\"%s\" is missing from: %s\n", word, text);
    _fail(file, line);
}
