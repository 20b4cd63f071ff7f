/* Runs a segment as a row of command buffers, and records again only those that an update touched. */
#include "backends/command_buffer/recordable.h"
#include "backends/command_buffer/recording.h"

enum {
    /* PoCL records in quadratic time and enqueues with stack for every command. At this length, recording
     * one piece again also costs little beside the launch of a thousand nodes. */
    PIECE_STEPS = 256,
    /* The second serves while the first is pending, or a queue with other properties. */
    RECORDINGS_OF_A_PIECE = 2,
};

struct recorded_piece {
    size_t first, count; /* of the segment's steps */
    struct recording *recordings[RECORDINGS_OF_A_PIECE];
    uintptr_t digest; /* of its operations at the last launch */
    bool has_changed; /* just before that launch */
};

struct program {
    ARRAY(struct recorded_piece) pieces;
};

static struct segment steps_of(const struct segment *segment, const struct recorded_piece *piece) {
    return (struct segment){segment->device, segment->plan, segment->order + piece->first, piece->count};
}

static void clear_piece(struct recorded_piece *piece) {
    for (size_t i = 0; i < RECORDINGS_OF_A_PIECE; i++) {
        recording_release(piece->recordings[i]);
        piece->recordings[i] = NULL;
    }
}

static void release(struct program *program) {
    while (program->pieces.count)
        clear_piece(&program->pieces.at[--program->pieces.count]);
    ARRAY_FREE(program->pieces);
    heap_free(program);
}

static bool is_recordable(const struct segment *segment, size_t index) {
    return op_is_recordable(segment->plan->steps[segment->order[index]].op);
}

/* Steps that cannot be recorded get pieces of their own, so that they take no others with them. */
static grtError_t record_pieces(struct program *program, const struct segment *segment) {
    struct target any_stream = {segment->device->service_queue, QUEUE_PROPERTIES};
    for (size_t next = 0; next < segment->count;) {
        size_t first = next++;
        bool recordable = is_recordable(segment, first);
        while (next < segment->count && next - first < PIECE_STEPS &&
               is_recordable(segment, next) == recordable)
            next++;
        if (!ARRAY_PUSH(program->pieces, (struct recorded_piece){.first = first, .count = next - first}))
            return FAIL_NO_MEMORY();
        struct recorded_piece *piece = &program->pieces.at[program->pieces.count - 1];
        struct segment steps = steps_of(segment, piece);
        TRY(recording_create(&steps, any_stream, &piece->recordings[0]));
    }
    return grtSuccess;
}

static grtError_t prepare(const struct segment *segment, struct program **program) {
    struct program *created = NEW(struct program);
    if (!created) return FAIL_NO_MEMORY();
    grtError_t error = record_pieces(created, segment);
    if (error == grtSuccess)
        *program = created;
    else
        release(created);
    return error;
}

/* A piece that is updated before every launch would pay for recordings that serve once. */
static bool keeps_changing(struct recorded_piece *piece, const struct segment *steps) {
    uintptr_t digest = 0;
    for (size_t i = 0; i < steps->count; i++)
        digest = digest * 31 + (uintptr_t)steps->plan->steps[steps->order[i]].op;
    bool had_changed = piece->has_changed;
    piece->has_changed = piece->digest && digest != piece->digest;
    piece->digest = digest;
    return had_changed && piece->has_changed;
}

static bool enqueue_piece(struct recorded_piece *piece, const struct segment *steps, struct target target) {
    if (!piece->recordings[0] || !recording_is_worth_keeping(piece->recordings[0], steps)) clear_piece(piece);
    if (keeps_changing(piece, steps)) return false;
    for (size_t i = 0; i < RECORDINGS_OF_A_PIECE; i++) {
        struct recording **recording = &piece->recordings[i];
        if (!*recording && recording_create(steps, target, recording) != grtSuccess) return false;
        if (!recording_suits(*recording, target)) continue;
        enum enqueue_outcome outcome = recording_enqueue(*recording, target.queue);
        if (outcome != STILL_PENDING) return outcome == ENQUEUED;
    }
    return false;
}

static grtError_t launch(struct program *program, const struct segment *segment, struct target target) {
    for (size_t i = 0; i < program->pieces.count; i++) {
        struct segment steps = steps_of(segment, &program->pieces.at[i]);
        if (!enqueue_piece(&program->pieces.at[i], &steps, target))
            TRY(eager_backend.launch(NULL, &steps, target));
    }
    return grtSuccess;
}

const struct backend command_buffer_backend = {.name = "native",
                                               .kind = grtGraphBackendNative,
                                               .prepare = prepare,
                                               .launch = launch,
                                               .release = release};
