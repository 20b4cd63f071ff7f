/* Any bytes as a SPIR-V module. What the reader accepts must be safe for a launch to rely on. */
#include "fuzzer.h"
#include "spirv/reader.h"

#include <string.h>

static void check_kernel(const struct spirv_module *module, const struct spirv_kernel *kernel) {
    EXPECT(spirv_find_kernel(module, kernel->name) == kernel);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct spirv_parameter *parameter = &kernel->parameters[i];
        size_t alignment = parameter->alignment;
        EXPECT(parameter->kind != SPIRV_VALUE ||
               (parameter->size && alignment && !(alignment & (alignment - 1))));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct spirv_module *module;
    /* A table for millions of ids would take most of the time. */
    if (size >= 16 && data[0] == 0x03 && data[14] && !data[15]) return 0;
    if (spirv_read(data, size, &module) != grtSuccess) {
        EXPECT(strstr(error_cause(), "SPIR-V") || strstr(error_cause(), "limit"));
        return 0;
    }
    EXPECT(module->kernels.count > 0 && module->word_count * sizeof *module->words == size);
    for (size_t i = 0; i < module->kernels.count; i++)
        check_kernel(module, &module->kernels.at[i]);
    spirv_free(module);
    return 0;
}
