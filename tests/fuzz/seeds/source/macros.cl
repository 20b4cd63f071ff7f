-DN=4 -D"F(x)=x + 1" -DT="unsigned int" -UN -I include -cl-mad-enable
#define JOIN(a, b) a##b
#define WIDE(a, b) JOIN(a, b)
#define SAY(format, ...) printf(#format, ##__VA_ARGS__)
#if defined(cl_khr_fp64) && (N << 2) / 3 >= 0x5u ? 1 : -~0
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif !__has_builtin(x)
#error none
#else
#line 7
#endif
kernel void k(global WIDE(float, 4) *a, T n) { /* a comment */
    _Pragma("unroll 2") for (int i = 0; i < F(n); i++) SAY(%d "\n", a<:i:>.x + \
        __LINE__, 'a'); // another
}
