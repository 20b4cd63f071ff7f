/* Where drivers depart from the specification, or from good speed. Code tests a flag, never a vendor. */
#ifndef GRT_RUNTIME_DEVICE_QUIRKS_H
#define GRT_RUNTIME_DEVICE_QUIRKS_H

#include "base/error.h"

#include <stdbool.h>

enum quirk {
    QUIRK_COMMAND_BUFFER_LEAKS,
    QUIRK_NO_HOST_GATE,
    QUIRK_BUFFER_ADDRESSES,
    QUIRK_NO_SUB_BUFFERS,
    QUIRK_RECORD_NEEDS_LAUNCH,
    QUIRK_BRANCHED_BARRIERS_CRASH,
    QUIRK_NOT_THREAD_SAFE,
    QUIRK_SIMULATED_TIME,
    QUIRK_EARLY_UPLOADS,
    QUIRK_LOW_GROUP_LIMIT,
    QUIRK_NO_CALLS_AT_EXIT,
    QUIRK_RECORD_DROPS_GROUP_SIZE,
    QUIRK_VECTOR_MATH_DIFFERS,
    QUIRK_NAMED_BARRIERS,
    QUIRK_NO_RECT_TRANSFERS,
    QUIRK_SHALLOW_CLONES,
    QUIRK_RECORDED_SAMPLERS_CRASH,
    QUIRK_ARG_INFO_NEEDS_PARAMETERS,
    QUIRK_SPARING_REGISTERS,
    QUIRK_REORDERS_SUMS,
    QUIRK_NO_BLANKS_IN_FOLDERS,
    QUIRK_QUEUE_USED_AFTER_RELEASE,
    QUIRK_SLOW_ARGUMENTS,
    QUIRK_FRAGILE_VECTORISER,
    QUIRK_EARLY_FINISH,
    QUIRK_POLLS_STDIN,
    QUIRK_UNPADDED_STRUCTS,
    QUIRK_LOOPS_CUT_SHORT,
    QUIRK_SUB_GROUPS_WAIT_FOR_GROUP,
    QUIRK_FAIR_GROUPS,
    QUIRK_MOVES_STRIDED_ACCESSES,
    QUIRK_BUFFER_RUNS_ONCE,
    QUIRK_COUNT,
};

/* One observed fault. It applies where every string that is given is part of the device's own. */
struct quirk_entry {
    enum quirk flag;
    const char *name;
    const char *platform, *platform_version, *device, *device_version;
    const char *why;
};

/* Turns on the flags of the entries that apply. */
void quirks_match(const char *platform, const char *platform_version, const char *device,
                  const char *device_version, bool flags[QUIRK_COUNT]);
/* Turns flags on or off as GRAPHRT_QUIRKS says. An unknown name is an error. */
grtError_t quirks_override(bool flags[QUIRK_COUNT]);
/* An entry with the flag's name and reason. */
const struct quirk_entry *quirk_find(enum quirk flag);

#endif
