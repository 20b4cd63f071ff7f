#include "results.h"

#include "device.h"
#include "sample.h"
#include "targets.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

struct result {
    char workload[64];
    const char *variant, *metric;
    double value;
};

struct skip {
    char text[320];
};

static struct result *results;
static size_t result_count;
static size_t wrong_count;

void results_add(struct figure figure, double value) {
    results = sample_grow(results, result_count, sizeof *results);
    struct result *result = &results[result_count++];
    *result = (struct result){.variant = figure.variant, .metric = figure.metric, .value = value};
    snprintf(result->workload, sizeof result->workload, "%s", figure.workload);
}

double results_find(struct figure figure) {
    for (size_t i = 0; i < result_count; i++)
        if (strcmp(results[i].workload, figure.workload) == 0 &&
            strcmp(results[i].variant, figure.variant) == 0 && strcmp(results[i].metric, figure.metric) == 0)
            return results[i].value;
    return NAN;
}

void results_heading(const char *workload, size_t nodes) {
    printf("\n%s", workload);
    if (nodes) printf(" (nodes: %zu)", nodes);
    printf(" on %s, %s\n", bench_device()->name, bench_device()->driver_name);
    fflush(stdout);
}

void results_line(const char *variant, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("  %-23s", variant);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
    va_end(arguments);
}

void results_skip(const char *variant, const char *reason) {
    static struct skip *said;
    static size_t said_count;
    struct skip skip;
    snprintf(skip.text, sizeof skip.text, "%s %s", variant, reason);
    for (size_t i = 0; i < said_count; i++)
        if (strcmp(said[i].text, skip.text) == 0) return;
    said = sample_grow(said, said_count, sizeof *said);
    said[said_count++] = skip;
    results_line(variant, "left out: %s", reason);
}

void results_note_wrong(void) {
    wrong_count++;
}

size_t results_wrong(void) {
    return wrong_count;
}

static void write_text(FILE *file, const char *key, const char *text) {
    fprintf(file, "\"%s\": \"", key);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(file, "\\u%04x", *c);
        else
            fputc(*c, file);
    }
    fputs("\", ", file);
}

static void write_targets(FILE *file) {
    const char *separator = "";
    struct verdict verdict;
    for (size_t next = 0; targets_next(&next, &verdict); separator = ",") {
        fprintf(file, "%s\n  {", separator);
        write_text(file, "what", verdict.what);
        write_text(file, "relation", verdict.relation);
        fprintf(file, "\"limit\": %g, \"value\": %.6g, \"met\": %s}", verdict.limit, verdict.value,
                verdict.met ? "true" : "false");
    }
}

void results_write_json(FILE *file) {
    const struct bench_device *device = bench_device();
    fputc('{', file);
    write_text(file, "device", device->name);
    write_text(file, "driver", device->driver_name);
    fprintf(file, "\"compute_units\": %u, \"wrong\": %zu,\n \"figures\": [", device->compute_units,
            wrong_count);
    for (size_t i = 0; i < result_count; i++) {
        fprintf(file, "%s\n  {", i ? "," : "");
        write_text(file, "workload", results[i].workload);
        write_text(file, "variant", results[i].variant);
        write_text(file, "metric", results[i].metric);
        fprintf(file, "\"value\": %.6g}", results[i].value);
    }
    fputs("],\n \"targets\": [", file);
    write_targets(file);
    fputs("]}\n", file);
}
