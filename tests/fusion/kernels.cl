/* One module for all the fusion tests, since each program takes a driver long to build. */

__kernel void saxpy(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
}

/* A compiler would like to contract these two. */
__kernel void multiply(__global float *y, __global const float *x, float a, int n) {
    int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    if (i >= n) return;
    y[i] = x[i] * a;
}

__kernel void scale(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] *= a;
}

__kernel void add(__global float *y, __global const float *x, float a, int n) {
    size_t i = get_global_id(0);
    if (i < n) y[i] += x[i];
}

/* And to fold these into the next node, which can change the sign of a NaN. */
__kernel void negate(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = -y[i];
}

__kernel void clear(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = 0.0f;
}

__kernel void ratio(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = y[i] / y[i];
}

__kernel void early_product(__global float *y, __global const float *x, float a, int n) {
    float product = x[min((int)get_global_id(0), n - 1)] * a;
    if (get_global_id(0) < n) y[get_global_id(0)] = product + 0.1f;
}

__kernel void smooth(__global float *restrict y, __constant float *x, float a, int n) {
    int i = get_global_id(0);
    if (i > 0 && i < n - 1) y[i] = a * (x[i - 1] + x[i] + x[i + 1]);
}

__kernel void shift(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i + 1 < n) y[i] = x[i + 1] * a;
}

/* y has 64 rows, and x is a matrix of n columns followed by a vector. */
__kernel void matrix_vector(__global float *y, __global const float *x, float a, int n) {
    int row = get_global_id(0);
    if (row >= 64) return;
    float sum = a;
    for (int column = 0; column < n; column++)
        sum += x[column * 64 + row] * x[n * 64 + column];
    y[row] = sum;
}

__kernel void row_sums(__global float *y, __global const float *x, float a, int n) {
    int row = get_global_id(0);
    if (row >= n) return;
    float sum = a;
    for (int column = 0; column < n; column++)
        sum += x[row * n + column] * x[column];
    y[row] = sum;
}

__kernel void scale_rows(__global float *y, __global const float *x, float a, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column < n) y[row * n + column] = y[row * n + column] * a + x[row];
}

static float describe(int x, int y, int z) {
    return x + 10 * y + 100 * z;
}

static size_t place(void) {
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

__kernel void ids(__global float *y, __global const float *x, float a, int n) {
    y[place()] = describe(get_local_id(0), get_local_id(1), get_local_id(2)) +
                 describe(get_group_id(0), get_group_id(1), get_group_id(2)) * 0.5f +
                 describe(get_local_size(0), get_local_size(1), get_local_size(2)) * 1000 +
                 describe(get_num_groups(0), get_num_groups(1), get_num_groups(2)) * 0.125f + get_work_dim();
}

static float group_sum(__local float *scratch, float value) {
    uint lane = get_local_id(0);
    scratch[lane] = value;
    for (uint stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride) scratch[lane] += scratch[lane + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scratch[0];
}

__kernel void reduce(__global float *y, __global const float *x, float a, int n) {
    __local float scratch[64];
    int i = get_global_id(0);
    if (get_group_id(0) * get_local_size(0) >= n) return;
    float sum = group_sum(scratch, i < n ? x[i] : 0.0f) * a;
    if (get_local_id(0) != 0) return;
    y[get_group_id(0)] = sum;
}

__kernel void count_down(__global uint *again, __global int *left) {
    *again = --*left > 0;
}

__kernel void add_through(__global const ulong *address, int n) {
    __global float *y = (__global float *)address[0];
    if (get_global_id(0) < n) y[get_global_id(0)] += 1.0f;
}

__kernel void keep_address(__global ulong *address, __global float *y) {
    *address = (ulong)y;
}

__kernel void talk(__global float *y, __global const float *x, float a, int n) {
    if (n < 0) printf("%f\n", x[0]);
    y[0] = x[1];
}

__kernel void wait_for_flag(volatile __global int *flag, __global const float *x, float a, int n) {
    while (*flag == n) {
    }
}

/* Reads wherever the data say. */
__kernel void gather(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[as_uint(x[i]) % n] + x[n - 1 - i];
}

/* Stencils on n by n cells, or n by n by n. */
__kernel void heat(__global float *y, __global const float *x, float a, int n) {
    int column = get_global_id(0), row = get_global_id(1), at = row * n + column;
    if (column < 1 || row < 1 || column >= n - 1 || row >= n - 1) return;
    y[at] = a * (x[at - 1] + x[at + 1] + x[at - n] + x[at + n]);
}

__kernel void heat_clamped(__global float *y, __global const float *x, float a, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= n || row >= n) return;
    int left = max(column - 1, 0), right = column + 1 < n ? column + 1 : column, up = clamp(row - 2, 0, n - 1);
    int down = row + 1 < n - 1 ? row + 1 : n - 1;
    y[row * n + column] = a * (x[row * n + left] + x[down * n + right] + x[up * n + right]);
}

__kernel void mirror_sides(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    y[i * n] = a * y[i * n + 1];
    y[i * n + n - 1] = y[i * n + n - 2];
}

__kernel void heat_3d(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0) + 1, j = get_global_id(1) + 1, k = get_global_id(2) + 1, at = (k * n + j) * n + i;
    if (i < n - 1 && j < n - 1 && k < n - 1) y[at] = a * (x[at - 1] + x[at + n] + x[at - n * n] + x[at + n * n]);
}

__kernel void push_forward(__global float *y, __global const float *x, float a, int n) {
    int column = get_global_id(0), row = get_global_id(1), at = row * n + column;
    if (column < n - 1 && row < n - 1) y[at] += a * (x[at + 1] - x[at + n]);
}

__kernel void push_back(__global float *y, __global const float *x, float a, int n) {
    int column = get_global_id(0), row = get_global_id(1), at = row * n + column;
    if (column > 0 && row > 0 && column < n && row < n) y[at] -= a * (x[at - 1] - x[at - n]);
}

__kernel void point_source(__global float *y, __global const float *x, float a, int n) {
    if (get_global_id(0) == 0) y[n] += a * x[0];
}

__kernel void mirror_top(__global float *y, __global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * y[n + i];
}
