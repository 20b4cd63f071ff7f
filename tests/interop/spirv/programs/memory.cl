#include "program.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

typedef struct {
    char tag;
    float weight;
    short steps[3];
    global const uint *source;
} record;

typedef struct __attribute__((packed)) {
    char tag;
    uint count;
} tight;

/* NVIDIA's INFINITY is not a constant expression. */
constant struct {
    short key;
    float2 values[2];
} table[3] = {{1, {(float2)(0.5f, -1.0f / 0), (float2)(3, 4)}}, {-7}, {9, {(float2)(1e-40f, 6)}}};

CALLED record changed(record r, int by) {
    r.steps[by % 3] += by;
    r.source += by;
    return r;
}

KERNEL(structs) {
    record a = {1, 2.5f, {3, 4, 5}, in}, b = changed(a, ME), both[2] = {a, changed(b, n)};
    record *one = &both[in[ME] & 1];
    OUT(0) = one->tag + one->steps[0] + 3 * one->steps[1] + 9 * one->steps[2], OUT(1) = *one->source + *a.source;
    OUT(2) = ((global const tight *)in)[ME].count;
    ((global tight *)&OUT(3))[1] = (tight){5, in[ME]};
    OUT(6) = table[ME % 3].key, OUT(7) = as_uint(table[ME % 3].values[ME & 1][ME >> 1 & 1]);
}

KERNEL(arrays) {
    uint counts[8] = {0}, grid[3][4];
    for (int i = 0; i < n; i++)
        counts[in[ME + i] & 7]++;
    for (int i = 0; i < 12; i++)
        grid[i / 4][i % 4] = counts[i & 7] + i;
    for (int i = 0; i < (in[ME] & 7); i++)
        OUT(i) = counts[i];
    OUT(8) = grid[ME % 3][ME & 3];
    union {
        uint word;
        float real;
        uchar bytes[4];
    } either = {in[ME] >> 2};
    either.bytes[ME & 1] = 1;
    either.real = -either.real;
    OUT(9) = either.word;
}

KERNEL(pointers) {
    global const uint *p = in + ME, *end = p + n, *best = 0;
    for (; p < end; p++)
        if (*p & 1 && (!best || *p > *best)) best = p;
    OUT(0) = best ? best - in : -1;
    OUT(1) = *(ME & 1 ? in : in + 5) + ((global const uchar *)in)[ME] + *(global const uint *)((size_t)in + 4 * ME);
}

KERNEL(atomics) {
    local int shared[4];
    if (get_local_id(0) < 4) shared[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_min(&shared[0], (int)in[ME]), atomic_max(&shared[1], (int)in[ME]), atomic_dec(&shared[2]);
    atomic_max((local uint *)&shared[3], in[ME]);
    atomic_add(out, in[ME]), atomic_sub(out + 1, 3), atomic_inc(out + 2), atomic_or(out + 3, 1U << ME);
    atomic_xor(out + 4, in[ME]), atom_add((global ulong *)(out + 6), (ulong)in[ME] << 8);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    OUT(9) = atomic_xchg(&OUT(8), 5) + atomic_cmpxchg(&OUT(8), 5, 14) + atomic_cmpxchg(&OUT(8), 5, 1);
    atomic_and(&OUT(8), 7);
    barrier(CLK_LOCAL_MEM_FENCE);
    OUT(10) = shared[ME & 3];
}

KERNEL(group_copies) {
    local uint tile[40];
    event_t done = async_work_group_strided_copy(tile, in + get_group_id(0), 40, 3, 0);
    wait_group_events(1, &done);
    OUT(0) = tile[39 - ME];
}
