/* Maxwell's equations in two dimensions (TMz) on a Yee grid of n by n cells. */

__kernel void update_magnetic(__global float *hx, __global float *hy, __global const float *ez, float courant,
                              int n) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= n - 1 || y >= n - 1) return;
    int cell = y * n + x;
    hx[cell] -= courant * (ez[cell + n] - ez[cell]);
    hy[cell] += courant * (ez[cell + 1] - ez[cell]);
}

/* `material` is the Courant number over the cell's permittivity: 0 in metal. */
__kernel void update_electric(__global float *ez, __global const float *hx, __global const float *hy,
                              __global const float *material, int n) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    int cell = y * n + x;
    float curl = (hy[cell] - hy[cell - 1]) - (hx[cell] - hx[cell - n]);
    ez[cell] += material[cell] * curl;
}

/* The step count lives on the device, so that one graph serves for every stretch of time. */
__kernel void drive_source(__global float *ez, __global int *step, int cell, int period) {
    if (get_global_id(0) != 0) return;
    ez[cell] += sin(2.0f * M_PI_F * (step[0] % period) / period);
    step[0]++;
}

static void absorb(__global float *ez, __global float *inner_before, int edge, int inner, float mur) {
    ez[edge] = *inner_before + mur * (ez[inner] - ez[edge]);
    *inner_before = ez[inner];
}

/* Mur's first-order boundary lets waves leave through the four edges. */
__kernel void absorb_edges(__global float *ez, __global float *before, float mur, int n) {
    int i = get_global_id(0);
    if (i < 1 || i >= n - 1) return;
    absorb(ez, &before[i], i, n + i, mur);
    absorb(ez, &before[n + i], (n - 1) * n + i, (n - 2) * n + i, mur);
    absorb(ez, &before[2 * n + i], i * n, i * n + 1, mur);
    absorb(ez, &before[3 * n + i], i * n + n - 1, i * n + n - 2, mur);
}
