/* What a pack becomes: a generated kernel, the table that tells it what to run, and its launches. */
#ifndef GRT_FUSION_RUN_DISPATCH_H
#define GRT_FUSION_RUN_DISPATCH_H

#include "fusion/emit/entry.h"
#include "fusion/plan/stages.h"
#include "fusion/run/table.h"

/* The steps of one job, among the members of a dispatch. */
struct job {
    uint32_t first, count;
    uint32_t wave;
    enum job_kind kind;
    bool is_stale; /* its slots must be found again */

    /* Its share of a persistent dispatch. */
    uint32_t slice;
    uint16_t first_group, wave_groups;
};

struct entry_launch {
    uint32_t start; /* of its tasks in the table, in quads */
    uint32_t groups;
};

struct dispatch {
    const struct dispatch_kind *kind;
    const struct plan_info *info;
    const struct temporaries *temporaries;
    const uint32_t *steps; /* by member */
    uint32_t count;
    ARRAY(struct job) jobs;
    uint32_t *job_of;          /* by member */
    uint32_t *places;          /* likewise: of its record, in quads */
    uint8_t *special_forms;    /* likewise */
    struct location condition; /* if the shape loops */
    uint32_t most_passes;
    struct tiled_region *region; /* if it is tiled */
    struct allocation *scratch;  /* if its tiles overlap */

    struct program_shape shape;
    struct function *entry;
    struct table table;
    ARRAY(struct entry_launch) launches; /* each is a step of the fused plan */
    uint32_t fused_step;                 /* the first of them */
    struct buffer_set buffers;
    size_t arena_bytes, arena_budget;

    ARRAY(uint32_t) stale_jobs;
    bool is_stale;    /* all of the table must be written again */
    bool op_is_stale; /* the arguments of the entry have changed */
    bool is_listed;   /* for the fusion's use */
};

/* What differs between the kinds of pack. Each kind has a file here and an entry in emit/. Those that return
 * a bool give false if the program cannot run the steps as they are now. Only `prepare` is required. */
struct dispatch_kind {
    const char *name; /* NULL: that of its jobs */
    size_t trailer_bytes;
    /* Completes the shape, places the records, creates the table and lists the launches. */
    grtError_t (*prepare)(struct dispatch *, const struct resources *);
    /* Hears of an update to a member, before its record is written. */
    void (*note_update)(struct dispatch *, uint32_t member, bool has_moved);
    /* Writes what the records share, before all of them are written. */
    bool (*write_header)(struct dispatch *);
    void (*write_trailer)(const struct dispatch *, uint32_t member, void *trailer);
    /* Ends a round of updates. */
    void (*settle)(struct dispatch *);
};

extern const struct dispatch_kind batch_dispatch, persistent_dispatch, overlapped_dispatch, skewed_dispatch;

/* Works out the shape and the table. The planning is borrowed. */
grtError_t dispatch_create(struct planning *planning, const struct pack *pack, struct dispatch **dispatch);
/* Accepts NULL. */
void dispatch_free(struct dispatch *dispatch);
/* One of the launches, with the arguments of now. The dispatch has its entry. */
grtError_t dispatch_op(struct dispatch *dispatch, size_t launch, struct op **op);
/* The kind's name, or for a batch "Batch", "Serial", "Pointwise", "Loops" or several of them. */
const char *dispatch_passes(const struct dispatch *dispatch);

/* For the kinds. */

/* Gives the members consecutive records from quad `first` on, each job's after room for its table_job, and
 * creates the table. */
grtError_t dispatch_create_table(struct dispatch *dispatch, size_t first);
grtError_t dispatch_add_launch(struct dispatch *dispatch, size_t start, size_t groups);
/* The work-items of a job that make a task, for `tasks` of about one length. */
uint32_t job_slice(const struct dispatch *dispatch, const struct job *job, uint32_t tasks);

/* records.c. These return false if the program cannot run the steps as they are now. */

/* Follows a change to one member. */
bool dispatch_update(struct dispatch *dispatch, uint32_t member, bool has_moved);
/* Ends a round of such updates. */
bool dispatch_settle(struct dispatch *dispatch);
/* The pointer as the kernel's table and arguments hold it. */
bool dispatch_encode(struct dispatch *dispatch, struct location pointer, uint64_t *code);
void dispatch_write(struct dispatch *dispatch, size_t place, const void *bytes, size_t size);

/* shape.c */

/* Sets what all kinds share: the kernels, the records and the buffers. */
void shape_begin(struct dispatch *dispatch, const struct resources *resources);
/* Chooses the work-group, for `items` work-items that one group should take at once. `longest` is the most
 * records that a group goes through. */
void shape_choose_group(struct dispatch *dispatch, const struct resources *resources, uint32_t items,
                        uint32_t longest);
/* Asks for all the registers that a group can have, where the driver would keep some for other groups. */
void shape_spend_registers(struct dispatch *dispatch);

/* tiled.c */

/* As dispatch_create_table, with the records chain by chain. */
grtError_t tiled_create_table(struct dispatch *dispatch, size_t first);
void tiled_note_update(struct dispatch *dispatch, uint32_t member, bool has_moved);
/* Proves the region again, for its steps as they are now. */
bool tiled_holds(struct dispatch *dispatch);

/* batch.c */

/* Whether a member uses a temporary that this program does not store as a whole. */
bool batch_drops_temporary(const struct dispatch *dispatch, uint32_t member);
/* For a program that rewinds: by how many bytes a pointer goes back for each work-item, or 0. */
uint32_t batch_rewind_step(const struct dispatch *dispatch, const struct allocation *allocation);

/* sequences.c */

/* For a GPU, once the jobs have their slots: gives the shape a sequence, and marks where a job has it. */
void sequences_find_repeat(struct dispatch *dispatch);
void sequences_mark_repeats(struct dispatch *dispatch, const struct job *job);
/* For a CPU: cuts a job into the shape's sequences, and adds to those while `may_grow`. Sets its members'
 * special forms. */
void sequences_arrange(struct dispatch *dispatch, const struct job *job, bool may_grow);

/* slots.c */

/* Finds how a job runs with what it writes in registers, if the shape allows that, or can be made to while
 * `may_grow`. Sets its members' special forms, and describes it in `head` unless that is NULL. */
void slots_arrange(struct dispatch *dispatch, const struct job *job, bool may_grow, struct table_job *head);

static inline const struct node_info *member_info(const struct dispatch *dispatch, uint32_t member) {
    return &dispatch->info->nodes[dispatch->steps[member]];
}

static inline uint32_t job_most_items(const struct dispatch *dispatch, const struct job *job) {
    uint32_t most = 1;
    for (uint32_t i = job->first; i < job->first + job->count; i++)
        if (member_info(dispatch, i)->items > most) most = member_info(dispatch, i)->items;
    return most;
}

static inline float job_time(const struct dispatch *dispatch, const struct job *job) {
    float time = 0;
    for (uint32_t i = job->first; i < job->first + job->count; i++)
        time += member_info(dispatch, i)->time;
    return time;
}

static inline bool member_is_disabled(const struct dispatch *dispatch, uint32_t member) {
    return dispatch->info->plan->steps[dispatch->steps[member]].disabled;
}

#endif
