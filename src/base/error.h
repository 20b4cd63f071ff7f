/* Failures: a code travels up the stack while its sentence waits in thread-local storage. */
#ifndef GRT_BASE_ERROR_H
#define GRT_BASE_ERROR_H

#include <graphrt/types.h>

#define PRINTF_LIKE(format_index, first_argument)                                                            \
    __attribute__((format(printf, format_index, first_argument)))

/* Notes why the current operation fails. The arguments may include error_cause(). */
void error_note(const char *format, ...) PRINTF_LIKE(1, 2);
/* The latest note of this thread. Never NULL. */
const char *error_cause(void);
/* Makes `code` and the latest note the thread's last error, as a failure of `call`. */
void error_publish(const char *call, grtError_t code);
/* The thread's last published error and its words. */
grtError_t error_last(void);
void error_clear_last(void);
const char *error_detail(void);

/* Notes the cause and yields `code`. A failure that is handled inside never reaches the user. */
#define FAIL(code, ...) (error_note(__VA_ARGS__), (grtError_t)(code))
#define FAIL_NO_MEMORY() FAIL(grtErrorOutOfMemory, "the host is out of memory")

#define TRY(expression)                                                                                      \
    do {                                                                                                     \
        grtError_t try_error = (expression);                                                                 \
        if (try_error != grtSuccess) return try_error;                                                       \
    } while (0)

#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition)) return FAIL(grtErrorInvalidValue, __VA_ARGS__);                                    \
    } while (0)
#define REQUIRE_POINTER(argument) REQUIRE(argument, "%s is NULL", #argument)

static inline grtError_t api_result(const char *call, grtError_t code) {
    if (code != grtSuccess && code != grtErrorNotReady) error_publish(call, code);
    return code;
}

/* Every exported function returns through one of these, which publish a failure under its name. */
#define API(expression) api_result(__func__, (expression))
#define API_TRY(expression) TRY(API(expression))
#define API_REQUIRE(condition, ...)                                                                          \
    do {                                                                                                     \
        if (!(condition)) return API(FAIL(grtErrorInvalidValue, __VA_ARGS__));                               \
    } while (0)
#define API_REQUIRE_POINTER(argument) API_REQUIRE(argument, "%s is NULL", #argument)

#endif
