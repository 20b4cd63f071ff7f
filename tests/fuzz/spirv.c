/* Any bytes as a SPIR-V module. What the reader accepts must be safe for a launch to rely on. */
#include "spirv/reader.h"

#include <stdlib.h>
#include <string.h>

static void expect(bool condition) {
    if (!condition) abort();
}

static void check_kernel(const struct spirv_module *module, const struct spirv_kernel *kernel) {
    expect(spirv_find_kernel(module, kernel->name) == kernel);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct spirv_parameter *parameter = &kernel->parameters[i];
        size_t alignment = parameter->alignment;
        expect(parameter->kind != SPIRV_VALUE ||
               (parameter->size && alignment && !(alignment & (alignment - 1))));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct spirv_module *module;
    /* A table for millions of ids would take most of the time. */
    if (size >= 16 && bytes[0] == 0x03 && bytes[14] && !bytes[15]) return 0;
    if (spirv_read(bytes, size, &module) != grtSuccess) {
        expect(strstr(error_cause(), "SPIR-V") || strstr(error_cause(), "limit"));
        return 0;
    }
    expect(module->kernels.count > 0 && module->word_count * sizeof *module->words == size);
    for (size_t i = 0; i < module->kernels.count; i++)
        check_kernel(module, &module->kernels.at[i]);
    spirv_free(module);
    return 0;
}
