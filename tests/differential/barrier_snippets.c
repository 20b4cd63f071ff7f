/* Kernels whose work-items cooperate. */
#include "snippets.h"

#define IDS "int i = get_global_id(0), l = get_local_id(0);\n"
#define INPUT "(i < n ? in[i] : 0.0f)"
#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE);\n"
#define TREE                                                                                                 \
    "cells[l] = " INPUT ";\n" BARRIER "for (int s = get_local_size(0) / 2; s > 0; s `/= 2~>>= 1`) {\n"       \
    "if (l < s) cells[l] = `cells[l] + cells[l + s]~fmax(cells[l], cells[l + s])`;\n" BARRIER "}\n"          \
    "if (l == 0) out[get_group_id(0)] = cells[0] / 8;\n"

/* Varying: a b j t q v walk. The same in a whole group: s u. Either, as the statements have it: m. */
#define STATE                                                                                                \
    "local float cells[$B], one;\nfloat a = " INPUT ", b = 0.5f, s = 0.25f, t[2] = {0.1f, 0.2f};\n"          \
    "int u = n % 5, m = 1, j = l;\npair q = {0.3f, 0.4f};\nfloat4 v = 0.6f;\nglobal const float *walk = "    \
    "in;\n"
#define RESULT                                                                                               \
    "out[i] = 0.25f * (a + b) + 0.125f * (s + t[0] + t[1] + q.first + v.x + v.w) + (u + m + j) % 7 / "       \
    "16.0f;\n"
#define COMPOSED                                                                                             \
    STATE "$S$S$S`~$S$S``if (i < n) ~if (i >= n) return;\n~if (x != 0) return;\nif (i < n) `" RESULT
#define FLAT_IDS "`int~const int~uint~size_t` x = get_local_id(0);\nconst int l = x, i = get_global_id(0);\n"

static const struct snippet cooperative[] = {
    INDEX(COOPERATIVE, 0, 1, FLAT_IDS COMPOSED),
    INDEX(COOPERATIVE, 0, 1, FLAT_IDS COMPOSED),
    INDEX(COOPERATIVE, 0, 1, FLAT_IDS COMPOSED),
    INDEX(DEVIOUS, 0, 1, FLAT_IDS COMPOSED),
    INDEX(DEVIOUS, 0, 1, FLAT_IDS COMPOSED),
    INDEX(DEVIOUS, 0, 1, FLAT_IDS COMPOSED),
    INDEX(DEVIOUS, 0, 1, FLAT_IDS COMPOSED),
    INDEX(DEVIOUS, NEEDS_EXACT_GRID, 2,
          "int x = get_local_id(0), l = get_local_id(1) * $X + x, i = get_global_id(1) * w + "
          "get_global_id(0);\n" COMPOSED),
    INDEX(COOPERATIVE, NEEDS_EXACT_GRID, 2,
          "int x = get_local_id(0), l = get_local_id(1) * $X + x, i = get_global_id(1) * w + "
          "get_global_id(0);\n" COMPOSED),
    INDEX(COOPERATIVE, 0, 1, "`local~__local` float cells[$B];\n" IDS TREE),
    INDEX(COOPERATIVE, NEEDS_SCRATCH, 1, IDS TREE),
    INDEX(COOPERATIVE, 0, 1,
          IDS "local float cells[$B];\nfloat mine = " INPUT
              ", mean = group_sum(cells, mine);\nif (i < n) out[i] = mine - mean;\n"),
    INDEX(COOPERATIVE, NEEDS_SCRATCH, 1,
          IDS "cells[l] = " INPUT ";\n" BARRIER "if (i >= n) return;\nout[i] = cells[$B - 1 - l] * 0.9f;\n"),
    INDEX(COOPERATIVE, 0, 1,
          "local float first, cells[$B + 1], last;\n" IDS
          "if (l == 0) first = in[0], last = in[n - 1], cells[$B] = 1;\n"
          "cells[l] = " INPUT ";\n" BARRIER
          "if (i < n) out[i] = cells[l + 1] * 0.5f + first * 0.25f - last * 0.125f;\n"),
    INDEX(COOPERATIVE, NEEDS_EXACT_GRID, 2,
          "local float tile[$Y][$X + 1];\nint x = get_local_id(0), y = get_local_id(1);\n"
          "int i = get_global_id(1) * w + get_global_id(0);\ntile[y][x] = in[i];\n" BARRIER
          "out[i] = tile[$Y - 1 - y][(x + 1) % $X] + 0.5f * tile[y][x];\n"),
    INDEX(COOPERATIVE, NEEDS_EXACT_GRID | NEEDS_SOUND_COMPILER, 1,
          IDS
          "out[i] = in[i] * 0.7f;\nbarrier(CLK_GLOBAL_MEM_FENCE);\nfloat other = out[i - l + ($B - 1 - l)];\n"
          "barrier(CLK_GLOBAL_MEM_FENCE);\nout[i] += other;\n"),
    INDEX(COOPERATIVE, 0, 1,
          "local int count;\n" IDS "if (l == 0) count = 0;\n" BARRIER "if (" INPUT
          " > 0) atomic_inc(&count);\n" BARRIER "if (i < n) out[i] = in[i] + count / 64.0f;\n"),
    INDEX(DEVIOUS, 0, 1, "local float cells[$B];\n" IDS "if (get_group_id(0) % 2 == `0~1`) return;\n" TREE),
    INDEX(DEVIOUS, 0, 1,
          "local float cells[$B];\n" IDS "float mine = " INPUT
          ";\nfor (int k = 0; k < get_group_id(0) % 3; k++) {\n"
          "cells[l] = mine;\nmeet();\nmine = 0.5f * (mine + cells[(l + 1) % $B]);\nmeet();\n}\nif (i < n) "
          "out[i] = mine;\n"),
    INDEX(DEVIOUS, NEEDS_EXACT_GRID, 1,
          "local float cells[$B];\n" IDS
          "event_t copied = async_work_group_copy(cells, in + (i - l), $B, 0);\n"
          "wait_group_events(1, &copied);\nout[i] = cells[$B - 1 - l];\n"),
    INDEX(DEVIOUS, NEEDS_SCRATCH, 1,
          "local uchar marks[$B + 1];\nlocal float4 wide[$B] __attribute__((aligned(32)));\n" IDS
          "local float *mine = cells + l;\n*mine = " INPUT ";\nmarks[l] = l;\nwide[l] = *mine;\n" BARRIER
          "if (i < n) out[i] = cells[marks[$B - 1 - l]] + wide[l / 2].w * sizeof marks / 128;\n"),
};

#define STATEMENT(temper, flags, text) INDEX(temper, flags, 0, text "\n")
#define LANES                                                                                                \
    "`x < u~x < u - 2~x < u - 2u~x < 2.5f~x < $X / 2~x < 1000~x == 0~x != 0~x > u~l == u~x < u && a > 0~x "  \
    "< m~x < j~(uchar)x < u~get_local_id(0) < u - 1`"
#define PASSES "`2~u % 3~1 + u % 2`"

/* Every work-item of a group reaches each of these, and `cells` and `one` are free before and after it. */
static const struct snippet statements[] = {
    STATEMENT(COOPERATIVE, 0,
              "`a = a * 0.7f + b * 0.3f~b = a * s~a = b + s~s = s * 0.5f + 0.3f~u = (u + 3) % 5~j = (j * 3 + "
              "m) % 17~m++`;"),
    STATEMENT(
        COOPERATIVE, 0,
        "`t[l & 1] = a~b = t[u & 1]~q.first = b~v.xw = (float2)(a, s)~v = v.wzyx~a = 0.5f * (a + q.first)`;"),
    STATEMENT(COOPERATIVE, 0, "if (" LANES ") `a = -a;~m += 2;~{ b = s; j++; }~a *= 0.9f; else b *= 0.8f;`"),
    STATEMENT(COOPERATIVE, 0,
              "cells[l] = a;\n" BARRIER "b = cells[`(l + 1) % $B~$B - 1 - l~u~j % $B~m % $B`];\n" BARRIER),
    STATEMENT(COOPERATIVE, 0,
              "if (l == `0~u`) one = a;\n" BARRIER "`s = 0.5f * one~b = one~u = one > 0 ? 1 : 4`;\n" BARRIER),
    STATEMENT(COOPERATIVE, 0,
              "`a = trade(cells, l, b, $B - 1 - l)~s = 0.5f * trade(cells, l, a, u)~b = 0.5f * (a + "
              "trade(cells, l, a, l / 2))`;"),
    STATEMENT(COOPERATIVE, NESTS, "for (int k = 0; k < `2~3`; k++) {\n$S$S}"),
    STATEMENT(COOPERATIVE, NESTS,
              "{\n`const ~`float before = `a~a * b~s`;\n`const ~`int place = `j~l + u~m~u`;\n$S$Sa = 0.5f * "
              "(a + clamp(before, -1.0f, 1.0f)) + place % 3 / 8.0f;\n}"),
    STATEMENT(DEVIOUS, NESTS | NEEDS_SOUND_COMPILER,
              "if (`u & 1~get_group_id(0) & 1~s > 0.3f~i / $B % 2 < 5`) {\n$S$S}`~ else {\n$S}`"),
    STATEMENT(DEVIOUS, NESTS | NEEDS_SOUND_COMPILER,
              "for (int k = 0, last = " PASSES
              "; k < last; k++) {\n$S`if (u == 2) break;~if (u & 1) continue;~`\n$S}"),
    STATEMENT(DEVIOUS, NESTS | NEEDS_SOUND_COMPILER,
              "{\nint k = " PASSES
              ";\n`while (k--) {\n$Sif (u == 3) continue;\n$S}~do {\n$Sif (u == 3) continue;\n$S} while (--k "
              "> 0);~for (;;) {\n$Sif (k-- == 0) break;\n$S}`\n}"),
    STATEMENT(DEVIOUS, NESTS | NEEDS_SOUND_COMPILER,
              "for (int k = l`~, other = j`; k < 2 * $B; k += $B`~, m++`) {\n$Sj += k % 3;\n}"),
    STATEMENT(DEVIOUS, NESTS | NEEDS_SOUND_COMPILER,
              "switch (u) {\ncase 1: {\n$S} `break;~`\ndefault: {\n$S}\n}"),
    STATEMENT(DEVIOUS, NEEDS_SOUND_COMPILER,
              "if (u == 4 && get_group_id(0) % 2) `return;~{ if (i < n) out[i] = a; return; }`"),
    STATEMENT(DEVIOUS, NEEDS_SOUND_COMPILER,
              "`blend(cells, l, &a, u % 3)~blend(cells, l, t + 1, 1)~b = u > 2 ? trade(cells, l, a, 0) : b~"
              "u > 1 && (a = trade(cells, l, b, 1))`;"),
    STATEMENT(DEVIOUS, NESTS, "{\nfloat outer = a;\n{\nfloat a = -outer, s = 0.75f;\n$Sb = a * s;\n}\n}"),
    STATEMENT(DEVIOUS, NESTS,
              "{\n`float *to = &a~float *to = l & 1 ? &a : &b~float *to = t~float *to = &q.first`;\n$S*to *= "
              "-0.9f;\n}"),
    STATEMENT(DEVIOUS, NESTS, "{\nint was = j++, now = j, same = m;\n$Sj = (was + 2 * now + same) % 19;\n}"),
    STATEMENT(DEVIOUS, 0,
              "`a = trade(cells, l, trade(cells, l, a, l / 2), $B - 1 - l)~a = trade(cells, l, b, j++ % "
              "$B)~t[m++ & 1] = trade(cells, l, a, 1)~"
              "a += 0.1f * trade(cells, l, b, 2)~b = trade(cells, l, a, m = (m + 1) % 4)~a = (b *= 0.9f, "
              "trade(cells, l, b, 3))`;"),
    STATEMENT(DEVIOUS, 0, "walk = in + `u % n~j % n~(walk - in + 1) % n`;\nb = *walk;"),
    STATEMENT(DEVIOUS, 0,
              "`j = m++ + l~j += u = (u + 1) % 5~l & 1 && m++~m = l & 1 ? m : u~mirror(&m, 40), m = abs(m)~a "
              "= (s *= 0.9f) + b * 0.5f~"
              "q = (pair){a, s}~v = (float4)(s)~v.x = l & 1 ? s : v.w~t[0] = s~modf(a, &t[1])`;"),
    STATEMENT(DEVIOUS, 0, "for (int k = 0; k < l % 3; k++) { m++; if (a > 0) `break~continue`; b *= 0.9f; }"),
    STATEMENT(DEVIOUS, 0,
              "cells[l] = b;\nb = 0.9f * cells[l];\nif (l == 0) one = s;\nif (l == 0) a = one;\n" BARRIER),
};

const struct snippets cooperative_snippets = {cooperative, LENGTH(cooperative)};
const struct snippets statement_snippets = {statements, LENGTH(statements)};
