#include "base/text.h"

#include "base/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool make_room(struct text *text, size_t more) {
    size_t wanted = text->length + more + 1;
    if (!text->failed && wanted > text->capacity)
        text->failed = !heap_reserve(&text->chars, &text->capacity, wanted, 1);
    return !text->failed;
}

void text_append(struct text *text, const char *chars, size_t length) {
    if (!make_room(text, length)) return;
    if (length) memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void text_add(struct text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_printf(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) text->failed = true;
    if (!make_room(text, (size_t)length)) return;
    va_start(arguments, format);
    vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

const char *text_view(const struct text *text) {
    return text->chars ? text->chars : "";
}

grtError_t text_finish(struct text *text, char **string) {
    text_append(text, "", 0);
    if (text->failed) {
        text_free(text);
        return FAIL_NO_MEMORY();
    }
    *string = text->chars;
    *text = (struct text){0};
    return grtSuccess;
}

void text_free(struct text *text) {
    heap_free(text->chars);
    *text = (struct text){0};
}
