#include "support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OVERWRITE = O_WRONLY | O_CREAT | O_TRUNC };

static int real_stderr = -1;

void stderr_begin(void) {
    int file = open(scratch_path("stderr"), OVERWRITE, 0600);
    assert_true(file >= 0);
    if (real_stderr < 0) real_stderr = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    close(file);
}

char *stderr_end(void) {
    dup2(real_stderr, STDERR_FILENO);
    return read_file(scratch_path("stderr"));
}

struct ending run_program(const char *const *arguments, char *const *environment) {
    static char *output, *errors;
    const char *output_path = scratch_path("child's stdout"), *errors_path = scratch_path("child's stderr");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_path, OVERWRITE, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors_path, OVERWRITE, 0600);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments,
                             environment ? environment : environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT) return (struct ending){PROGRAM_NOT_FOUND, "", ""};
    assert_int_equal(error, 0);

    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    free(output);
    output = read_file(output_path);
    free(errors);
    errors = read_file(errors_path);
    return (struct ending){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output, errors};
}
