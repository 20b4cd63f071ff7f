#include "runtime/device/quirks.h"

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

static const char pocl[] = "Portable Computing Language";
static const char intel[] = "Intel(R) OpenCL", intel_cpu[] = "(Build ", nvidia[] = "NVIDIA CUDA";
static const char branched_barriers[] = "a kernel with barriers in both arms of a branch crashes at launch";
static const char fair_groups[] = "a work-group that has started keeps running, so others may wait for it";

static const struct quirk_entry quirk_table[] = {
    {.flag = QUIRK_COMMAND_BUFFER_LEAKS,
     .name = "command-buffer-leaks",
     .platform = intel,
     .device_version = intel_cpu,
     .why = "its command buffers leak about 2 KB a command at every launch"},
    {.flag = QUIRK_SLOW_ARGUMENTS,
     .name = "slow-arguments",
     .platform = intel,
     .device_version = intel_cpu,
     .why = "setting pointers costs a fifth of a launch, so a node that runs again keeps a kernel object"},
    {.flag = QUIRK_BRANCHED_BARRIERS_CRASH,
     .name = "branched-barriers-crash",
     .platform = pocl,
     .platform_version = "PoCL 5.",
     .why = branched_barriers},
    {.flag = QUIRK_BRANCHED_BARRIERS_CRASH,
     .name = "branched-barriers-crash",
     .platform = pocl,
     .platform_version = "PoCL 6.",
     .why = branched_barriers},
    {.flag = QUIRK_SUB_GROUPS_WAIT_FOR_GROUP,
     .name = "sub-groups-wait-for-group",
     .platform = pocl,
     .why =
         "a sub-group function is a barrier of the whole work-group, so HIP's warp functions are emulated"},
    {.flag = QUIRK_RECORDED_SAMPLERS_CRASH,
     .name = "recorded-samplers-crash",
     .platform = pocl,
     .why = "recording a kernel that takes a sampler aborts or hangs, so one that may is enqueued instead"},
    {.flag = QUIRK_NO_SUB_BUFFERS,
     .name = "no-sub-buffers",
     .platform = pocl,
     .device_version = "remote",
     .why = "the client crashes at the first use of a sub-buffer"},
    {.flag = QUIRK_RECORD_NEEDS_LAUNCH,
     .name = "record-needs-launch",
     .platform = pocl,
     .device_version = "remote",
     .why = "a kernel with scalar arguments cannot be recorded until that kernel object has been enqueued"},
    {.flag = QUIRK_RECORD_DROPS_GROUP_SIZE,
     .name = "record-drops-group-size",
     .platform = pocl,
     .device_version = "remote",
     .why = "a recorded kernel runs with a work-group size of the server's choosing, so one that could tell "
            "is enqueued instead"},
    {.flag = QUIRK_BUFFER_RUNS_ONCE,
     .name = "buffer-runs-once",
     .platform = pocl,
     .device_version = "remote",
     .why = "the server may silently drop any launch of a command buffer but the first"},
    {.flag = QUIRK_POLLS_STDIN,
     .name = "polls-stdin",
     .platform = pocl,
     .device_version = "remote",
     .why = "the client hangs at the end of standard input, so an exhausted one is replaced by a silent one"},
    {.flag = QUIRK_NO_RECT_TRANSFERS,
     .name = "no-rect-transfers",
     .platform = pocl,
     .device_version = "remote",
     .why = "a rectangular read or write ignores the host's pitches, so rows travel one by one"},
    {.flag = QUIRK_NO_BLANKS_IN_FOLDERS,
     .name = "no-blanks-in-folders",
     .platform = pocl,
     .platform_version = "PoCL 3.",
     .why = "an include folder with a blank in its name is not searched, even in quotes"},
    {.flag = QUIRK_QUEUE_USED_AFTER_RELEASE,
     .name = "queue-used-after-release",
     .platform = pocl,
     .why = "a queue that is released just after its last command may still be in use, so queues are reused"},
    {.flag = QUIRK_EARLY_FINISH,
     .name = "early-finish",
     .platform = "rusticl",
     .why = "clFinish may return before work that was already flushed is done, so waits are for a marker"},
    {.flag = QUIRK_UNPADDED_STRUCTS,
     .name = "unpadded-structs",
     .platform = "rusticl",
     .why = "it may want a struct argument without the padding at its end, so shorter sizes are offered too"},
    {.flag = QUIRK_LOOPS_CUT_SHORT,
     .name = "loops-cut-short",
     .device = "llvmpipe",
     .why = "a kernel's loops silently stop after 65535 passes in all, which fused kernels would share"},
    {.flag = QUIRK_NO_HOST_GATE,
     .name = "no-host-gate",
     .platform = "Oclgrind",
     .why = "a queue that waits for a user event hangs, so a call that queues a host step waits and runs it"},
    {.flag = QUIRK_NOT_THREAD_SAFE,
     .name = "not-thread-safe",
     .platform = "Oclgrind",
     .why = "calls from two threads corrupt its state, so one thread calls it at a time"},
    {.flag = QUIRK_NO_CALLS_AT_EXIT,
     .name = "no-calls-at-exit",
     .platform = "Oclgrind",
     .why = "a call from an exit handler writes to freed memory, so queued work is left undone"},
    {.flag = QUIRK_SHALLOW_CLONES,
     .name = "shallow-clones",
     .platform = "Oclgrind",
     .why = "it reports OpenCL 1.2 but has clCloneKernel, whose copy needs the original for its images"},
    {.flag = QUIRK_SIMULATED_TIME,
     .name = "simulated-time",
     .platform = "Oclgrind",
     .why = "a simulator's timings say nothing of a device, so plans are not timed against each other"},
    {.flag = QUIRK_BUFFER_ADDRESSES,
     .name = "buffer-addresses",
     .platform = nvidia,
     .why = "its SVM may be managed memory, but a plain buffer keeps one address that any kernel can use"},
    {.flag = QUIRK_ARG_INFO_NEEDS_PARAMETERS,
     .name = "arg-info-needs-parameters",
     .platform = nvidia,
     .why = "a kernel without parameters does not build with -cl-kernel-arg-info"},
    {.flag = QUIRK_EARLY_UPLOADS,
     .name = "early-uploads",
     .platform = nvidia,
     .why = "a small write reads pageable memory when it is submitted, ahead of the commands before it"},
    {.flag = QUIRK_LOW_GROUP_LIMIT,
     .name = "low-group-limit",
     .platform = nvidia,
     .why = "every kernel reports a work-group limit of 256, though larger groups launch"},
    {.flag = QUIRK_NAMED_BARRIERS,
     .name = "named-barriers",
     .platform = nvidia,
     .why = "inline PTX gives parts of a work-group barriers of their own, so fused groups run side by side"},
    {.flag = QUIRK_FAIR_GROUPS, .name = "fair-groups", .platform = nvidia, .why = fair_groups},
    {.flag = QUIRK_FAIR_GROUPS,
     .name = "fair-groups",
     .platform = intel,
     .device_version = intel_cpu,
     .why = fair_groups},
    {.flag = QUIRK_FAIR_GROUPS,
     .name = "fair-groups",
     .platform = pocl,
     .device_version = "HSTR: pthread",
     .why = fair_groups},
    {.flag = QUIRK_FAIR_GROUPS,
     .name = "fair-groups",
     .platform = pocl,
     .device_version = "HSTR: cpu",
     .why = fair_groups},
    {.flag = QUIRK_FAIR_GROUPS, .name = "fair-groups", .platform = "Oclgrind", .why = fair_groups},
    {.flag = QUIRK_SPARING_REGISTERS,
     .name = "sparing-registers",
     .platform = nvidia,
     .why =
         "its compiler saves registers for more work-groups even where one runs alone, unless given a count"},
    {.flag = QUIRK_MOVES_STRIDED_ACCESSES,
     .name = "moves-strided-accesses",
     .platform = pocl,
     .why =
         "a plain launch can move a strided access past one that it depends on, so such kernels do not fuse"},
    {.flag = QUIRK_REORDERS_SUMS,
     .name = "reorders-sums",
     .platform = intel,
     .device_version = intel_cpu,
     .why = "it reorders a loop's float sums wherever a work-item runs as scalar code, so only whole vectors "
            "fuse"},
    {.flag = QUIRK_VECTOR_MATH_DIFFERS,
     .name = "vector-math-differs",
     .platform = intel,
     .device_version = intel_cpu,
     .why =
         "rsqrt, mad, pown and a few more give other results once vectorised, so their kernels do not fuse"},
    {.flag = QUIRK_FRAGILE_VECTORISER,
     .name = "fragile-vectoriser",
     .platform = intel,
     .device_version = intel_cpu,
     .why = "its vectoriser crashes on some loops beside built-in functions, so fused kernels keep them from "
            "it"},
};

static bool mentions(const char *text, const char *part) {
    return !part || strstr(text, part);
}

void quirks_match(const char *platform, const char *platform_version, const char *device,
                  const char *device_version, bool flags[QUIRK_COUNT]) {
    for (const struct quirk_entry *entry = quirk_table; entry < quirk_table + COUNT_OF(quirk_table); entry++)
        if (mentions(platform, entry->platform) && mentions(platform_version, entry->platform_version) &&
            mentions(device, entry->device) && mentions(device_version, entry->device_version))
            flags[entry->flag] = true;
}

static const struct quirk_entry *entry_named(const char *name, size_t length) {
    for (const struct quirk_entry *entry = quirk_table; entry < quirk_table + COUNT_OF(quirk_table); entry++)
        if (strlen(entry->name) == length && memcmp(entry->name, name, length) == 0) return entry;
    return NULL;
}

grtError_t quirks_override(bool flags[QUIRK_COUNT]) {
    static const char separators[] = ", ";
    const char *item = getenv("GRAPHRT_QUIRKS");
    for (size_t length; item && *(item += strspn(item, separators)); item += length) {
        length = strcspn(item, separators);
        const struct quirk_entry *entry =
            *item == '+' || *item == '-' ? entry_named(item + 1, length - 1) : NULL;
        REQUIRE(entry, "GRAPHRT_QUIRKS holds \"%.*s\", which is not + or - and the name of a quirk",
                (int)length, item);
        flags[entry->flag] = *item == '+';
    }
    return grtSuccess;
}

const struct quirk_entry *quirk_find(enum quirk flag) {
    const struct quirk_entry *entry = quirk_table;
    while (entry->flag != flag)
        entry++;
    return entry;
}
