#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static struct saved_variable {
    char *name, *value;
    struct saved_variable *next;
} * saved_variables;

static int put_variable(const char *name, const char *value) {
    return value ? setenv(name, value, 1) : unsetenv(name);
}

void set_environment(const char *name, const char *value) {
    const char *old = getenv(name);
    struct saved_variable *saved = malloc(sizeof *saved);
    assert_non_null(saved);
    *saved = (struct saved_variable){strdup(name), old ? strdup(old) : NULL, saved_variables};
    saved_variables = saved;
    assert_int_equal(put_variable(name, value), 0);
}

int restore_environment(void **state __attribute__((unused))) {
    int status = 0;
    while (saved_variables) {
        struct saved_variable *saved = saved_variables;
        saved_variables = saved->next;
        status |= put_variable(saved->name, saved->value);
        free(saved->name);
        free(saved->value);
        free(saved);
    }
    return status;
}
