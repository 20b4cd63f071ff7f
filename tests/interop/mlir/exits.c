#include "support/support.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_exit(const char *mistake, const char *cause) {
    char *arguments[] = {(char *)path_beside_program("mlir_mistakes"), (char *)mistake, NULL};
    pid_t child;
    int status = -1;
    stderr_begin();
    if (posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ) == 0) waitpid(child, &status, 0);
    char *said = stderr_end();
    assert_contains(said, "graphrt_mlir: ");
    assert_contains(said, cause);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), 1);
    free(said);
}

TEST(bad_modules) {
    check_exit("truncated", "truncated");
    check_exit("ptx", "not SPIR-V");
    check_exit("name", "no kernel named \"j\"; it has k");
}

TEST(failed_calls) {
    check_exit("device", "grtErrorInvalidDevice");
    check_exit("size", "grtErrorOutOfMemory");
    check_exit("host-pointer", device_takes_spirv() ? "argument 0 of kernel affine" : "does not take SPIR-V");
}

TEST(bad_launches) {
    need_spirv();
    check_exit("count", "use-bare-pointers-for-kernels");
    check_exit("grid", "4294967297 x 1 x 1");
    check_exit("cluster", "clusters");
}

TEST_GROUP(exits, cmocka_unit_test(bad_modules), cmocka_unit_test(failed_calls),
           cmocka_unit_test(bad_launches));
