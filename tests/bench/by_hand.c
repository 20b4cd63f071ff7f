#include "by_hand.cl.h"
#include "device.h"
#include "jobs.h"

#include <string.h>

enum { BLOCK = 256 };

/* As fragment_t in by_hand.cl. */
struct fragment {
    int x, y, n;
    float a;
    int first_group;
};

static int floats_in(const struct job *job, size_t array) {
    return (int)(job->list.arrays[array].bytes / sizeof(float));
}

static struct argument copy_array(struct job *fused, const struct job *original, size_t array) {
    struct argument copy = list_add_array(&fused->list, (size_t)floats_in(original, array));
    memcpy(list_initial(&fused->list, copy), original->list.arrays[array].initial,
           original->list.arrays[array].bytes);
    return copy;
}

static struct argument pool_arrays(struct job *fused, const struct job *original) {
    size_t floats = 0;
    for (size_t i = 0; i < original->list.array_count; i++)
        floats += (size_t)floats_in(original, i);
    struct argument pool = list_add_array(&fused->list, floats);
    float *next = list_initial(&fused->list, pool);
    for (size_t i = 0; i < original->list.array_count; next += floats_in(original, i++))
        memcpy(next, original->list.arrays[i].initial, original->list.arrays[i].bytes);
    return pool;
}

void fragments_by_hand(struct job *fused, const struct job *original) {
    struct launch_list *list = &fused->list;
    int count = (int)original->list.launch_count;
    list->source = by_hand_cl;
    struct argument pool = pool_arrays(fused, original);
    struct argument table = list_add_array(list, (size_t)count * sizeof(struct fragment) / sizeof(int));
    struct fragment *fragments = list_initial(list, table);
    int floats = 0;
    int groups = 0;
    for (int i = 0; i < count; i++) {
        const struct launch *launch = &original->list.launches[i];
        int n = floats_in(original, 2 * (size_t)i);
        fragments[i] = (struct fragment){floats, floats + n, n, launch->arguments[0].real, groups};
        floats += 2 * n;
        groups += (int)launch->shape.grid.x;
    }
    if (bench_device()->is_cpu) {
        LIST_ADD_LAUNCH(list, "fragments_cpu", cover(count, 16), pool, table, int_argument(count));
        return;
    }
    struct argument owners = list_add_array(list, (size_t)groups);
    int *owner = list_initial(list, owners);
    for (int i = 0; i < count; i++)
        for (unsigned group = 0; group < original->list.launches[i].shape.grid.x; group++)
            *owner++ = i;
    LIST_ADD_LAUNCH(list, "fragments_gpu", cover(groups * BLOCK, BLOCK), pool, table, owners);
}

void pieces_by_hand(struct job *fused, const struct job *original) {
    job_pieces(fused, floats_in(original, 0), 1);
}

void chain_by_hand(struct job *fused, const struct job *original) {
    const struct launch *launches = original->list.launches;
    int size = floats_in(original, 0);
    bool cpu = bench_device()->is_cpu;
    struct argument x = copy_array(fused, original, 0);
    struct argument y = copy_array(fused, original, 1);
    struct shape shape = cpu ? cover(size / 64, 4) : cover(size / 4, size % (4 * BLOCK) ? 64 : BLOCK);
    fused->list.source = by_hand_cl;
    LIST_ADD_LAUNCH(&fused->list, cpu ? "chain_cpu" : "chain_gpu", shape, x, y, launches[0].arguments[0],
                    launches[1].arguments[0], launches[1].arguments[1],
                    int_argument((int)original->list.launch_count / 2));
}

void stencil_by_hand(struct job *fused, const struct job *original) {
    const struct argument *arguments = original->list.launches[0].arguments;
    bool cpu = bench_device()->is_cpu;
    int lanes = cpu ? 1 : bench_device()->driver == NVIDIA ? 1024 : BLOCK;
    struct argument a = copy_array(fused, original, 0);
    struct argument b = copy_array(fused, original, 1);
    fused->list.source = by_hand_cl;
    LIST_ADD_LAUNCH(&fused->list, cpu ? "stencil_cpu" : "stencil_gpu", cover(lanes, lanes), a, b,
                    arguments[2], arguments[3], int_argument((int)original->list.launch_count / 2));
}
