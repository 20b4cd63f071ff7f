/* An optimiser without passes, for builds in which src/fusion defines none. */
#include "fusion/fusion.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

WEAK struct fusion *fusion_start(const struct plan *plan, const struct condition *loop, enum log_level log) {
    return NULL;
}
WEAK bool fusion_ready(struct fusion *fusion) {
    return true;
}
WEAK void fusion_wait(struct fusion *fusion) {}
WEAK void fusion_free(struct fusion *fusion) {}
WEAK const struct plan *fusion_plan(const struct fusion *fusion) {
    return NULL;
}
WEAK bool fusion_loops_on_device(const struct fusion *fusion) {
    return false;
}
WEAK bool fusion_surely_pays(const struct fusion *fusion) {
    return false;
}
WEAK const uint32_t *fusion_members(const struct fusion *fusion, uint32_t step, size_t *count,
                                    const char **pass) {
    return NULL;
}
WEAK bool fusion_update(struct fusion *fusion, const struct plan *plan, const uint32_t *changed,
                        size_t count) {
    return false;
}
WEAK grtError_t fusion_before_launch(struct fusion *fusion, cl_command_queue queue, bool idle) {
    return grtSuccess;
}
