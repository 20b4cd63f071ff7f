#include "trial.h"

#include "subject.h"

#include <stdlib.h>
#include <string.h>

enum { MARGIN_BYTES = 16 }; /* after each allocation, where a stray write shows */

struct memories {
    unsigned char *host[MAX_ALLOCATIONS], *device[MAX_ALLOCATIONS];
};

void bench_open(struct bench *bench, const struct program *program) {
    *bench = (struct bench){.program = program, .reference = reference_new(program)};
    for (unsigned i = 0; i < program->module_count; i++)
        assert_grt(
            grtModuleLoadSource(&bench->modules[i], program->modules[i].source, program->modules[i].options));
    for (unsigned i = 0; i < program->kernel_count; i++)
        assert_grt(grtModuleGetFunction(&bench->functions[i], bench->modules[program->kernels[i].module],
                                        program->kernels[i].name));
    assert_grt(grtStreamCreate(&bench->stream));
}

void bench_close(struct bench *bench) {
    assert_grt(grtStreamDestroy(bench->stream));
    for (unsigned i = 0; i < bench->program->module_count; i++)
        assert_grt(grtModuleUnload(bench->modules[i]));
    reference_free(bench->reference);
}

static size_t bytes_of(const struct allocation *allocation) {
    return (allocation->bytes + 3) / 4 * 4 + MARGIN_BYTES;
}

/* Fresh values keep the numbers from dying away or overflowing, either of which would hide a difference. */
static void refill(const struct scenario *scenario, const struct memories *memories, struct random *random) {
    for (unsigned i = 0; i < scenario->allocation_count; i++) {
        size_t bytes = bytes_of(&scenario->allocations[i]);
        for (size_t word = 0; word < bytes / 4; word++) {
            if (scenario->allocations[i].pool == FLOATS)
                ((float *)memories->host[i])[word] = random_float(random);
            else
                ((uint32_t *)memories->host[i])[word] = random_bits(random);
        }
        upload(memories->device[i], memories->host[i], bytes);
    }
}

static void compare(const struct scenario *scenario, const struct memories *memories,
                    struct outcome *outcome) {
    for (unsigned i = 0; i < scenario->allocation_count && !outcome->difference[0]; i++) {
        size_t bytes = bytes_of(&scenario->allocations[i]);
        const uint32_t *expected = (const uint32_t *)memories->host[i];
        uint32_t *found = malloc(bytes);
        assert_non_null(found);
        download(found, memories->device[i], bytes);
        size_t count = 0;
        size_t first = 0;
        for (size_t word = bytes / 4; word-- > 0;) {
            if (found[word] == expected[word]) continue;
            count++;
            first = word;
        }
        if (count)
            snprintf(outcome->difference, sizeof outcome->difference,
                     "%zu of %zu words differ in m%u; at offset %zu OpenCL gives %08x and the graph %08x",
                     count, bytes / 4, i, 4 * first, expected[first], found[first]);
        free(found);
    }
}

static void run_rounds(struct bench *bench, const struct scenario *scenario, const struct memories *memories,
                       struct outcome *outcome) {
    struct subject subject = {.scenario = scenario,
                              .functions = bench->functions,
                              .memory = memories->device,
                              .stream = bench->stream};
    struct random random = scenario->random;
    for (unsigned r = 0; r < scenario->round_count && !outcome->difference[0]; r++) {
        const struct round *round = &scenario->rounds[r];
        if (r == 0 || round[-1].is_checked) refill(scenario, memories, &random);
        subject_prepare(&subject, r);
        if (round->uploads) assert_grt(grtGraphUpload(subject.exec, bench->stream));
        if (r == 0) outcome->dispatches = exec_info(subject.exec).dispatches;
        /* While the library times two plans it launches them by turns, so a pair of launches meets both. */
        bool is_repeated = round->is_checked && (r == 0 || !device_is_simulated());
        for (unsigned i = 0; i <= is_repeated && !outcome->difference[0]; i++) {
            if (i) refill(scenario, memories, &random);
            assert_grt(grtGraphLaunch(subject.exec, bench->stream));
            /* Oclgrind is not safe for threads, and only the library's own calls are serialised. */
            if (device_is_simulated()) assert_grt(grtGraphUpload(subject.exec, bench->stream));
            reference_launch(bench->reference, scenario, round, memories->host);
            if (round->is_checked) compare(scenario, memories, outcome);
        }
        outcome->round = r;
    }
    subject_free(&subject);
}

struct outcome run_trial(struct bench *bench, const struct scenario *scenario) {
    struct outcome outcome = {0};
    struct memories memories;
    for (unsigned i = 0; i < scenario->node_count; i++)
        outcome.commands += scenario->rounds[0].nodes[i].kind < NODE_HOST;
    for (unsigned i = 0; i < scenario->allocation_count; i++) {
        memories.host[i] = malloc(bytes_of(&scenario->allocations[i]));
        assert_non_null(memories.host[i]);
        assert_grt(grtMalloc((void **)&memories.device[i], bytes_of(&scenario->allocations[i])));
    }
    run_rounds(bench, scenario, &memories, &outcome);
    for (unsigned i = 0; i < scenario->allocation_count; i++) {
        free(memories.host[i]);
        assert_grt(grtFree(memories.device[i]));
    }
    return outcome;
}

void shrink(struct bench *bench, struct scenario *scenario, struct outcome *outcome) {
    struct scenario *smaller = scenario_new(scenario->program, 0);
    for (unsigned i = scenario->node_count; i-- > 0;) {
        const struct node *node = &scenario->rounds[0].nodes[i];
        scenario->round_count = outcome->round + 1;
        if (node->kind == NODE_KERNEL && scenario->program->kernels[node->kernel].temper == HELPING) continue;
        *smaller = *scenario;
        for (unsigned r = 0; r < smaller->round_count; r++)
            smaller->rounds[r].nodes[i] = (struct node){.kind = NODE_EMPTY};
        struct outcome retried = run_trial(bench, smaller);
        if (!retried.difference[0]) continue;
        *scenario = *smaller;
        *outcome = retried;
    }
    free(smaller);
}
