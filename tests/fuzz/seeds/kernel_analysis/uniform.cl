float sum(local float *s, float v) { s[get_local_id(0)] = v; barrier(1); return s[0]; }
kernel void k(global float *p, local float *s, int n) {
    int l = get_local_id(0);
    float a = sum(s, p[l]), b[2] = {a};
    while (n-- > 0) { if (l < n) s[l] += b[l]; barrier(1); if (n == 3) break; }
    if (n) { barrier(1); } else return;
    if (l == 0) *p = a;
}
