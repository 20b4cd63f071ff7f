/* What instantiating, updating and capturing cost the host. */
#include "check.h"
#include "measures.h"
#include "results.h"
#include "sample.h"
#include "support/support.h"

enum { FEWEST_REPEATS = 3, MOST_REPEATS = 15 };
static const double patience_seconds = 0.5;
/* Larger graphs take too long to run for a check, and are the same graph but for their length. */
enum { MOST_CHECKED_NODES = 1000 };

struct repeats {
    double deadline;
    size_t count, most;
};

static struct repeats repeats_begin(const struct trial *trial) {
    return (struct repeats){.deadline = sample_seconds() + patience_seconds,
                            .most = trial->options->smoke ? 1 : MOST_REPEATS};
}

static bool repeats_again(struct repeats *repeats) {
    return ++repeats->count < repeats->most &&
           (repeats->count < FEWEST_REPEATS || sample_seconds() < repeats->deadline);
}

/* Gives each variant of the trial to `measure`, with its executable ready. */
static void for_each_entrant(const struct trial *trial,
                             void (*measure)(const struct trial *, struct entrant *)) {
    results_heading(trial->name, (size_t)trial->extent.count);
    for (const struct variant *variant = variants; variant->name; variant++) {
        if (!trial_wants(trial, variant)) continue;
        struct job job;
        struct entrant entrant;
        const char *reason = NULL;
        trial_describe(trial, &job);
        if (entrant_open(&entrant, variant, &job, &reason) && entrant_prepare(&entrant, &reason)) {
            measure(trial, &entrant);
            entrant_close(&entrant);
        } else {
            results_skip(variant->name, reason);
        }
        list_free(&job.list);
    }
}

static double add(const struct trial *trial, const struct entrant *entrant, const char *metric,
                  double value) {
    results_add((struct figure){trial->name, entrant->variant->name, metric}, value);
    return value;
}

static const char *check_if_small(struct entrant *entrant) {
    return entrant->job->list.launch_count <= MOST_CHECKED_NODES ? check_against_plain(entrant) : "not run";
}

/* The kernels were compiled for the first executable. The memory includes what the upload waits for. */
static void time_instantiate(const struct trial *trial, struct entrant *entrant) {
    const struct runtime *runtime = entrant->runtime;
    double times[MOST_REPEATS];
    double heaps[MOST_REPEATS];
    struct repeats repeats = repeats_begin(trial);
    do {
        const char *reason = NULL;
        runtime->destroy_executable(entrant->session);
        double heap = (double)heap_bytes();
        double start = sample_seconds();
        if (!runtime->instantiate(entrant->session, &reason)) sample_fail("%s", reason);
        times[repeats.count] = sample_seconds() - start;
        runtime->upload(entrant->session);
        runtime->wait(entrant->session);
        heaps[repeats.count] = (double)heap_bytes() - heap;
    } while (repeats_again(&repeats));

    double time = add(trial, entrant, "time_us", sample_median(times, repeats.count) * 1e6);
    double per_node = add(trial, entrant, "node_us", time / trial->extent.count);
    double heap = add(trial, entrant, "heap_kib", sample_median(heaps, repeats.count) / 1024);
    results_line(entrant->variant->name, "%10.1f us  %7.3f us a node  %8.0f KiB  %s", time, per_node, heap,
                 check_if_small(entrant));
}

void measure_instantiate(const struct trial *trial) {
    for_each_entrant(trial, time_instantiate);
}

/* For a chain: swaps the two arrays, negates the factors, and moves the bound by one. */
static void change_every_argument(struct launch_list *list, bool back) {
    for (size_t i = 0; i < list->launch_count; i++) {
        for (unsigned k = 0; k < list->launches[i].argument_count; k++) {
            struct argument *argument = &list->launches[i].arguments[k];
            if (argument->kind == ARGUMENT_ARRAY) argument->array ^= 1;
            if (argument->kind == ARGUMENT_FLOAT) argument->real = -argument->real;
            if (argument->kind == ARGUMENT_INT) argument->integer += back ? 1 : -1;
        }
    }
}

static double update_once(struct entrant *entrant, bool back) {
    change_every_argument(&entrant->job->list, back);
    entrant->runtime->build(entrant->session);
    double start = sample_seconds();
    entrant->runtime->update(entrant->session);
    return sample_seconds() - start;
}

static void time_exec_update(const struct trial *trial, struct entrant *entrant) {
    double times[MOST_REPEATS];
    struct repeats repeats = repeats_begin(trial);
    do
        times[repeats.count] = update_once(entrant, repeats.count % 2);
    while (repeats_again(&repeats));
    /* The check must not pass on the arguments that the executable was made with. */
    if (repeats.count % 2 == 0) update_once(entrant, false);

    double time = add(trial, entrant, "time_us", sample_median(times, repeats.count) * 1e6);
    double per_node = add(trial, entrant, "node_us", time / trial->extent.count);
    results_line(entrant->variant->name, "%10.1f us  %7.3f us a node  %s", time, per_node,
                 check_if_small(entrant));
}

void measure_exec_update(const struct trial *trial) {
    for_each_entrant(trial, time_exec_update);
}

static double time_calls(struct entrant *entrant) {
    double start = sample_seconds();
    entrant_enqueue(entrant);
    return (sample_seconds() - start) * 1e6 / (double)entrant->job->list.launch_count;
}

/* Only the launch calls are timed: the wait for the device would flatter the capture. */
static void time_capture(const struct trial *trial, struct entrant *entrant) {
    double captures[MOST_REPEATS];
    double launches[MOST_REPEATS];
    entrant_enqueue(entrant);
    entrant->runtime->wait(entrant->session);
    struct repeats repeats = repeats_begin(trial);
    do {
        launches[repeats.count] = time_calls(entrant);
        entrant->runtime->wait(entrant->session);
        entrant->runtime->begin_capture(entrant->session);
        captures[repeats.count] = time_calls(entrant);
        entrant->runtime->end_capture(entrant->session);
    } while (repeats_again(&repeats));

    double capture = add(trial, entrant, "capture_us", sample_median(captures, repeats.count));
    double launch = add(trial, entrant, "launch_us", sample_median(launches, repeats.count));
    results_line(entrant->variant->name, "%10.3f us to capture a launch, %.3f us to make it  %s", capture,
                 launch, check_if_small(entrant));
}

void measure_capture(const struct trial *trial) {
    for_each_entrant(trial, time_capture);
}

static void update_and_launch(struct entrant *entrant, int count) {
    enum { QUEUED = 20 };
    for (int i = 1; i <= count; i++) {
        entrant_submit(entrant);
        if (i % QUEUED == 0 || i == count) entrant->runtime->wait(entrant->session);
    }
}

/* Both views of memory, because freed heap from earlier workloads would hide a leak from the resident size,
 * and a driver's own mappings are no part of the heap. */
static void watch_update_memory(const struct trial *trial, struct entrant *entrant) {
    int count = trial->options->smoke ? 20 : 100000;
    update_and_launch(entrant, count / 20);
    double heap = (double)heap_bytes();
    double resident = (double)resident_bytes();
    double start = sample_seconds();
    update_and_launch(entrant, count);
    double time = add(trial, entrant, "time_us", (sample_seconds() - start) * 1e6 / count);
    heap = (double)heap_bytes() - heap;
    resident = (double)resident_bytes() - resident;
    double growth = add(trial, entrant, "growth_kib", (heap > resident ? heap : resident) / 1024);
    results_line(entrant->variant->name, "%10.0f KiB gained in %d updates and launches of %.1f us  %s",
                 growth, count, time, check_if_small(entrant));
}

void measure_update_memory(const struct trial *trial) {
    for_each_entrant(trial, watch_update_memory);
}
