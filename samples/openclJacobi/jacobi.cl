/* One Jacobi sweep for Poisson's equation. The grid has a border of zeroes around its side x side unknowns. */
kernel void sweep(global float *next, global const float *now, global const float *load, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= side || y >= side) return;
    int row = side + 2, i = (y + 1) * row + x + 1;
    next[i] = 0.25f * (now[i - 1] + now[i + 1] + now[i - row] + now[i + row] + load[i]);
}
