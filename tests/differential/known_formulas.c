#include "known_formulas.h"

#define GRID_STRIDE "for (; i < n; i += get_global_size(0)) "
#define EXCHANGE                                                                                             \
    "local float t[64]; int l = get_local_id(0); t[l] = x[i] * y[i]; barrier(CLK_LOCAL_MEM_FENCE); "

const struct known_formula known_formulas[] = {
    {"out[i] = a * x[i] + b * y[i];", "", false},
    {"float v = a * x[i]; out[i] = v + y[i];", "", false},
    {"out[i] = x[i] / (1 + exp(-x[i])) + b;", "", false},
    {"out[i] = sin(x[i]) + cos(y[i]);", "", false},
    {"int k = i / 2 + i / 3; out[i] = x[k] + y[i / 4 + i / 5];", "", false},
    {"float v = x[i]; if (v > 0) v *= a; else v += b; out[i] = v;", "", false},
    {"float v = x[i]; switch (i % 3) { case 0: v *= a; break; default: v += b; } out[i] = v;", "", false},
    {GRID_STRIDE "out[i] = (out[i] + b) * a;", "", false},
    {EXCHANGE "out[i] = t[l] + t[63 - l];", "", false},
    {"float u = 1 / (1 + exp(-x[i])), c = tanh(y[i]); out[i] = (1 - u) * c + u * out[i];", "", false},
    {EXCHANGE "float mean = t[0] / n; barrier(CLK_LOCAL_MEM_FENCE); out[i] = x[i] - mean;", "", false},
    {"float mean = x[i] / n; for (int k = 0; k < n % 9; k++) out[i] += (y[k] - mean) * a;", "", false},
    {"float v = 0.57f + i % 7; v *= v; out[i] = x[i] * (v + out[i]);", "", false},
    {"float s = 0; for (int k = 0; k < n % 9; k++) s += x[i + k] * y[k]; s *= a; out[i] = s + b;", "", true},
    {"out[i] = log1p((float)(i % 7)) / y[i] - x[i];", "", true},
    {"float v = pow(fabs(b), 0.81f) * p.b; out[i] += v;", "", true},

    {"out[i] = x[i] / a + y[i] / b;", "adds two products", false},
    {"float v = plus_0(y[i] * y[i / 2], 0.87f * x[i]); out[i] = v * v - v;", "adds two products", false},
    {"float v = i % 7 * x[i]; out[i] = v + native_log(fabs(x[i]) + 1);", "adds two products", false},
    {"out[i] = mix(x[i] * p.b, x[i] * x[i], y[i]) + b;", "adds two products", false},
    {"float v = b * x[i]; out[i] = v + log1p(fabs(out[i]));", "before a branch or a call", false},
    {"out[i] += a > 0 ? times_0(x[i], p.b) : y[i] * x[i];", "before a branch or a call", false},
    {"float v = b * a / b; for (int k = 0; k < 40; k++) v -= x[i]; out[i] = v;", "before a branch or a call",
     false},
    {"float v = x[i]; for (int k = 0; k < n % 5; k++) { v += y[i]; v *= b; } out[i] = v;",
     "before a branch or a call", false},
    {"float v; scale(&v, x[i], a); if (i % 3) out[i] = v + b;", "before a branch or a call", false},
    {"out[i] = y[i] * x[i]; " EXCHANGE "out[i] += t[63 - l];", "stores twice", false},
    {GRID_STRIDE "{ float w[2] = {x[i], a * b}; out[i] = w[0] + w[1]; }", "adds two products", false},
    {GRID_STRIDE "{ float v = a * b; out[i] = x[i] + v; }", "lifted out of the loop", false},
    {GRID_STRIDE "{ float v = fabs(b * b); out[i] = a - x[i] + v; }", "lifted out of the loop", false},
    {"out[i] = (x[i] - native_divide(a, y[i])) * sin(x[i]);", "before a branch or a call", false},
    {"out[i] = x[i] * (a + native_exp(0.54f));", "before a branch or a call", false},
    {"out[i] = y[i] + (float)((double)(x[i] * a) + y[i] * 0.91f);", "adds two products", false},
    {"float v = p.b * b, u = y[i] + (v - a); out[i] = u * (i < n / 2 ? x[i] : v);", "uses it again", false},
    {"float v = a * a; out[i] = v * v; out[i] = x[i] + b - v;", "stores twice", false},

    /* For Intel's CPU runtime. */
    {"float v = x[i]; for (int k = 0; k < i % 4; k++) v += v * v; out[i] = 1 / (fabs(v) + 1);", "", false},
    {"float v = x[i]; for (int k = 0; k < i % 4; k++) v = v * 0.5f + b; out[i] = exp(v);", "", false},
    {"float v = x[i]; for (int k = 0; k < n % 5 + 2; k++) v = sqrt(x[(i + k) % n] + 2); out[i] = v;", "",
     false},
    {"float v = b - i % 7; for (int k = 0; k < n / 50 % 9; k++) v -= v + out[i]; "
     "if (i % 3 == 0) v = i % 7 * y[i] * a; else v += v * (v + v); out[i] = v + log1p(fabs(y[i]));",
     "before a branch or a call", false},
    {"float v = 0; if (x[i] > 0) v = y[i / 2]; out[i] = exp(v);", "", false},
    {"out[i] = exp((float)(i > 0 && i % 7 > 2));", "", false},
    {"float d = dot(x[i], y[i]); if (i % 3) out[i] = mix(y[i], d, x[i]);", "before a branch or a call",
     false},
    {"if (i % 3) out[i] = distance(degrees(x[i]), y[i]);", "", true},
    {"if (i % 3) out[i] = mix(x[i], y[i], smoothstep(-1.0f, a, x[i]));", "", true},
    {"if (x[i] > 0) out[i] = mad(x[i], a, y[i]);", "", false},
    {"if (i * 2 < n) out[i] = mad(sin(x[i]), a, y[i]);", "", false},
    {"if (i > 0 && i < n - 9) { out[i] = mad(sin(x[i]), a, y[i]); }", "", false},
    {"if (i >= n - 9) return; out[i] = mad(sin(x[i]), a, y[i]);", "", false},
    {GRID_STRIDE "out[i] = mad(sin(x[i]), a, y[i]);", "", false},
};
const size_t known_formula_count = sizeof known_formulas / sizeof known_formulas[0];

void write_known_formula(FILE *to, const struct known_formula *formula, unsigned number) {
    fprintf(
        to,
        "#ifndef HAS_SCALE\n#define HAS_SCALE\n"
        "void scale(float *to, float u, float v) { *to = u * v; }\n#endif\n"
        "kernel void formula_%u(global float *restrict out, global const float *x, global const float *y, "
        "int n, float a, float b, pair_0 p) {\n    int i = get_global_id(0);\n    %s\n}\n",
        number, formula->body);
}
