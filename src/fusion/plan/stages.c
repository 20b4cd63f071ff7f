#include "fusion/plan/stages.h"

#include "fusion/plan/cost.h"

unsigned passes_for(const struct device *device, enum plan_choice choice) {
    unsigned persistent = device->quirks[QUIRK_FAIR_GROUPS] ? PASS_PERSISTENT : 0;
    if (choice == PLAN_BASIC) return 0;
    if (choice == PLAN_PERSISTENT) return persistent;
    /* A CPU's threads may lose their cores, and the others would then spin for a whole time slice. */
    if (device_prefers_one_thread(device)) return PASS_TILED | PASS_LOOPS;
    if (device->quirks[QUIRK_SIMULATED_TIME]) return choice == PLAN_TILED ? PASS_TILED : 0;
    /* Only with PTX do we know how to order memory between a GPU's work-groups. */
    return PASS_TILED | (device->quirks[QUIRK_NAMED_BARRIERS] ? persistent : 0);
}

static grtError_t gather(struct planning *p) {
    return plan_info_gather(&p->info);
}

static void dump_nodes(const struct planning *p, struct text *text) {
    plan_info_dump(&p->info, text);
}

static grtError_t find_dependences(struct planning *p) {
    return dependence_graph_make(&p->dependences, &p->info);
}

static void dump_dependences(const struct planning *p, struct text *text) {
    dependence_graph_dump(&p->dependences, &p->info, text);
}

static grtError_t tile(struct planning *p) {
    return tiling_make(&p->tiling, &p->info);
}

static void dump_tiles(const struct planning *p, struct text *text) {
    tiling_dump(&p->tiling, &p->info, text);
}

static grtError_t cluster(struct planning *p) {
    return clustering_make(&p->clustering, &p->info, &p->dependences);
}

static void dump_jobs(const struct planning *p, struct text *text) {
    clustering_dump(&p->clustering, &p->info, text);
}

static grtError_t pack(struct planning *p) {
    return packing_make(&p->packing, &p->info, &p->clustering);
}

static grtError_t persist(struct planning *p) {
    return packing_merge_waves(&p->packing, &p->info, &p->clustering);
}

static void dump_packs(const struct planning *p, struct text *text) {
    packing_dump(&p->packing, &p->clustering, text);
}

static grtError_t find_temporaries(struct planning *p) {
    return temporaries_find(&p->temporaries, &p->info, &p->clustering, &p->packing);
}

static void dump_temporaries(const struct planning *p, struct text *text) {
    temporaries_dump(&p->temporaries, &p->info, text);
}

static const struct {
    const char *name;
    unsigned pass; /* that must be allowed; 0 if the stage always runs */
    grtError_t (*run)(struct planning *);
    void (*dump)(const struct planning *, struct text *);
} stages[] = {
    {"nodes", 0, gather, dump_nodes},
    {"dependences", 0, find_dependences, dump_dependences},
    {"tiles", PASS_TILED, tile, dump_tiles},
    {"jobs", 0, cluster, dump_jobs},
    {"packs", 0, pack, dump_packs},
    {"persistent packs", PASS_PERSISTENT, persist, dump_packs},
    {"temporaries", 0, find_temporaries, dump_temporaries},
};

grtError_t planning_run(struct planning *planning, struct text *dump) {
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i].pass & ~planning->info.passes) continue;
        TRY(stages[i].run(planning));
        if (!dump) continue;
        text_printf(dump, "%s:\n", stages[i].name);
        stages[i].dump(planning, dump);
    }
    return grtSuccess;
}

void planning_clear(struct planning *planning) {
    ARRAY_FREE(planning->temporaries);
    packing_free(&planning->packing);
    clustering_free(&planning->clustering);
    tiling_free(&planning->tiling);
    dependence_graph_free(&planning->dependences);
    plan_info_free(&planning->info);
}

/* Waiting is in doubt where one work-group alone would not be much slower. */
static bool may_be_serial(const struct planning *planning, const struct pack *pack) {
    float loss = 0;
    for (uint32_t i = pack->first; i < pack->first + pack->count; i++)
        loss += planning->info.nodes[planning->packing.members[i]].serial_loss;
    return loss < 2 * planning->info.wave_time * (float)pack->count;
}

unsigned planning_doubt(const struct planning *planning) {
    const struct packing *packing = &planning->packing;
    bool has_loops = false, has_batch = false;
    for (size_t i = 0; i < planning->tiling.regions.count; i++)
        if (2 * planning->tiling.regions.at[i]->time > planning->tiling.regions.at[i]->untiled_time)
            return PASS_TILED;
    for (const struct pack *pack = packing->packs.at; pack < packing->packs.at + packing->packs.count;
         pack++) {
        if (pack->kind == PACK_PERSISTENT && may_be_serial(planning, pack)) return PASS_PERSISTENT;
        if (pack->kind == PACK_BATCH) *(pack->count > 1 || pack->loops ? &has_batch : &has_loops) = true;
    }
    /* With nothing else fused, the rival would be the plain plan. */
    return has_loops && has_batch ? PASS_LOOPS : 0;
}
