/* Each block leaves the sum of its share of `in` in `out`. The block size is a power of two. */
__kernel void reduce(__global float *out, __global const float *in, int n, __local float *scratch) {
    int lane = get_local_id(0);
    float sum = 0.0f;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += in[i];
    scratch[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (lane < stride) scratch[lane] += scratch[lane + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0) out[get_group_id(0)] = scratch[0];
}
