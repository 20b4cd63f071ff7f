#include "programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *output_of(const char *program, const char *first, const char *second) {
    static char *output;
    const char *log = scratch_path("output");
    char *arguments[] = {(char *)path_beside_program(program), (char *)first, (char *)second, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int status = posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(status, 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    free(output);
    output = read_file(log);
    if (status != 0) fail_msg("%s %s ended with wait status 0x%x:\n%s", program, first, status, output);
    return output;
}
