/* Runs a segment as a row of command buffers, and records again only those that an update touched. */
#include "backends/command_buffer/recording.h"

enum {
    /* PoCL records in quadratic time and enqueues with stack for every command. At this length, recording
     * one piece again also costs little beside the launch of a thousand nodes. */
    PIECE_STEPS = 256,
    /* The second serves while the first is pending, or a queue with other properties. */
    RECORDINGS_OF_A_PIECE = 2,
};

struct piece {
    struct recording *recordings[RECORDINGS_OF_A_PIECE];
};

struct program {
    size_t count;
    struct piece pieces[];
};

static struct segment steps_of_piece(const struct segment *segment, size_t piece) {
    size_t first = piece * PIECE_STEPS, rest = segment->count - first;
    return (struct segment){segment->device, segment->plan, segment->order + first,
                            rest < PIECE_STEPS ? rest : PIECE_STEPS};
}

static void clear_piece(struct piece *piece) {
    for (size_t i = 0; i < RECORDINGS_OF_A_PIECE; i++) {
        recording_release(piece->recordings[i]);
        piece->recordings[i] = NULL;
    }
}

static void release(struct program *program) {
    while (program->count)
        clear_piece(&program->pieces[--program->count]);
    heap_free(program);
}

static grtError_t prepare(const struct segment *segment, struct program **program) {
    size_t count = (segment->count + PIECE_STEPS - 1) / PIECE_STEPS;
    struct program *created = heap_alloc(1, sizeof *created + count * sizeof(struct piece));
    if (!created) return FAIL_NO_MEMORY();
    created->count = count;
    struct target any_stream = {segment->device->service_queue, QUEUE_PROPERTIES};
    grtError_t error = grtSuccess;
    for (size_t i = 0; i < count && error == grtSuccess; i++) {
        struct segment steps = steps_of_piece(segment, i);
        error = recording_create(&steps, any_stream, &created->pieces[i].recordings[0]);
    }
    if (error == grtSuccess)
        *program = created;
    else
        release(created);
    return error;
}

static bool enqueue_piece(struct piece *piece, const struct segment *steps, struct target target) {
    if (!piece->recordings[0] || !recording_is_current(piece->recordings[0], steps)) clear_piece(piece);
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
    for (size_t i = 0; i < program->count; i++) {
        struct segment steps = steps_of_piece(segment, i);
        if (!enqueue_piece(&program->pieces[i], &steps, target))
            TRY(eager_backend.launch(NULL, &steps, target));
    }
    return grtSuccess;
}

const struct backend command_buffer_backend = {
    .name = "native", .prepare = prepare, .launch = launch, .release = release};
