#include "base/trace.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The viewer groups tracks by process: the host's threads are one, and the devices another. */
enum { HOST_TRACKS = 1, DEVICE_TRACKS = 2, NAMED_DEVICES = 64 };

static const char trailer[] = "\n]}\n";
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *_Atomic file;
static uint64_t origin;
static _Atomic uint64_t named_devices;

uint64_t clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void add_json_string(struct text *to, const char *string) {
    text_add(to, "\"");
    while (*string) {
        size_t length = utf8_length(string);
        if (length == 0)
            text_add(to, "\\ufffd");
        else if ((unsigned char)*string < ' ' || *string == '"' || *string == '\\')
            text_printf(to, "\\u%04x", (unsigned)*string);
        else
            text_append(to, string, length);
        string += length ? length : 1;
    }
    text_add(to, "\"");
}

/* Each event overwrites the trailer and writes it again, so the file is whole however the process ends. */
static void write_event(struct text *event) {
    if (!event->failed) {
        pthread_mutex_lock(&lock);
        fseek(file, -(long)strlen(trailer), SEEK_END);
        fprintf(file, ",\n%s%s", text_view(event), trailer);
        fflush(file);
        pthread_mutex_unlock(&lock);
    }
    text_free(event);
}

static void write_name(const char *what, int group, long track, const char *name) {
    struct text event = {0};
    text_printf(&event, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%d,\"tid\":%ld,\"args\":{\"name\":", what,
                group, track);
    add_json_string(&event, name);
    text_add(&event, "}}");
    write_event(&event);
}

/* Integers, because a program's locale may spell %f with a comma. */
static void add_microseconds(struct text *to, const char *key, uint64_t nanoseconds) {
    text_printf(to, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000, nanoseconds % 1000);
}

struct span {
    int group;
    long track;
    uint64_t begin, end;
    const char *name, *key, *value;
};

static void write_span(struct span span) {
    struct text event = {0};
    text_printf(&event, "{\"ph\":\"X\",\"pid\":%d,\"tid\":%ld,\"name\":", span.group, span.track);
    add_json_string(&event, span.name);
    add_microseconds(&event, "ts", span.begin > origin ? span.begin - origin : 0);
    add_microseconds(&event, "dur", span.end > span.begin ? span.end - span.begin : 0);
    if (span.value) {
        text_printf(&event, ",\"args\":{\"%s\":", span.key);
        add_json_string(&event, span.value);
        text_add(&event, "}");
    }
    text_add(&event, "}");
    write_event(&event);
}

grtError_t trace_open(void) {
    const char *path = getenv("GRAPHRT_TRACE");
    if (file || !path || !*path) return grtSuccess;
    FILE *opened = fopen(path, "we");
    if (!opened)
        return FAIL(grtErrorOperatingSystem, "GRAPHRT_TRACE names %s, which cannot be written: %s", path,
                    strerror(errno));
    fprintf(opened,
            "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":"
            "\"host\"}}%s",
            HOST_TRACKS, trailer);
    origin = clock_now();
    file = opened;
    write_name("process_name", DEVICE_TRACKS, 0, "devices");
    return grtSuccess;
}

bool trace_enabled(void) {
    return file != NULL;
}

uint64_t trace_begin(void) {
    return file ? clock_now() : 0;
}

void trace_end(uint64_t begin, const char *name, const char *detail) {
    if (begin)
        write_span(
            (struct span){HOST_TRACKS, syscall(SYS_gettid), begin, clock_now(), name, "detail", detail});
}

void trace_device_span(int device, const char *device_name, uint64_t begin, uint64_t end, const char *name,
                       const char *nodes) {
    long track = device + 1L;
    uint64_t bit = device < NAMED_DEVICES ? (uint64_t)1 << device : 0;
    if (!(atomic_fetch_or(&named_devices, bit) & bit))
        write_name("thread_name", DEVICE_TRACKS, track, device_name);
    write_span((struct span){DEVICE_TRACKS, track, begin, end, name, "nodes", nodes});
}
