#include "formula.h"

static const struct {
    const char *name, *scalar, *suffix, *lane;
} types[ELEMENT_COUNT] = {
    {"float", "float", "f", ""}, {"float4", "float", "f", ".y"}, {"double", "double", "", ""}};

struct writer {
    struct random *random;
    FILE *to;
    enum element element;
    unsigned variables; /* in scope: v0 and up */
    unsigned loops;     /* around this place: their counters are k0 and up */
    bool has_index;     /* i is in scope, and within bounds */
    bool stays_home;    /* it reads no other work-item's element */
    bool has_array;     /* w, of two elements */
    bool has_barrier;
    bool has_doubles;
};

/* In a form, E is an expression, C a condition, V a variable, L a literal, T the type and N its number. */
static const char *const uniform_leaves[] = {"a", "b", "a", "b", "p.a", "p.b", "L", "L"};
static const char *const own_leaves[] = {"x[i]", "x[i]", "x[i]", "y[i]", "y[i]", "out[i]", "(T)(i % 7)"};
static const char *const array_leaves[] = {"w[0]", "w[1]"};
static const char *const far_leaves[] = {"y[3]", "x[n - 1 - i]", "y[i / 2]"};
static const char *const plain_forms[] = {"E * E",   "E * E",   "E * E",  "E * E",
                                          "(E + E)", "(E + E)", "(E - E)"};
static const char *const rare_forms[] = {"(-(E))",
                                         "E / L",
                                         "E / 4",
                                         "2 * E",
                                         "E / (fabs(E) + 1)",
                                         "E / (T)(b)",
                                         "(E / (T)(a) + E / (T)(b))",
                                         "1 / (fabs(E) + 1)",
                                         "(C ? E : E)",
                                         "(C ? E : E)",
                                         "times_N(E, E)",
                                         "plus_N(E, E)",
                                         "blend_N(E, E)",
                                         "leaky_N(E)",
                                         "fma(E, E, E)",
                                         "mad(E, E, E)",
                                         "fmax(E, E)",
                                         "fabs(E)",
                                         "sqrt(fabs(E))",
                                         "exp(-fabs(E))"};
static const char *const library_forms[] = {"mix(E, E, E)",
                                            "tanh(E)",
                                            "log(fabs(E) + 1)",
                                            "log1p(fabs(E))",
                                            "exp(clamp(E, (T)(-2), (T)(2)))",
                                            "exp2(fmin(E, (T)(2)))",
                                            "(T)dot(E, E)",
                                            "(T)distance(E, E)",
                                            "(T)length(E)",
                                            "normalize(E)",
                                            "sin(E)",
                                            "cos(E)",
                                            "atan(E)",
                                            "erf(E)",
                                            "hypot(E, E)",
                                            "fdim(E, E)",
                                            "smoothstep((T)(-1), (T)(2), E)",
                                            "radians(E)",
                                            "rsqrt(fabs(E) + 1)",
                                            "pow(fabs(E), (T)(2))",
                                            "pow(fabs(E), (T)(L))",
                                            "floor(E)",
                                            "copysign(E, E)",
                                            "round(E)"};
static const char *const float_forms[] = {"(T)(E * 0.77 + E)", "native_log(fabs(E) + 1)",
                                          "native_exp(-fabs(E))", "native_divide(E, fabs(E) + 1)",
                                          "(T)((double)(E) + E)"};
static const char *const vector_forms[] = {"(E).yxwz", "(T)((E).xy, (E).zw)", "cross(E, E)",
                                           "(T)((E).x + (E).y)"};
static const char *const conditions[] = {"i % 3 == 0", "i < n / 2", "n > 8", "a > 0", "b > 0"};
static const char *const assignments[] = {"V = E;", "V += E;", "V += E;", "V -= E;", "V *= E;"};

static void write_form(struct writer *writer, const char *form, unsigned depth);

static void write_leaf(struct writer *writer) {
    struct random *random = writer->random;
    if (writer->variables && random_chance(random, 50)) {
        write_form(writer,
                   writer->has_array && random_chance(random, 40) ? RANDOM_ITEM(random, array_leaves) : "V",
                   0);
    } else if (!writer->has_index || random_chance(random, 45)) {
        bool widens = writer->element == ELEMENT_FLOAT4;
        write_form(writer, widens ? "(T)(" : "", 0);
        write_form(writer, RANDOM_ITEM(random, uniform_leaves), 0);
        fputs(widens ? ")" : "", writer->to);
    } else if (writer->stays_home || random_chance(random, 70)) {
        write_form(writer, RANDOM_ITEM(random, own_leaves), 0);
    } else if (writer->loops) {
        fprintf(writer->to, "x[(i + k%u) %% n]", writer->loops - 1);
    } else {
        fputs(RANDOM_ITEM(random, far_leaves), writer->to);
    }
}

static const char *choose_form(const struct writer *writer) {
    struct random *random = writer->random;
    unsigned roll = random_below(random, 100);
    if (roll < 3 && writer->element == ELEMENT_FLOAT && writer->has_doubles)
        return RANDOM_ITEM(random, float_forms);
    if (roll < 8 && writer->element == ELEMENT_FLOAT4) return RANDOM_ITEM(random, vector_forms);
    if (roll < 75) return RANDOM_ITEM(random, plain_forms);
    return roll < 92 ? RANDOM_ITEM(random, rare_forms) : RANDOM_ITEM(random, library_forms);
}

static void write_expression(struct writer *writer, unsigned depth) {
    struct random *random = writer->random;
    if (!depth || random_chance(random, 25))
        write_leaf(writer);
    else
        write_form(writer, choose_form(writer), depth - 1);
}

static void write_test(struct writer *writer) {
    if (writer->has_index && random_chance(writer->random, 50)) {
        fputs(RANDOM_ITEM(writer->random, conditions), writer->to);
        return;
    }
    write_form(writer, "(E)", 0);
    fprintf(writer->to, "%s > 0", types[writer->element].lane);
}

static void write_form(struct writer *writer, const char *form, unsigned depth) {
    for (; *form; form++) {
        if (*form == 'E')
            write_expression(writer, depth);
        else if (*form == 'C')
            write_test(writer);
        else if (*form == 'V')
            fprintf(writer->to, "v%u", random_below(writer->random, writer->variables));
        else if (*form == 'L')
            fprintf(writer->to, "0.%u%s", random_between(writer->random, 51, 99),
                    types[writer->element].suffix);
        else if (*form == 'T')
            fputs(types[writer->element].name, writer->to);
        else if (*form == 'N')
            fprintf(writer->to, "%u", writer->element);
        else
            fputc(*form, writer->to);
    }
}

static void write_line(struct writer *writer, const char *form) {
    fputs("    ", writer->to);
    write_form(writer, form, random_between(writer->random, 1, 2));
    fputc('\n', writer->to);
}

static void write_definition(struct writer *writer) {
    char form[32];
    snprintf(form, sizeof form, "T v%u = E;", writer->variables);
    write_line(writer, form);
    writer->variables++;
}

static void write_statements(struct writer *writer, unsigned count, unsigned nesting);

static void write_block(struct writer *writer, const char *opening, unsigned nesting) {
    unsigned outer = writer->variables;
    write_line(writer, opening);
    write_statements(writer, random_below(writer->random, 3), nesting);
    write_line(writer, RANDOM_ITEM(writer->random, assignments));
    write_line(writer, "}");
    writer->variables = outer;
}

static void write_loop(struct writer *writer, unsigned nesting) {
    static const char *const bounds[] = {"3", "n % 5 + 2", "n / 50 % 9", "i % 4", "40"};
    char opening[64];
    unsigned k = writer->loops++;
    snprintf(opening, sizeof opening, "for (int k%u = 0; k%u < %s; k%u++) {", k, k,
             RANDOM_ITEM(writer->random, bounds), k);
    write_block(writer, opening, nesting);
    writer->loops--;
}

static void write_statements(struct writer *writer, unsigned count, unsigned nesting) {
    while (count--) {
        unsigned roll = random_below(writer->random, nesting ? 100 : 75);
        if (!writer->variables || roll < 45) {
            write_definition(writer);
        } else if (roll < 55 && writer->has_array) {
            write_line(writer, random_chance(writer->random, 50) ? "w[0] = E;" : "w[1] += E;");
        } else if (roll < 66) {
            write_line(writer, RANDOM_ITEM(writer->random, assignments));
        } else if (roll < 69 && (writer->loops || !writer->has_barrier)) {
            write_line(writer, writer->loops ? "if (C) break;" : "if (C) return;");
        } else if (roll < 75) {
            write_line(writer, "out[i] = E;");
        } else if (roll < 88) {
            write_block(writer, "if (C) {", nesting - 1);
            if (random_chance(writer->random, 40)) write_block(writer, "else {", nesting - 1);
        } else {
            write_loop(writer, nesting - 1);
        }
    }
}

void write_formula(struct random *random, FILE *to, enum element element, unsigned number, bool has_doubles) {
    static const char *const frames[][2] = {
        {"int i = get_global_id(0);", ""},
        {"int i = get_global_id(0); if (i >= n) return;", ""},
        {"int i = get_global_id(0); if (i < n) {", "}"},
        {"for (int i = get_global_id(0); i < n; i += get_global_size(0)) {", "}"},
    };
    static const char *const endings[] = {"out[i] = V + E;", "out[i] = E - V;", "out[i] += V;",
                                          "out[i] = V * E;"};
    struct writer writer = {random, to, element, .stays_home = random_chance(random, 60),
                            .has_doubles = has_doubles};
    const char *type = types[element].name, *scalar = types[element].scalar;
    const char *qualifier = random_chance(random, 35) ? "restrict " : "";
    const char *const *frame = RANDOM_ITEM(random, frames);
    fprintf(
        to,
        "kernel void formula_%u(global %s *%sout, global const %s *%sx, global const %s *%sy, int n, %s a, "
        "%s b, pair_%u p) {\n",
        number, type, qualifier, type, qualifier, type, qualifier, scalar, scalar, element);
    if (random_chance(random, 15)) write_definition(&writer);
    write_line(&writer, frame[0]);
    writer.has_index = true;
    writer.has_barrier = frame == frames[0] && random_chance(random, 40);
    if (random_chance(random, 12)) {
        write_line(&writer, "T w[2] = {E, E};");
        writer.has_array = true;
    }
    write_statements(&writer, random_between(random, 1, 5), 2);
    if (writer.has_barrier) {
        write_line(&writer, "local T tile[64]; tile[get_local_id(0)] = E;");
        fputs("    barrier(CLK_LOCAL_MEM_FENCE);\n", to);
        write_line(&writer, "V += tile[63 - get_local_id(0)] * E;");
        write_statements(&writer, random_below(random, 3), 1);
    }
    write_line(&writer, RANDOM_ITEM(random, endings));
    fprintf(to, "%s}\n", frame[1]);
}

void write_formula_helpers(FILE *to, enum element element) {
    fprintf(to, "typedef struct { %s a, b; } pair_%u;\n", types[element].scalar, element);
    write_form(&(struct writer){.to = to, .element = element},
               "T times_N(T u, T v) { return u * v; }\n"
               "T plus_N(T u, T v) { return u + v; }\n"
               "T leaky_N(T u) { return u > 0 ? u : u * 0.1f; }\n"
               "T blend_N(T u, T v) { T w = u * v; return w + u; }\n"
               "kernel void feed_N(global T *to, global const T *from, int n) {\n"
               "    int i = get_global_id(0); if (i < n) to[i] = from[i] * 0.9f;\n}\n",
               0);
}
