#include "base/error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Short messages need no memory, so that running out of it can be reported. Build logs take the heap. */
enum { SHORT_MESSAGE = 384 };
struct message {
    char brief[SHORT_MESSAGE];
    char *whole;
};

static _Thread_local struct message cause, detail;
static _Thread_local grtError_t last;
static pthread_key_t cleanup_key;
static pthread_once_t cleanup_once = PTHREAD_ONCE_INIT;

static void free_messages(void *unused) {
    (void)unused;
    free(cause.whole);
    free(detail.whole);
    cause.whole = detail.whole = NULL;
}

static void create_cleanup_key(void) {
    pthread_key_create(&cleanup_key, free_messages);
}

static const char *message_text(const struct message *message) {
    return message->whole ? message->whole : message->brief;
}

PRINTF_LIKE(2, 0) static void message_format(struct message *message, const char *format, va_list arguments) {
    struct message next = {.whole = NULL};
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(next.brief, sizeof next.brief, format, arguments);
    if (length >= SHORT_MESSAGE) next.whole = malloc((size_t)length + 1);
    if (next.whole) {
        vsnprintf(next.whole, (size_t)length + 1, format, again);
        pthread_once(&cleanup_once, create_cleanup_key);
        pthread_setspecific(cleanup_key, message);
    }
    va_end(again);
    free(message->whole);
    *message = next;
}

PRINTF_LIKE(2, 3) static void message_set(struct message *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_format(message, format, arguments);
    va_end(arguments);
}

void error_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    message_format(&cause, format, arguments);
    va_end(arguments);
}

const char *error_cause(void) {
    return message_text(&cause);
}

void error_publish(const char *call, grtError_t code) {
    last = code;
    message_set(&detail, "%s: %s", call, error_cause());
}

grtError_t error_last(void) {
    return last;
}

void error_clear_last(void) {
    last = grtSuccess;
}

const char *error_detail(void) {
    return message_text(&detail);
}
