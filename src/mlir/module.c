#include "mlir/module.h"

#include "base/limits.h"
#include "base/text.h"

#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct build {
    struct build *next;
    int device;
    grtModule_t handle;
    grtFunction_t functions[];
};

/* Both arrays of functions are in the order of the module's kernels. */
struct mlir_module {
    struct spirv_module *spirv;
    pthread_mutex_t building;
    struct build *_Atomic builds;
    struct mlir_function functions[];
};

/* Compiled code unloads its modules from a destructor, which runs after the driver's own clean-up. */
static atomic_bool exiting;

static void note_exit(void) {
    exiting = true;
}

static void watch_for_exit(void) {
    must_have(atexit(note_exit) == 0);
}

void *mgpuModuleLoad(const void *spirv, size_t bytes) {
    struct spirv_module *read;
    if (!spirv) DIE("mgpuModuleLoad: the module is NULL");
    if (spirv_read(spirv, bytes, &read) != grtSuccess) DIE("mgpuModuleLoad: %s", error_cause());
    size_t count = read->kernels.count;
    struct mlir_module *module = heap_alloc(1, sizeof *module + count * sizeof *module->functions);
    must_have(module);
    module->spirv = read;
    pthread_mutex_init(&module->building, NULL);
    for (size_t i = 0; i < count; i++)
        module->functions[i] = (struct mlir_function){module, &read->kernels.at[i]};
    return module;
}

/* A module ends with a function, and nothing that can follow a function starts with a NUL byte. */
static size_t length_before_nul(const char *spirv) {
    enum { HEADER_BYTES = 20 };
    if (strncmp(spirv, "\x03\x02\x23\x07", 4) != 0)
        DIE("mgpuModuleLoadJIT: the module is not SPIR-V; compile it for a SPIR-V target, as a binary");
    size_t at = HEADER_BYTES;
    uint32_t word;
    do {
        memcpy(&word, spirv + at, sizeof word);
        at += (word >> SpvWordCountShift) * sizeof word;
    } while (word >> SpvWordCountShift && at < LIMIT_SOURCE_BYTES &&
             ((word & SpvOpCodeMask) != SpvOpFunctionEnd || spirv[at]));
    return at;
}

void *mgpuModuleLoadJIT(const void *spirv, int32_t level) {
    (void)level;
    return mgpuModuleLoad(spirv, spirv ? length_before_nul(spirv) : 0);
}

void mgpuModuleUnload(void *module) {
    struct mlir_module *loaded = module;
    if (!loaded || exiting) return;
    for (struct build *build = loaded->builds, *next; build; build = next) {
        next = build->next;
        must(grtModuleUnload(build->handle));
        heap_free(build);
    }
    pthread_mutex_destroy(&loaded->building);
    spirv_free(loaded->spirv);
    heap_free(loaded);
}

static struct build *find_build(struct mlir_module *module, int device) {
    struct build *build = module->builds;
    while (build && build->device != device)
        build = build->next;
    return build;
}

static struct build *add_build(struct mlir_module *module, int device) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const struct spirv_module *spirv = module->spirv;
    struct build *build = heap_alloc(1, sizeof *build + spirv->kernels.count * sizeof(grtFunction_t));
    must_have(build);
    int before = switch_device(device);
    pthread_once(&once, watch_for_exit);
    must(grtModuleLoadIL(&build->handle, spirv->words, spirv->word_count * sizeof *spirv->words));
    switch_device(before);
    for (size_t i = 0; i < spirv->kernels.count; i++)
        must(grtModuleGetFunction(&build->functions[i], build->handle, spirv->kernels.at[i].name));
    build->device = device;
    build->next = module->builds;
    module->builds = build;
    return build;
}

grtFunction_t function_on_device(const struct mlir_function *function, int device) {
    struct mlir_module *module = function->module;
    struct build *build = find_build(module, device);
    if (!build) {
        pthread_mutex_lock(&module->building);
        build = find_build(module, device);
        if (!build) build = add_build(module, device);
        pthread_mutex_unlock(&module->building);
    }
    return build->functions[function - module->functions];
}

static _Noreturn void refuse_name(const struct spirv_module *spirv, const char *name) {
    static _Thread_local struct text known;
    for (size_t i = 0; i < spirv->kernels.count; i++)
        text_printf(&known, "%s%s", i ? ", " : "", spirv->kernels.at[i].name);
    DIE("mgpuModuleGetFunction: the module has no kernel named \"%s\"; it has %s", name, text_view(&known));
}

void *mgpuModuleGetFunction(void *module, const char *name) {
    struct mlir_module *loaded = module;
    if (!loaded || !name) DIE("mgpuModuleGetFunction: the %s is NULL", loaded ? "name" : "module");
    const struct spirv_kernel *kernel = spirv_find_kernel(loaded->spirv, name);
    if (!kernel) refuse_name(loaded->spirv, name);
    struct mlir_function *function = &loaded->functions[kernel - loaded->spirv->kernels.at];
    function_on_device(function, current_device());
    return function;
}
