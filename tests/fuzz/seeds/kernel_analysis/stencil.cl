kernel void k(global const float *u, global float *v, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    bool edge = x < 1 || y >= h - 1;
    if (edge) return;
    v[y * w + x] = x + 1 < w ? u[y * w + x + 1] : u[clamp(x - 1, 0, w) >> 1];
    for (uint i = get_global_id(0); i < w; i += get_global_size(0)) vstore2(vload2(i, u), i % 3, v);
}
