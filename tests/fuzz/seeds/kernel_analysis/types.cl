typedef struct t { float4 a[2]; union { int i; char c; } u; } t;
enum { A = 2 };
constant int table[] = {1, A};
global t *pick(global t *p, int i) { return i & 1 ? p + i : &p[0]; }
kernel void k(global t *p, constant int *c, t value, volatile global int *n) {
    constant float own[1] = {1};
    global t *q = pick(p, table[*c]);
    switch (sizeof(t)) { case A: q->u.i = (int)own[0]; break; default: goto end; }
    *q++ = (t){.u.i = atomic_inc(n)};
end:;
}
