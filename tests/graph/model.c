/* Random graphs, with random updates between launches, against a model on the host.
 * GRAPHRT_TEST_SEED and GRAPHRT_TEST_ROUNDS choose other graphs, and more. */
#include "fixture.h"

enum {
    BLOCK = 16,
    WORDS = 4 * BLOCK,
    DEVICE_ARRAYS = 5,
    HOST = DEVICE_ARRAYS,
    ARRAYS,
    MAX_STEPS = 24,
    LAUNCHES = 24
};

enum action { APPEND, COMBINE, MIRROR, SET, COPY, UPLOAD, DOWNLOAD, HOST_APPEND, NOTHING, ACTION_COUNT };
enum form { BY_HAND, IN_A_CHILD, CAPTURED, FORM_COUNT };

struct range {
    int array, first, count;
};

struct step {
    enum action action;
    struct range to, from; /* `from` is empty if the action reads nothing else */
    uint32_t value;
    uint32_t direct, upstream; /* sets of earlier steps: by an edge, and by any path */
    bool disabled;
};

static struct {
    unsigned seed;
    enum form form;
    int count;
    struct step steps[MAX_STEPS];
    grtGraphNode_t nodes[MAX_STEPS];
    uint32_t *real[ARRAYS], host[WORDS], model[ARRAYS][WORDS];
} world;

static int below(int limit) {
    return rand_r(&world.seed) % limit;
}

static bool is_kernel(enum action action) {
    return action <= MIRROR;
}

static bool overlap(struct range a, struct range b) {
    return a.count && b.count && a.array == b.array && a.first < b.first + b.count &&
           b.first < a.first + a.count;
}

static bool conflict(const struct step *a, const struct step *b) {
    return overlap(a->to, b->to) || overlap(a->to, b->from) || overlap(a->from, b->to);
}

static struct range random_range(bool on_host, int count) {
    return (struct range){on_host ? HOST : below(DEVICE_ARRAYS), below(2) ? 0 : below(WORDS - count + 1),
                          count};
}

static void randomise(struct step *step, enum action action) {
    step->action = action;
    step->value = (uint32_t)below(1 << 30);
    do {
        int count = is_kernel(action) ? BLOCK * (1 + below(WORDS / BLOCK)) : 1 + below(WORDS);
        bool reads = action != APPEND && action != SET && action < HOST_APPEND;
        step->to = action == HOST_APPEND ? (struct range){HOST, 0, WORDS}
                                         : random_range(action == DOWNLOAD, action == NOTHING ? 0 : count);
        step->from = random_range(action == UPLOAD, reads ? count : 0);
    } while (overlap(step->to, step->from) && !(action == COMBINE && step->to.first == step->from.first));
}

/* Edges order every conflict, so running the steps in turn is the one right answer. */
static void invent_graph(void) {
    bool device_only = below(2);
    world.count = 2 + below(MAX_STEPS - 1);
    for (int i = 0; i < world.count; i++) {
        struct step *step = &world.steps[i];
        *step = (struct step){.disabled = false};
        randomise(step, (enum action)below(below(2)                 ? MIRROR + 1
                                           : device_only            ? COPY + 1
                                           : world.form == CAPTURED ? NOTHING
                                                                    : ACTION_COUNT));
        for (int j = i; j-- > 0;) {
            bool needed =
                (world.form == CAPTURED || conflict(step, &world.steps[j])) && !(step->upstream >> j & 1);
            if (!needed && (world.form == CAPTURED || below(8))) continue;
            step->direct |= 1U << j;
            step->upstream |= 1U << j | world.steps[j].upstream;
        }
    }
}

/* Gives a step new parameters that its edges still order, if it finds some. */
static void mutate(int index) {
    for (int attempt = 0; attempt < 20; attempt++) {
        struct step next = world.steps[index];
        bool ordered = true;
        randomise(&next,
                  is_kernel(next.action) && below(4) == 0 ? (enum action)below(MIRROR + 1) : next.action);
        for (int j = 0; j < world.count; j++)
            if (j != index && conflict(&next, &world.steps[j]))
                ordered &= j < index ? next.upstream >> j & 1 : world.steps[j].upstream >> index & 1;
        if (!ordered) continue;
        world.steps[index] = next;
        return;
    }
    world.steps[index].value++;
}

static void simulate(const struct step *step) {
    uint32_t *to = world.model[step->to.array] + step->to.first;
    const uint32_t *from = world.model[step->from.array] + step->from.first;
    for (int i = 0; !step->disabled && i < step->to.count; i++) {
        if (step->action == APPEND || step->action == HOST_APPEND)
            to[i] = to[i] * 10 + step->value;
        else if (step->action == COMBINE)
            to[i] = to[i] * 3 + from[i] + step->value;
        else if (step->action == MIRROR)
            to[i] = from[step->to.count - 1 - i] ^ (step->value + (uint32_t)i / BLOCK);
        else
            to[i] = step->action == SET ? step->value : from[i];
    }
}

static void host_append(void *value) {
    for (int i = 0; i < WORDS; i++)
        world.host[i] = world.host[i] * 10 + (uint32_t)(uintptr_t)value;
}

struct description {
    grtGraphNodeParams params;
    void *to, *from, *arguments[3];
    uint32_t value;
};

static grtGraphNodeParams *describe(const struct step *step, struct description *d) {
    static const char *const names[] = {[APPEND] = "append", [COMBINE] = "combine", [MIRROR] = "mirror"};
    size_t count = (size_t)step->to.count, bytes = count * sizeof(uint32_t);
    *d = (struct description){
        .params.type = grtGraphNodeTypeEmpty,
        .to = world.real[step->to.array] + step->to.first,
        .from = world.real[step->from.array] + step->from.first,
        .arguments = {&d->to, step->action == APPEND ? (void *)&d->value : &d->from, &d->value},
        .value = step->value};
    if (is_kernel(step->action)) {
        d->params.type = grtGraphNodeTypeKernel;
        d->params.kernel = (grtKernelNodeParams){
            {BLOCK, 1, 1}, NULL, kernel(names[step->action]), {(uint32_t)count / BLOCK, 1, 1},
            d->arguments,  0};
    } else if (step->action == SET) {
        d->params.type = grtGraphNodeTypeMemset;
        d->params.memset = *FILL(d->to, step->value, count);
    } else if (step->action == HOST_APPEND) {
        d->params.type = grtGraphNodeTypeHost;
        d->params.host = (grtHostNodeParams){host_append, (void *)(uintptr_t)step->value};
    } else if (step->action != NOTHING) {
        d->params.type = grtGraphNodeTypeMemcpy;
        d->params.memcpy.copyParams = (grtMemcpy3DParms){.srcPtr = {d->from, bytes, bytes, 1},
                                                         .dstPtr = {d->to, bytes, bytes, 1},
                                                         .extent = {bytes, 1, 1},
                                                         .kind = grtMemcpyDefault};
    }
    return &d->params;
}

static void capture_step(const grtGraphNodeParams *params) {
    if (params->type == grtGraphNodeTypeKernel) assert_grt(launch(stream, &params->kernel));
    if (params->type == grtGraphNodeTypeMemcpy)
        assert_grt(grtMemcpy3DAsync(&params->memcpy.copyParams, stream));
    if (params->type == grtGraphNodeTypeHost)
        assert_grt(grtLaunchHostFunc(stream, params->host.fn, params->host.userData));
    if (params->type == grtGraphNodeTypeMemset)
        assert_grt(
            grtMemsetD32Async(params->memset.dst, (int)params->memset.value, params->memset.width, stream));
}

static grtGraph_t build(grtGraphNode_t *nodes) {
    struct description description;
    grtGraph_t top = NULL, holder;
    if (world.form == CAPTURED) {
        begin_capture();
        for (int i = 0; i < world.count; i++)
            capture_step(describe(&world.steps[i], &description));
        top = end_capture();
        assert_grt(grtGraphGetNodes(top, nodes, &(size_t){MAX_STEPS}));
        return top;
    }
    holder = top = new_graph();
    if (world.form == IN_A_CHILD) holder = child_of(add_child(top, NULL, top));
    for (int i = 0; i < world.count; i++) {
        nodes[i] = add_any(holder, NULL, describe(&world.steps[i], &description));
        for (int j = 0; j < i; j++)
            if (world.steps[i].direct >> j & 1) add_edge(holder, nodes[j], nodes[i]);
    }
    return top;
}

static void update_at_random(grtGraphExec_t exec) {
    struct description description;
    int index = below(world.count), choice = below(8);
    struct step *step = &world.steps[index];
    if (choice == 0) {
        grtGraphNode_t nodes[MAX_STEPS];
        for (int i = 0; i < world.count; i++)
            if (below(2)) mutate(i);
        update_exec(exec, build(nodes));
    } else if (choice == 1 && step->action < HOST_APPEND) {
        step->disabled = !step->disabled;
        assert_grt(grtGraphNodeSetEnabled(exec, world.nodes[index], !step->disabled));
    } else if (step->action != NOTHING) {
        if (choice < 5)
            step->value++;
        else
            mutate(index);
        assert_grt(grtGraphExecNodeSetParams(exec, world.nodes[index], describe(step, &description)));
    }
}

static void compare(unsigned seed, int launches) {
    uint32_t found[WORDS];
    assert_grt(grtDeviceSynchronize());
    for (int array = 0; array < ARRAYS; array++) {
        assert_grt(grtMemcpy(found, world.real[array], sizeof found, grtMemcpyDefault));
        if (memcmp(found, world.model[array], sizeof found) != 0)
            fail_msg("array %d is wrong after %d launches with GRAPHRT_TEST_SEED=%u", array, launches, seed);
    }
}

static void play_round(unsigned seed) {
    grtStream_t streams[] = {stream, new_stream(grtStreamNonBlocking)};
    world.seed = seed * 2654435761U;
    world.form = (enum form)(seed % FORM_COUNT);
    for (int array = 0; array < ARRAYS; array++) {
        for (int i = 0; i < WORDS; i++)
            world.model[array][i] = (uint32_t)below(1000);
        assert_grt(grtMemcpy(world.real[array], world.model[array], sizeof world.host, grtMemcpyDefault));
    }
    invent_graph();
    grtGraphExec_t exec = instantiate(build(world.nodes));
    /* Waiting for fused kernels is slow, so only some rounds do; in the others they arrive when they will. */
    bool waits_for_fusion = seed % 4 == 0;
    for (int launches = 1; launches <= LAUNCHES; launches++) {
        if (waits_for_fusion && launches % 12 == 2) assert_grt(grtGraphUpload(exec, stream));
        assert_grt(grtGraphLaunch(exec, streams[below(2)]));
        for (int i = 0; i < world.count; i++)
            simulate(&world.steps[i]);
        if (below(2) || launches == LAUNCHES) compare(seed, launches);
        for (int updates = below(3); updates > 0; updates--)
            update_at_random(exec);
    }
    assert_grt(grtGraphExecDestroy(exec));
}

static unsigned setting(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : otherwise;
}

TEST(random_graphs_with_random_updates_match_the_host) {
    unsigned first = setting("GRAPHRT_TEST_SEED", 1),
             rounds = setting("GRAPHRT_TEST_ROUNDS", device_is_simulated() ? 8 : 16);
    for (int array = 0; array < ARRAYS; array++)
        world.real[array] = array == HOST ? world.host : (uint32_t *)new_ints(WORDS);
    for (unsigned seed = first; seed < first + rounds; seed++)
        play_round(seed);
}

TEST_GROUP(model, CASE(random_graphs_with_random_updates_match_the_host));
