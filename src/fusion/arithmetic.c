#include "fusion/arithmetic.h"

#include "fusion/kernel/products.h"
#include "fusion/kernel/sums.h"
#include "runtime/program.h"
#include "source/keywords.h"

#include <stdlib.h>

static void check_vector_math(struct sketch *sketch, bool uses_doubles) {
    for (const struct routine *routine = sketch->kernel; routine; routine = routine->next) {
        for (const struct syntax *node = routine->pool; node < routine->pool + routine->pool_used; node++) {
            const char *name = sketch->tokens[node->token].text;
            if (node->builtin && is_one_of(name, uses_doubles ? "rsqrt length distance normalize" : "rsqrt"))
                sketch_decline(sketch, node->token,
                               "calls %s, which this driver rounds differently in vectorised code", name);
        }
    }
}

/* The build log says how wide the driver made each kernel. */
static grtError_t find_sum_width(struct facts *facts, struct sketch *sketch) {
    const struct module *module = facts->function->module;
    struct text phrase = {0};
    char *log = NULL;
    text_printf(&phrase, "Kernel \"%s\" was successfully vectorized (", facts->function->name);
    grtError_t error = phrase.failed ? FAIL_NO_MEMORY() : program_log(module->device, module->program, &log);
    const char *found = error == grtSuccess ? strstr(log, text_view(&phrase)) : NULL;
    if (found) facts->sum_width = (uint32_t)strtoul(found + phrase.length, NULL, 10);
    if (!facts->sum_width)
        sketch_decline(
            sketch, sketch->kernel->declaration->name,
            "adds up floats in a loop, which this driver reorders in a kernel that it did not vectorise");
    heap_free(log);
    text_free(&phrase);
    return error;
}

grtError_t arithmetic_check(struct facts *facts, struct sketch *sketch, const struct mentions *mentions,
                            const struct device *device) {
    const char *flags = sketch->unit->flags;
    if (device_prefers_one_thread(device) && mentions->uses_floats &&
        (strstr(flags, "-cl-fast-relaxed-math") || strstr(flags, "-cl-unsafe-math-optimizations")))
        sketch_decline(sketch, sketch->kernel->declaration->name,
                       "is built with unsafe math, whose results on a CPU depend on the code around it");
    if (device->is_gpu) products_check(sketch);
    if (device->quirks & QUIRK_VECTOR_MATH_DIFFERS) check_vector_math(sketch, mentions->uses_doubles);
    bool has_sums = !sketch->is_opaque && device->quirks & QUIRK_REORDERS_SUMS && sums_check(sketch);
    return has_sums ? find_sum_width(facts, sketch) : grtSuccess;
}
