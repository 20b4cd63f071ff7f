float sum(local float *s, float v) { s[get_local_id(0)] = v; barrier(1); return s[0]; }
kernel void k(global float *p, local float *s, int n) {
    const int l = get_local_id(0), size = 8;
    local float t[size * 2], one;
    float a[2] = {p[l], 1};
    for (int k = n / 2; k > 0; k /= 2) { if (l < k) t[l] += sum(s, a[1]) ; barrier(1); }
    do { one = sum(s, *p); if (n) continue; barrier(1); } while (--n);
    if (l != 0) return;
    p[get_group_id(0)] = t[0];
}
