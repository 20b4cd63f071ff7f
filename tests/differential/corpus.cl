/* Kernels in the many styles that people write them. corpus.c describes their parameters. */

#ifdef USE_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real_t;
#else
typedef float real_t;
#endif

#define TILE 8
#define GROUP (TILE * TILE)
#define IDX(x, y) ((y) * width + (x))
#define SQR(x) ((x) * (x))
#define KERNEL_LOOP(i, n) for (int i = get_global_id(0); i < (n); i += get_global_size(0))
#define UNARY_OP(name, expr)                                                       \
    __kernel void name(__global const real_t *src, __global real_t *dst, uint n) { \
        const uint gid = get_global_id(0);                                         \
        if (gid < n) {                                                             \
            const real_t x = src[gid];                                             \
            dst[gid] = (expr);                                                     \
        }                                                                          \
    }

typedef struct {
    float rate, decay;
} Hyper;

typedef struct Particle {
    float2 position, velocity;
} Particle;

__constant float taps[3] = {0.25f, 0.5f, 0.25f};

/* ---- One element for each work-item ---- */

__kernel void saxpy(const int n, const float a, __global const float *x, __global float *y)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

kernel void vector_add(global const float *restrict a, global const float *restrict b, global float *restrict c,
                       unsigned int count) {
    size_t id = get_global_id(0);
    if (id >= count) {
        return;
    }
    c[id] = a[id] + b[id];
}

UNARY_OP(leaky_relu, x > 0 ? x : 0.1f * x)

inline float sigmoid(float x) { return 1.0f / (1.0f + exp(-x)); }

__kernel void swish(__global float *data, int size) {
    const int index = (int)get_global_id(0);
    if (index < size) data[index] *= sigmoid(data[index]);
}

/* Ported from CUDA. */
__kernel void scale_shift(__global float *out, __global float *in, float scale, float shift, int N) {
    int tid = get_local_id(0);
    int idx = get_group_id(0) * get_local_size(0) + tid;
    if (idx < N) {
        float v = in[idx];
        out[idx] = v * scale + shift;
    }
}

__kernel void momentum_step(__global float *weights, __global float *velocity, __global const float *gradient,
                            Hyper hyper, int n) {
    int i;
    float v;

    i = get_global_id(0);
    if (i > n - 1) return;
    v = hyper.decay * velocity[i] - hyper.rate * gradient[i];
    velocity[i] = v;
    weights[i] += v;
}

__kernel void halve(__global float *x) { x[get_global_id(0)] *= 0.5f; }

__kernel void polynomial(__global const float in[], __global float out[], const int n) {
    unsigned gid = get_global_id(0);
    if (gid >= (unsigned)n) return;
    float x = clamp(in[gid], -1.0f, 1.0f), sum = 0;
#pragma unroll
    for (int k = 0; k < 3; ++k) sum = sum * x + taps[k];
    out[gid] = sum;
}

/* ---- The same, in forms that take more proof ---- */

__kernel void strided_scale(const int n, const float alpha, __global float *y) {
    KERNEL_LOOP(index, n) { y[index] = alpha * y[index]; }
}

__kernel void brighten(__global const float *src, __global float *dst, int width, int height, float gain) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height) return;
    dst[IDX(x, y)] = src[IDX(x, y)] * gain;
}

__kernel void blend4(__global const float4 *a, __global float4 *b, float t, int n) {
    int i = get_global_id(0);
    if (i < n) b[i] = mix(a[i], b[i], fabs(t) * 0.5f);
}

__kernel void advance(__global Particle *particles, float dt, int count) {
    int i = get_global_id(0);
    if (i >= count) return;
    __global Particle *p = &particles[i];
    p->velocity.y -= 0.1f * dt;
    p->position += p->velocity * dt * 0.1f;
}

/* ---- Neighbours, gathers and atomics ---- */

__kernel void jacobi(__global const real_t *u, __global real_t *next, const int width, const int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    next[IDX(x, y)] = 0.25f * (u[IDX(x - 1, y)] + u[IDX(x + 1, y)] + u[IDX(x, y - 1)] + u[IDX(x, y + 1)]);
}

__kernel void heat3d(__global const float *t, __global float *out, int nx, int ny, int nz) {
    const int3 p = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (any(p >= (int3)(nx, ny, nz))) return;
    const int c = p.x + nx * (p.y + ny * p.z);
    const int above = p.z + 1 < nz ? c + nx * ny : c, left = p.x ? c - 1 : c;
    out[c] = 0.5f * t[c] + 0.25f * (t[above] + t[left]);
}

__kernel void blur(__global const float *signal, __global float *smooth, int length) {
    int i = get_global_id(0);
    if (i >= length) return;
    float sum = 0.0f;
    for (int k = -1; k <= 1; k++) sum += taps[k + 1] * signal[clamp(i + k, 0, length - 1)];
    smooth[i] = sum;
}

__kernel void row_maxima(__global const float *matrix, __global float *maxima, int columns, int rows) {
    int row = get_global_id(1);
    if (get_global_id(0) != 0 || row >= rows) return;
    matrix += row * columns;
    float most = -FLT_MAX;
    for (__global const float *end = matrix + columns; matrix != end; ++matrix) most = fmax(most, *matrix);
    maxima[row] = most;
}

__kernel void gather(__global const float *values, __global const uint *indices, __global float *out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = values[indices[i] % n];
}

__kernel void histogram(__global const float *samples, volatile __global uint *bins, int n) {
    int i = get_global_id(0);
    if (i < n) atomic_inc(&bins[convert_uint_sat(SQR(samples[i]) * 8) % n]);
}

/* ---- Work-groups that cooperate ---- */

__kernel void dot_partial(__global const float *a, __global const float *b, __global float *partial,
                          __local float *scratch, int n) {
    const int lid = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * clamp(b[i], -1.0f, 1.0f);
    scratch[lid] = sum;
    for (int offset = get_local_size(0) / 2; offset > 0; offset >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < offset) scratch[lid] += scratch[lid + offset];
    }
    if (lid == 0) partial[get_group_id(0)] = scratch[0] / GROUP;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan(__global const float *in, __global float *out, int n) {
#pragma a_hint_for_another_compiler
    __local float temp[2][GROUP];
    int gid = get_global_id(0), lid = get_local_id(0), side = 0;
    temp[0][lid] = gid < n ? in[gid] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < GROUP; step *= 2) {
        temp[1 - side][lid] = temp[side][lid] + (lid >= step ? temp[side][lid - step] : 0);
        side = 1 - side;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (gid < n) out[gid] = temp[side][lid] / GROUP;
}

__kernel void transpose(__global float *odata, __global const float *idata, int width, int height) {
    __local float tile[TILE][TILE + 1];
    unsigned int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) tile[get_local_id(1)][get_local_id(0)] = idata[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * TILE + get_local_id(0);
    y = get_group_id(0) * TILE + get_local_id(1);
    if (x < height && y < width) odata[y * height + x] = tile[get_local_id(0)][get_local_id(1)];
}

static float group_max(float value, __local float *shared) {
    const size_t lid = get_local_id(0);
    shared[lid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t s = GROUP / 2; s; s /= 2) {
        if (lid < s) shared[lid] = fmax(shared[lid], shared[lid + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return shared[0];
}

__kernel void normalise(__global float *x, int n) {
    __local float shared[GROUP];
    const int i = get_global_id(0);
    const float largest = group_max(i < n ? fabs(x[i]) : -INFINITY, shared);
    if (i < n) x[i] /= largest + FLT_EPSILON;
}
