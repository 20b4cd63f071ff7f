#include "snippets.h"

const char module_preamble[] =
    "`~~~#pragma OPENCL FP_CONTRACT OFF\n~#pragma OPENCL FP_CONTRACT ON\n`"
    "#ifndef SCALE\n#define SCALE `0.875f~(-1.0625f)`\n#endif\n"
    "#define AT(array, index) (array)[index]\n"
    "#define GLOBAL_ID get_global_id(0)\n"
    "#define MIRROR(index) index = n - 1 - index\n"
    "`typedef float real;~#if defined(cl_khr_fp64) && __OPENCL_VERSION__ >= 120\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double real;\n#else\ntypedef float "
    "real;\n#endif`\n"
    "typedef global float *floats;\n"
    "typedef struct { `float first, second;~float second, first;` } pair;\n"
    "struct settings { `char tag; float gain; ulong wide; short bias;~ulong wide; short bias; char tag; "
    "float gain, spare[2];` };\n"
    "struct reference { global float *to; };\n"
    "enum { `STEP = 1, LEAP~LEAP = 3, STEP` };\n"
    "constant float weights[4] = {`0.25f~-0.3f`, 0.7f, `-0.9f~1.1f`, 0.6f};\n"
    "`~static ~static inline `float shape(float x) { return `x * 0.7f~x + 0.3f~x * -0.9f + 0.1f`; }\n"
    "int item_id(void) { return get_global_id(0); }\n"
    "int item_id_twice_removed(void) { return item_id(); }\n"
    "uint place(void) { return get_local_id(0) + `3~5` * get_group_id(0) + 7 * get_num_groups(0); }\n"
    "float load_at(global const float *from, int i) { return from[i]; }\n"
    "float load_next(global const float *from, int exists) { return exists ? from[1] : 0.5f; }\n"
    "void store_at(global float *to, int i, float value) { to[i] = value; }\n"
    "void mirror(int *index, int n) { *index = n - 1 - *index; }\n"
    "void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }\n"
    "float group_sum(local float *cells, float value) {\n"
    "    int l = get_local_id(0);\n    cells[l] = value;\n    meet();\n"
    "    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {\n"
    "        if (l < s) cells[l] += cells[l + s];\n        meet();\n    }\n"
    "    return cells[0] / get_local_size(0);\n}\n"
    "float trade(local float *cells, int l, float value, int from) {\n"
    "    cells[l] = value;\n    meet();\n    `value = cells[from];~const float got = cells[from]; value = "
    "got;`\n"
    "    meet();\n    return value;\n}\n"
    "void blend(local float *cells, int l, float *value, int times) {\n"
    "    while (times-- > 0) *value = 0.5f * (*value + trade(cells, l, *value, l / 2));\n}\n";

#define GUARD "\n`if (i >= n) return;\n@~if (i < n) {\n@}\n~if (!(i < n)) { return; }\n@`"
#define XY "$t x = get_global_id(0), y = get_global_id(1);\n"

static const struct snippet indices[] = {
    INDEX(ELEMENTWISE, 0, 1, "$t i = `get_global_id(0)~GLOBAL_ID`;" GUARD),
    INDEX(ELEMENTWISE, 0, 1, "$t i = get_global_id(0);" GUARD),
    INDEX(ELEMENTWISE, 0, 1, "$t i = get_group_id(0) * get_local_size(0) + get_local_id(0);" GUARD),
    INDEX(ELEMENTWISE, NEEDS_EXACT_GRID, 1, "$t i = get_global_id(0);\n@"),
    INDEX(ORDINARY, 0, 1, "$t i = `item_id~item_id_twice_removed`();" GUARD),
    INDEX(ORDINARY, 0, 1, "$t i = get_global_size(0) - 1 - get_global_id(0);" GUARD),
    INDEX(ORDINARY, 0, 1, "$t i = get_local_id(0) * get_num_groups(0) + get_group_id(0);" GUARD),
    INDEX(ORDINARY, ALLOWS_ANY_GRID, 1,
          "for (int i = get_global_id(0); i < n; i += get_global_size(0)) {\n@}\n"),
    INDEX(ORDINARY, ALLOWS_SPARE_ROWS, 1,
          "if (get_global_id(1) > 0) return;\n$t i = get_global_id(0);" GUARD),
    INDEX(ORDINARY, NEEDS_FEW_ITEMS | ALLOWS_ANY_GRID, 1,
          "if (get_global_id(0) == 0) for (int i = 0; i < n; i++) {\n@}\n"),
    INDEX(ORDINARY, 0, 2, XY "if (x >= w || y >= h) return;\n$t i = `y * w + x~x + w * y~x * h + y`;\n@"),
    INDEX(ORDINARY, 0, 2, XY "if (x < w && y < h) {\n$t i = y * w + x;\n@}\n"),
    INDEX(ORDINARY, NEEDS_EXACT_GRID, 2,
          "$t i = get_global_id(1) * get_global_size(0) + get_global_id(0);\n@"),
    INDEX(ORDINARY, 0, 3,
          XY "$t z = get_global_id(2);\nif (x >= w || y >= h || z >= d) return;\n"
             "$t i = `(z * h + y) * w + x~(x * h + y) * d + z`;\n@"),
    INDEX(DEVIOUS, 0, 1, "int i = get_global_id(0);\nif (i >= n) goto done;\n{\n@}\ndone:;\n"),
    INDEX(DEVIOUS, NEEDS_SOUND_COMPILER, 1, "int i = get_global_id(n < 0) - get_global_offset(0);" GUARD),
    INDEX(DEVIOUS, 0, 1,
          "int i = get_global_id(0);\nif (i >= n) return;\n`MIRROR(i)~mirror(&i, n)~i = (i + 1) % n`;\n@"),
    INDEX(DEVIOUS, 0, 1,
          "int i = get_global_id(0);\n`i++~++i~i += 1~(i)++~(i) -= -1`;\nif (i == n) i = 0;\nif "
          "(get_global_id(0) >= n) return;\n@"),
    INDEX(DEVIOUS, 0, 1,
          "int j = get_global_id(0), i = j;\nif (i < n) {\nint `~k = 0, `i = n - 1 - j;\n@}\n"),
    INDEX(DEVIOUS, 0, 1,
          "int i = get_global_id(0), j = i;\nif (i < n) for (int i = n - 1 - j, once = 1; once; once = 0) "
          "{\n@}\n"),
    INDEX(DEVIOUS, 0, 1, "int i = get_global_id(0) ^ (get_local_size(0) % 2 == 0);" GUARD),
    INDEX(DEVIOUS, 0, 1,
          "`uchar~ushort~short` i = get_global_id(0);\nif (get_global_id(0) >= min(n, 200)) return;\n@"),
    INDEX(DEVIOUS, 0, 1,
          "`uchar i = get_global_id(0)~int i = (uchar)get_global_id(0)`;\n"
          "if (get_global_id(0) / 256 != (n - 1) / 512 || i >= n) return;\n@"),
    INDEX(DEVIOUS, 0, 1,
          "$t i = get_global_id(0);\n`if (i >= n || $C) return;\n@~if ($C && i < n) {\n@}\n~if ($C) {} else "
          "if (n > i) {\n@}\n`"),
    INDEX(DEVIOUS, 0, 1, "$t i = get_global_id(0) - `1~3`;\nif ((uint)i >= n) return;\n@"),
    INDEX(DEVIOUS, 0, 1, "int i = get_global_id(0);\nswitch (i < n) {\ncase 0: return;\ndefault: {\n@}\n}\n"),
    INDEX(DEVIOUS, 0, 1,
          "int i = get_global_id(0);\ndo {\nif (i >= n) `break~continue~return`;\n@} while (0);\n"),
    INDEX(DEVIOUS, 0, 2, XY "if (x >= w || y != h - 1) return;\nint i = x;\n@"),
    INDEX(DEVIOUS, 0, 2, XY "if (x != w / 2 || y >= h) return;\nint i = y;\n@"),
    /* The rows overlap, but only the guard says which work-item owns an element. */
    INDEX(DEVIOUS, 0, 2,
          XY "int pitch = (w + 1) / 2;\nif (x < w - pitch || x >= w || y >= h) return;\n"
             "int i = y * pitch + x;\nif (i >= n) return;\n@"),
};

#define FLOAT "float", 4, 4, 0
#define UINT "uint", 4, 4, 0

static const struct snippet reads[] = {
    {ELEMENTWISE, OWN | ALLOWS_CONSTANT, "$v = $p[i];", FLOAT},
    {ELEMENTWISE, OWN, "$v = $p[i];", FLOAT},
    {ELEMENTWISE, OWN, "$v = `$p[i]~AT($p, i)`;", FLOAT},
    {ORDINARY, OWN, "$v = `*($p + i)~load_at($p, i)`;", FLOAT},
    {ORDINARY, ALLOWS_CONSTANT, "$v = $p[`(i + 1) % n~n - 1 - i~0~i / 2~n - 1~(i * 7u) % n`];", FLOAT},
    {ORDINARY, 0, "$v = 0.5f * ((i > 0 ? $p[i - 1] : 0.0f) + (i + 1 < n ? $p[i + 1] : $p[i]));", FLOAT},
    {ORDINARY, 0, "$v = `*$p~load_at($p, n - 1 - i)`;", FLOAT},
    {ORDINARY, NEEDS_FEW_ITEMS, "$v = 0; for (int k = 0; k < n; k += 1 + n / 8) $v += $p[k] * 0.125f;",
     FLOAT},
    {ORDINARY, OWN, "$v = $p[2 * i] - 0.5f * $p[2 * i + 1];", "float", 8, 4, 0},
    {ORDINARY, OWN, "$v = `$p[i].y~dot($p[i], (float4)(0.3f))~$p[i].hi.x`;", "float4", 16, 16, 0},
    {ORDINARY, OWN, "$v = $p[i].`first~second`;", "pair", 8, 4, 0},
    {ORDINARY, OWN, "$v = vload4(i, $p).`x~w`;", "float", 16, 4, 0},
    {ORDINARY, OWN | ALLOWS_CONSTANT, "$v = ($p[i] % 1021) / 1000.0f;", UINT},
    {ORDINARY, OWN, "$v = $p[i] / 200.0f;", "uchar", 1, 1, 0},
    {ORDINARY, OWN, "$v = $p[i] / 30000.0f;", "short", 2, 2, 0},
    {ORDINARY, 0, "{ `int~uint~long~size_t` k = $E; $v = k >= 0 && k < n ? $p[k] : 0.5f; }", FLOAT},
    {ORDINARY, 0, "$v = $p[`clamp((int)$E, 0, n - 1)~(uint)$E % n~min((uint)$E, n - 1u)`];", FLOAT},
    {ORDINARY, 0,
     "$v = 0.5f; for (`int~uint` k = `i~0~i / 2~n / 2`; k `<~<=` clamp((int)$E, 0, n - 1); k += `1~3~n`) { "
     "$v = "
     "$p[k]; if (k > i) break; }",
     FLOAT},
    {ORDINARY, OWN, "$v = $C ? $p[i] : 0.5f;", FLOAT},
    {DEVIOUS, OWN, "$v = `i[$p]~(&$p[i])[0]~($p)[(i)]~*&$p[i]`;", FLOAT},
    {DEVIOUS, 0,
     "$v = i + 1 < n ? `(&$p[i])[1]~($p + 1)[i]~*(&$p[i] + 1)~(&($p[i]))[1]~(1 + &$p[i])[0]` : 0.5f;", FLOAT},
    {DEVIOUS, 0, "$v = load_next(`&$p[i]~$p + i~&($p)[i]`, i + 1 < n);", FLOAT},
    {DEVIOUS, 0, "{ int j = i; { int i = (j + 1) % n; $v = $p[i]; } }", FLOAT},
    {DEVIOUS, 0, "{ int j = i; { enum { i = 0 }; $v = $p[i] + 0 * j; } }", FLOAT},
    {DEVIOUS, 0, "{ global const float *q = $p + (i + 1 < n); { global const float *$p = q; $v = $p[i]; } }",
     FLOAT},
    {DEVIOUS, 0, "{ int s = i + 1 < n; $p += s; $v = $p[i]; $p -= s; }", FLOAT},
    {DEVIOUS, 0, "{ global const float *both[2] = {$p, $p + n - 1}; $v = *both[i & 1]; }", FLOAT},
    {DEVIOUS, 0, "$v = *(global const float *)((`ulong~size_t`)$p + 4 * (n - 1 - i));", FLOAT},
    {DEVIOUS, 0,
     "`$v = $p[i + 1 < n ? (i, i + 1) : i];~"
     /* Long sums, which a compiler may be tempted to reorder: the same for all items, their own, and ragged.
      */
     "$v = 0; for (int k = 0; k < min(n, 70); k++) $v += $p[k]; $v /= 64;~"
     "$v = 0; for (int k = 0; k < 70; k++) $v += $p[(i + k) % n] * 0.3f; $v /= 16;~"
     "$v = 0; for (int k = i; k < n && k < i + 40 + i % 29; k++) $v += $p[k]; $v /= 64;`",
     FLOAT},
    {DEVIOUS, OWN, "$v = ((global const float2 *)$p)[i].y;", "float", 8, 8, 0},
    {DEVIOUS, OWN, "$v = ((global const uchar *)$p)[i] / 200.0f;", "uint", 1, 4, 0},
    {DEVIOUS, 0, "$v = i + 1 < n ? (&$p[i].first)[2] : 0.5f;", "pair", 8, 4, 0},
    {DEVIOUS, 0, "$v = i + 1 < n ? vload2(0, &$p[i]).y : 0.5f;", FLOAT},
    {DEVIOUS, NEEDS_STORED_POINTERS, "$v = ((global float *)$p)[`i~n - 1 - i`];", "ulong", 4, 4, 0},
    {DEVIOUS, NEEDS_STORED_POINTERS, "$v = ((`global float *~floats`)$p[0])[`i~n - 1 - i`];",
     "global const ulong *", 4, 4, 0},
    {DEVIOUS, NEEDS_STORED_POINTERS, "$v = `$p->to[i]~load_at($p[0].to, n - 1 - i)`;",
     "global struct reference *", 4, 4, 0},
    {DEVIOUS, NEEDS_STORED_POINTERS, "{ union { ulong u; floats f; } c = {$p}; $v = c.f[n - 1 - i]; }",
     "ulong", 4, 4, 0},
};

#define FORMULA(temper, text)                                                                                \
    { temper, 0, text, NULL, 0, 0, 0 }
#define WITH_VALUE(temper, text, type, bytes)                                                                \
    { temper, 0, text, type, bytes, 0, 0 }

/* None more than triples its inputs. Many begin with a sum or end with a product, which a compiler would
 * contract with a neighbouring node's. */
static const struct snippet formulas[] = {
    WITH_VALUE(ELEMENTWISE, "r = $a * $p;", "float", 4),
    WITH_VALUE(ELEMENTWISE, "r = $a `+~-` $p;", "const float", 4),
    WITH_VALUE(ELEMENTWISE, "r = `$p * $a + $b~$b - $a * $p~fma($a, $p, $b)~$a / $p`;", "float", 4),
    WITH_VALUE(ELEMENTWISE, "r = $a * $p; r += $b;", "float", 4),
    WITH_VALUE(ELEMENTWISE,
               "`r = $p.first * $p.second; r += $a~r = $p.first * $p.second + $a~r = $a * $p.first + $b * "
               "$p.second`;",
               "pair", 8),
    FORMULA(ELEMENTWISE, "r = `cos($a)~log(1.0f + fabs($a))~pow(fabs($a), 0.7f)~erf($a)~atan2($a, "
                         "$b)~hypot($a, $b)~fmod($a, 0.7f)~"
                         "mix($a, $b, 0.3f)~smoothstep(-1.0f, 1.5f, $a)~cbrt($a)~exp2(-fabs($a))`;"),
    FORMULA(DEVIOUS, "r = `native_sin($a)~native_divide($a, 1.1f)~native_rsqrt(1.0f + "
                     "fabs($a))~native_exp(-fabs($a))~half_sqrt(fabs($a))~"
                     "native_recip(1.0f + fabs($a))~length((float2)($a, $b))~normalize((float3)($a, $b, "
                     "1)).x~fast_length((float2)($a, $b))~"
                     "cross((float3)($a, 0.5f, $b), (float3)(0.3f, 0.7f, 0.9f)).y`;"),
    FORMULA(ELEMENTWISE, "r = `$a + $b~$a - 0.5f * $b~$a * SCALE~-$a~$a * M_PI_4_F~$a + 0.1f~$a * 0.3f`;"),
    FORMULA(ELEMENTWISE,
            "r = `shape($a)~$a * weights[i & 3]~$a * clamp($b, -1.1f, 1.1f)~$a > $b ? $a : $b * 0.9f`;"),
    FORMULA(ELEMENTWISE,
            "r = `sqrt(fabs($a))~$a / (1.0f + exp(-fabs($b)))~tanh($a)~sin($a)~rsqrt(1.0f + fabs($a))`;"),
    FORMULA(ELEMENTWISE, "r = (real)$a * (real)0.7f + (real)$b / 3;"),
    WITH_VALUE(ELEMENTWISE, "r = $a * $p.gain + ($p.tag + $p.bias % 7 + (int)($p.wide % 5)) / 256.0f;",
               "struct settings", 24),
    WITH_VALUE(ELEMENTWISE, "r = $a * $p.x + $p.`y~z`;", "float4", 16),
    WITH_VALUE(ELEMENTWISE, "r = $a * $p.x + $p.z;", "float3", 16),
    WITH_VALUE(ELEMENTWISE, "r = $a + $p / 256.0f;", "char", 1),
    WITH_VALUE(ELEMENTWISE, "r = $a + ($p % 100) / 128.0f;", "ushort", 2),
    WITH_VALUE(ELEMENTWISE, "r = $a + ($p % 100) / 128.0f;", "long", 8),
    WITH_VALUE(ORDINARY, "$p *= -0.9f; r = $a * $p;", "float", 4),
    {ORDINARY, NEEDS_SOUND_COMPILER, "$p.first = -$p.first; r = $a * $p.first + $p.second;", "pair", 8, 0, 0},
    FORMULA(ORDINARY, "r = $a;\n`~#pragma unroll\n`for (int k = 0; k < LEAP; k++) r = r * 0.6f + $b * 0.3f;"),
    FORMULA(ORDINARY, "{ float t[3] = {$a, $b, 0.5f}; r = t[i % 3] - t[(i + STEP) % 3] * 0.5f; }"),
    FORMULA(ORDINARY, "switch (i % 3) { case 0: r = $a; break; case 1: $a = -$a; default: r = $a * 0.8f; }"),
    FORMULA(ORDINARY, "if ($C) r = $a * 0.7f; else r = $b + 0.2f;"),
    FORMULA(ORDINARY, "{ `bool~int` edge = $C; if (`edge~!edge`) return; r = $C ? $a : -$b; }"),
    FORMULA(ORDINARY, "r = $a + (uint)$E % 11 / 16.0f;"),
    FORMULA(ORDINARY, "r = $a + place() % 13 / 16.0f;"),
    FORMULA(ORDINARY, "r = $a + (get_global_size(0) + 3 * get_local_size(1) + 5 * get_num_groups(1) + 7 * "
                      "get_group_id(2) + "
                      "11 * get_local_id(1) + get_global_size(2) + get_local_size(0)) % 17 / 16.0f;"),
    {DEVIOUS, NEEDS_SOUND_COMPILER,
     "r = $a; for (uint k = 0; k < 3; k++) r += (get_local_id(k) + get_num_groups(k) + "
     "get_global_id(k)) % 5 / 16.0f;",
     NULL, 0, 0, 0},
    FORMULA(DEVIOUS, "r = $a + (__LINE__ % 7 + sizeof(real) + sizeof(struct settings) + "
                     "sizeof(get_global_id(0))) / 64.0f;"),
    FORMULA(DEVIOUS, "{\n#pragma OPENCL FP_CONTRACT `ON~OFF`\nr = $a * 0.7f + $b; }"),
    FORMULA(DEVIOUS, "{ float shape = $a, weights = 0.9f, node = $b, table = 0.1f, args = 0.2f; r = shape * "
                     "weights + node * table + args; }"),
    FORMULA(DEVIOUS, "{ struct { float shape, i, n, STEP; } s = {.shape = $a, .i = $b, .STEP = 0.5f}; r = "
                     "s.shape * s.STEP + s.i; }"),
    FORMULA(DEVIOUS, "{ float whole; r = modf($a, &whole); r += 0.5f * whole; }"),
    FORMULA(DEVIOUS, "r = $a; if (r < -1e30f) printf(\"%d \\\"never\\\"\\n\", n);"),
    FORMULA(DEVIOUS, "r = $a * 1e-38f; r *= 0.25f; r = r * 1e38f + $b;"),
    FORMULA(DEVIOUS, "if ($a > 0.9f) return; r = $b * 0.9f;"),
    {DEVIOUS, NEEDS_PROGRAM_VARIABLES,
     "r = $a; if (i == 0) { r += carried; carried = clamp($b, -1.0f, 1.0f); }", NULL, 0, 0, 0},
};

static const struct snippet writes[] = {
    {ELEMENTWISE, OWN, "$p[i] = r;", FLOAT},
    {ELEMENTWISE, OWN, "`$p[i]~AT($p, i)` = r;", FLOAT},
    {ELEMENTWISE, OWN, "$p[i] `+= r~-= r~*= clamp(r, -1.1f, 1.1f)~= $p[i] * 0.5f + r`;", FLOAT},
    {ELEMENTWISE, OWN,
     "`if (r > 0) $p[i] = r;~if (i % 3) $p[i] = r; else $p[i] *= 0.7f;~$p[i] = r; $p[i] *= 0.9f;`", FLOAT},
    {ORDINARY, OWN, "`*($p + i) = r~store_at($p, i, r)`;", FLOAT},
    {ORDINARY, 0, "$p[`n - 1 - i~(i + 3) % n`] = r;", FLOAT},
    {ORDINARY, 0, "if (i == `0~n - 1`) `$p[0]~*$p` = r;", FLOAT},
    {ORDINARY, OWN, "if ($C) $p[i] = r;", FLOAT},
    {ORDINARY, 0,
     "{ `int~uint` k = `i + 2~i - 1~i - n / 2~2 * i~n / 2 - i~i + n / 2`; if (k >= 0 && k < n`~ && $C`) "
     "$p[k] = r; }",
     FLOAT},
    {ORDINARY, OWN, "$p[2 * i] = r; $p[2 * i + 1] = -r;", "float", 8, 4, 0},
    {ORDINARY, OWN, "`$p[i] = (float4)(r, -r, 0.5f * r, 1)~$p[i].z = r~$p[i].xw += r`;", "float4", 16, 16, 0},
    {ORDINARY, OWN, "`$p[i].first = r~$p[i] = (pair){r, -r}`;", "pair", 8, 4, 0},
    {ORDINARY, OWN, "vstore4((float4)(r, 0.3f, -r, 0.7f), i, $p);", "float", 16, 4, 0},
    {ORDINARY, OWN, "$p[i] `=~^=~+=` as_uint(r);", UINT},
    {ORDINARY, OWN, "$p[i] = as_uint(r);", "uchar", 1, 1, 0},
    {ORDINARY, OWN, "$p[i] += as_uint(r);", "ushort", 2, 2, 0},
    {ORDINARY, 0, "`atomic_add~atomic_xor~atomic_max`(`$p~&$p[i % min(n, 5)]~$p + i / 2`, as_uint(r));",
     UINT},
    {DEVIOUS, OWN,
     "`$p[i]++~--$p[i]~($p[i]) = r~i[$p] = r~(i & 1 ? $p : $p + 0)[i] = r~r > 0 && ($p[i] = r)`;", FLOAT},
    {DEVIOUS, OWN, "`fract~modf`(r, `&$p[i]~$p + i`);", FLOAT},
    {DEVIOUS, OWN, "{ floats q = $p; q += i; *q = r; }", FLOAT},
    {DEVIOUS, OWN, "for (int k = 0; k < i % 3; k++) $p[i] += 0.5f * r;", FLOAT},
    {DEVIOUS, OWN, "atomic_inc(&$p[i]); $p[i] ^= as_uint(r);", UINT},
    {DEVIOUS, 0, "if (i + 1 < n) `(&$p[i])[1]~($p + 1)[i]~*(&$p[i] + 1)` = r;", FLOAT},
    {DEVIOUS, 0, "{ int j = i; { int i = n - 1 - j; $p[i] = r; } }", FLOAT},
    {DEVIOUS, OWN, "((global uchar *)$p)[i] = as_uint(r);", "uint", 1, 4, 0},
    {DEVIOUS, OWN, "((global float *)$p)[i] = r;", "const float", 4, 4, 0},
    {DEVIOUS, OWN, "vstore_half(clamp(r, -9.0f, 9.0f), i, (global half *)$p);", "ushort", 2, 2, 0},
    {DEVIOUS, NEEDS_STORED_POINTERS, "((global float *)$p)[`i~n - 1 - i`] = r;", "ulong", 4, 4, 0},
    {DEVIOUS, NEEDS_STORED_POINTERS, "`$p->to[i] = r~store_at($p->to, n - 1 - i, r)`;",
     "global const struct reference *", 4, 4, 0},
};

const struct snippets index_snippets = {indices, LENGTH(indices)};
const struct snippets read_snippets = {reads, LENGTH(reads)};
const struct snippets formula_snippets = {formulas, LENGTH(formulas)};
const struct snippets write_snippets = {writes, LENGTH(writes)};
