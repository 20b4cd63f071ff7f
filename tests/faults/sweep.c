#include "sweep.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    enum fault_kind kind;
    long spared;
    bool persistent;
} fault;

static void describe_fault(void) {
    print_error("%s call %ld failed%s: %s\n", fault.kind == FAULT_LIBC ? "libc" : "OpenCL", fault.spared,
                fault.persistent ? ", and all after it" : "", fault_victim() ? fault_victim() : "none");
}

bool step_failed(grtError_t result, const char *call, const char *file, int line) {
    if (result == grtSuccess) return false;
    fault_disarm();
    if (!fault_victim()) check_result(result, grtSuccess, NULL, call, file, line);
    check_contains(grtGetLastErrorDetail(), "grt", file, line);
    /* What was queued before the failure may report it once more. */
    grtStreamCaptureMode mode = grtStreamCaptureModeRelaxed;
    assert_grt(grtThreadExchangeStreamCaptureMode(&mode));
    grtDeviceSynchronize();
    assert_grt(grtThreadExchangeStreamCaptureMode(&mode));
    return true;
}

grtError_t launch_and_wait(grtGraphExec_t exec, grtStream_t stream, void *result, size_t bytes) {
    memset(result, 0xee, bytes);
    grtError_t error = grtGraphLaunch(exec, stream);
    return error == grtSuccess ? grtStreamSynchronize(stream) : error;
}

static bool exceeds(struct holdings now, struct holdings before) {
    return now.blocks > before.blocks || now.references > before.references;
}

/* The library's threads may still be cleaning up. */
static struct holdings settle(struct holdings before) {
    for (int tries = 0; tries < 100; tries++) {
        grtDeviceSynchronize();
        if (!exceeds(spy_holdings(), before)) break;
        usleep(500);
    }
    return spy_holdings();
}

/* A cache may grow for as many runs as it has entries. A leak grows every time. */
static bool run_without_leak(void (*story)(void)) {
    enum { REPEATS = 80 };
    struct holdings first = spy_holdings(), before = first;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        fault_arm(fault.kind, fault.spared, fault.persistent);
        story();
        fault_disarm();
        struct holdings after = settle(before);
        if (!exceeds(after, before)) return true;
        before = after;
    }
    print_error("%d runs kept %ld blocks and %ld OpenCL references\n", REPEATS, before.blocks - first.blocks,
                before.references - first.references);
    return false;
}

static bool sweeping;

int end_sweep(void **state) {
    fault_disarm();
    if (sweeping) describe_fault();
    sweeping = false;
    return restore_environment(state);
}

void sweep(void (*story)(void)) {
    spy_reuse_programs();
    fault_arm(FAULT_LIBC, LONG_MAX, false);
    story();
    sweeping = true;
    for (int pass = 0; pass < 4; pass++) {
        fault.kind = pass / 2 ? FAULT_OPENCL : FAULT_LIBC;
        fault.persistent = pass % 2;
        for (fault.spared = 0;; fault.spared++) {
            if (getenv("GRAPHRT_SWEEP_LOG")) describe_fault();
            assert_true(run_without_leak(story));
            if (!fault_victim()) break;
        }
        assert_true(fault.spared > 0);
        if (fault.persistent)
            print_message("swept %ld %s calls\n", fault.spared, pass / 2 ? "OpenCL" : "libc");
    }
    sweeping = false;
}
