/* The library starts once in a process, so each fault in its start gets a process of its own. */
#include "sweep.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAULT_NOT_REACHED = 3 };

static void start_and_work(void) {
    int *number, digit = 6, result = 0;
    grtFunction_t function;
    STEP(grtMalloc((void **)&number, sizeof *number));
    fault_disarm();
    grtModule_t module = load_module("kernel void store(global int *to, int value) { *to = value; }");
    assert_grt(grtModuleGetFunction(&function, module, "store"));
    assert_grt(grtLaunchKernel(function, DIM(1, 1, 1), DIM(1, 1, 1), ARGUMENTS(&number, &digit), 0, NULL));
    download(&result, number, sizeof result);
    assert_int_equal(result, digit);
}

static void sweep_start(enum fault_kind kind) {
    for (long spared = 0;; spared++) {
        int status;
        pid_t child = fork();
        assert_true(child >= 0);
        if (child == 0) {
            /* Otherwise a failed assertion would carry on with the parent's tests. */
            setenv("CMOCKA_TEST_ABORT", "1", 1);
            fault_arm(kind, spared, false);
            start_and_work();
            _exit(fault_victim() ? 0 : FAULT_NOT_REACHED);
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        if (WIFEXITED(status) && WEXITSTATUS(status) == FAULT_NOT_REACHED && spared > 0) return;
        if (status != 0) fail_msg("the start went wrong when call %ld failed", spared);
    }
}

TEST(the_start_survives_each_failed_allocation) {
    sweep_start(FAULT_LIBC);
}

TEST(the_start_survives_each_failed_opencl_call) {
    sweep_start(FAULT_OPENCL);
}

TEST_GROUP(startup, cmocka_unit_test(the_start_survives_each_failed_allocation),
           cmocka_unit_test(the_start_survives_each_failed_opencl_call));

int main(int argc, char **argv) {
    return run_groups((const struct test_group *[]){&startup_group, NULL}, NULL, argc, argv);
}
