#include "runtime/device/program.h"

#include "base/background.h"
#include "base/cache.h"
#include "base/heap.h"
#include "base/text.h"
#include "runtime/device/device_digest.h"
#include "runtime/device/folder_aliases.h"

#include <string.h>

grtError_t program_log(const struct device *device, cl_program program, char **log) {
    size_t bytes;
    *log = NULL;
    TRY(CL(clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes));
    *log = NEW_ARRAY(char, bytes + 1);
    return *log ? CL(clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, bytes, *log, NULL)
                : FAIL_NO_MEMORY();
}

static grtError_t build_failure(struct device *device, cl_program program, cl_int status) {
    char *log;
    bool has_log = program_log(device, program, &log) == grtSuccess && *log;
    grtError_t error = cl_failure("clBuildProgram", status);
    if (has_log) error_note("%s:\n%s", error_cause(), log);
    heap_free(log);
    return error;
}

grtError_t program_build(struct device *device, cl_program program, const char *options) {
    struct text text = {0};
    struct folder_aliases aliases = {0};
    grtError_t error = grtSuccess;
    cl_int status = CL_SUCCESS;
    if (device->quirks[QUIRK_NO_BLANKS_IN_FOLDERS]) error = folder_aliases_open(options, &aliases, &text);
    text_printf(&text, "-cl-kernel-arg-info %s", options ? options : "");
    if (text.failed) error = FAIL_NO_MEMORY();
    if (error == grtSuccess) status = clBuildProgram(program, 1, &device->id, text_view(&text), NULL, NULL);
    text_free(&text);
    folder_aliases_close(&aliases);
    TRY(error);
    /* signature.c then finds the parameters another way. */
    if (status == CL_BUILD_PROGRAM_FAILURE && device->quirks[QUIRK_ARG_INFO_NEEDS_PARAMETERS])
        status = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    return status == CL_SUCCESS ? grtSuccess : build_failure(device, program, status);
}

grtError_t program_may_compile(void) {
    return task_may_compile() ? grtSuccess : FAIL(grtErrorNotReady, "a compile is not wanted now");
}

static grtError_t keep_if_built(struct device *device, cl_program created, const char *options,
                                cl_program *program) {
    grtError_t error = program_build(device, created, options);
    if (error == grtSuccess)
        *program = created;
    else
        clReleaseProgram(created);
    return error;
}

grtError_t program_from_source(struct device *device, const char *source, const char *options,
                               cl_program *program) {
    cl_int status;
    TRY(program_may_compile());
    cl_program created = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    TRY(cl_result("clCreateProgramWithSource", status));
    return keep_if_built(device, created, options, program);
}

grtError_t program_from_binary(struct device *device, const unsigned char *binary, size_t size,
                               const char *options, cl_program *program) {
    cl_int status;
    cl_program created =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, &status);
    TRY(cl_result("clCreateProgramWithBinary", status));
    return keep_if_built(device, created, options, program);
}

/* Errs towards yes: the words may be in a comment or a name, and a backslash may hide them. */
static bool may_read_files(const char *source, const char *options) {
    for (const char *hash = strchr(source, '#'); hash; hash = strchr(hash + 1, '#')) {
        const char *word = hash + 1 + strspn(hash + 1, " \t");
        const char *end = word + strspn(word, "abcdefghijklmnopqrstuvwxyz");
        if (!strncmp(word, "include", 7) || !strncmp(word, "import", 6) || *end == '\\' || *word == '/')
            return true;
    }
    return strstr(source, "__has_include") || strstr(source, "%:") || strstr(source, "?\?=") ||
           strstr(options, "-include") || strstr(options, "-imacros");
}

bool program_cache_key(const struct device *device, const char *kind, const char *source, const char *options,
                       struct digest_value *key) {
    char folder[PATH_MAX];
    struct digest digest;
    if (!cache_folder(folder) || may_read_files(source, options ? options : "")) return false;
    digest_start(&digest, kind);
    digest_add_text(&digest, source);
    digest_add_text(&digest, options);
    if (!digest_add_device(&digest, device->id)) return false;
    *key = digest_end(&digest);
    return true;
}

static grtError_t ask(struct device *device, cl_kernel kernel, uint32_t *answers, size_t count) {
    const size_t one = 1, bytes = count * sizeof *answers;
    cl_int status;
    for (size_t i = 0; i < count; i++)
        answers[i] = 0;
    cl_mem buffer =
        clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, answers, &status);
    TRY(cl_result("clCreateBuffer", status));
    grtError_t error = CL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    if (error == grtSuccess)
        error = CL(clEnqueueNDRangeKernel, device->service_queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (error == grtSuccess)
        error =
            CL(clEnqueueReadBuffer, device->service_queue, buffer, CL_TRUE, 0, bytes, answers, 0, NULL, NULL);
    clReleaseMemObject(buffer);
    return error;
}

static grtError_t build_and_ask(struct device *device, const char *source, const char *options,
                                const char *name, uint32_t *answers, size_t count) {
    cl_program program;
    cl_int status;
    TRY(program_from_source(device, source, options, &program));
    cl_kernel kernel = clCreateKernel(program, name, &status);
    grtError_t error = cl_result("clCreateKernel", status);
    if (error == grtSuccess) {
        error = program_may_compile();
        if (error == grtSuccess) error = ask(device, kernel, answers, count);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    return error;
}

grtError_t probe_run(struct device *device, const char *source, const char *options, const char *name,
                     uint32_t *answers, size_t count) {
    struct digest_value key;
    size_t size = 0;
    bool has_key = program_cache_key(device, name, source, options, &key);
    uint32_t *saved = has_key ? cache_get(key, &size) : NULL;
    bool is_known = saved && size == count * sizeof *answers;
    if (is_known) memcpy(answers, saved, size);
    heap_free(saved);
    if (is_known) return grtSuccess;
    TRY(build_and_ask(device, source, options, name, answers, count));
    if (has_key) cache_put(key, answers, count * sizeof *answers);
    return grtSuccess;
}
