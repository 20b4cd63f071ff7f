/* The kernels of the synthetic workloads, as a user would write them. */

__kernel void saxpy(float a, __global const float *x, __global float *y, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
}

__kernel void saxpy_piece(float a, __global const float *x, __global float *y, int first, int n) {
    int i = get_global_id(0);
    if (i < n) y[first + i] = a * x[first + i] + y[first + i];
}

__kernel void scale_shift(float scale, float shift, __global float *y, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = y[i] * scale + shift;
}

__kernel void diffuse(__global float *out, __global const float *in, float rate, int n) {
    int i = get_global_id(0);
    if (i > 0 && i < n - 1) out[i] = in[i] + rate * (in[i - 1] - 2.0f * in[i] + in[i + 1]);
}
