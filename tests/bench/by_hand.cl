/* The synthetic workloads fused by hand, each in the form that suits a CPU and the one that suits a GPU. */

typedef struct {
    int x, y; /* where the arrays start in the pool */
    int n;
    float a;
    int first_group;
} fragment_t;

__kernel void fragments_cpu(__global float *pool, __global const fragment_t *fragments, int count) {
    if (get_global_id(0) >= count) return;
    fragment_t fragment = fragments[get_global_id(0)];
    __global const float *x = pool + fragment.x;
    __global float *y = pool + fragment.y;
    for (int i = 0; i < fragment.n; i++)
        y[i] = fragment.a * x[i] + y[i];
}

__kernel void fragments_gpu(__global float *pool, __global const fragment_t *fragments,
                            __global const int *fragment_of_group) {
    fragment_t fragment = fragments[fragment_of_group[get_group_id(0)]];
    int i = (get_group_id(0) - fragment.first_group) * get_local_size(0) + get_local_id(0);
    if (i < fragment.n) pool[fragment.y + i] = fragment.a * pool[fragment.x + i] + pool[fragment.y + i];
}

/* 64 elements a work-item: enough independent sums to hide the latency of each. */
__kernel void chain_cpu(__global const float16 *x, __global float16 *y, float a, float scale, float shift,
                        int pairs) {
    x += 4 * get_global_id(0);
    y += 4 * get_global_id(0);
    float16 y0 = y[0], y1 = y[1], y2 = y[2], y3 = y[3];
    for (int pair = 0; pair < pairs; pair++) {
        y0 = (a * x[0] + y0) * scale + shift;
        y1 = (a * x[1] + y1) * scale + shift;
        y2 = (a * x[2] + y2) * scale + shift;
        y3 = (a * x[3] + y3) * scale + shift;
    }
    y[0] = y0, y[1] = y1, y[2] = y2, y[3] = y3;
}

__kernel void chain_gpu(__global const float4 *x, __global float4 *y, float a, float scale, float shift,
                        int pairs) {
    float4 in = x[get_global_id(0)];
    float4 out = y[get_global_id(0)];
    for (int pair = 0; pair < pairs; pair++)
        out = fma(fma(a, in, out), scale, shift);
    y[get_global_id(0)] = out;
}

#define SWEEP(out, in, first, stride)                                                                        \
    for (int i = 1 + (first); i < n - 1; i += (stride))                                                      \
    out[i] = in[i] + rate * (in[i - 1] - 2.0f * in[i] + in[i + 1])

/* One work-item. */
__kernel void stencil_cpu(__global float *a, __global float *b, float rate, int n, int pairs) {
    for (int pair = 0; pair < pairs; pair++) {
        SWEEP(b, a, 0, 1);
        SWEEP(a, b, 0, 1);
    }
}

/* One work-group, with both arrays in local memory. */
__kernel void stencil_gpu(__global float *a, __global float *b, float rate, int n, int pairs) {
    __local float near_a[2048];
    __local float near_b[2048];
    int lane = get_local_id(0);
    int lanes = get_local_size(0);
    for (int i = lane; i < n; i += lanes)
        near_a[i] = a[i], near_b[i] = b[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int pair = 0; pair < pairs; pair++) {
        SWEEP(near_b, near_a, lane, lanes);
        barrier(CLK_LOCAL_MEM_FENCE);
        SWEEP(near_a, near_b, lane, lanes);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = lane; i < n; i += lanes)
        a[i] = near_a[i], b[i] = near_b[i];
}
