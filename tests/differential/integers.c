#include "integers.h"

enum { MAX_DEPTH = 3 };

/* In a form, E is an integer, C a condition, K a small positive constant, and R a relation. */
static const char *const leaves[] = {"i",
                                     "i",
                                     "i",
                                     "i",
                                     "n",
                                     "n",
                                     "K",
                                     "K",
                                     "0",
                                     "Ku",
                                     "(n - 1)",
                                     "(i - 1)",
                                     "(i + 1)",
                                     "(n / 2)",
                                     "get_local_id(0)",
                                     "get_global_size(0)",
                                     "(int)get_global_id(0)",
                                     "get_global_id(1)"};
static const char *const integers[] = {"(E + E)",
                                       "(E - E)",
                                       "(E + K)",
                                       "(E - K)",
                                       "(E * K)",
                                       "(E / K)",
                                       "(E % K)",
                                       "(E >> 1)",
                                       "(E << 1)",
                                       "(E & 7)",
                                       "(-E)",
                                       "((int)E)",
                                       "((uint)E)",
                                       "((long)E)",
                                       "((uchar)E)",
                                       "((short)E)",
                                       "min((int)E, (int)E)",
                                       "max((int)E, (int)E)",
                                       "min((uint)E, (uint)E)",
                                       "max((uint)E, (uint)E)",
                                       "clamp((int)E, 0, n - 1)",
                                       "abs((int)E)",
                                       "(C ? E : E)"};
static const char *const comparisons[] = {"i R K", "i R n - K", "E R E",        "E R n",
                                          "E R 0", "K R i",     "i - K R n / 2"};
static const char *const conditions[] = {"(C && C)", "(C || C)", "!(C)"};
static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!="};

static void write_form(struct random *random, FILE *to, const char *form, unsigned depth) {
    for (; *form; form++) {
        bool goes_on = (*form == 'E' || *form == 'C') && depth < MAX_DEPTH &&
                       random_chance(random, *form == 'E' ? 55 : 30);
        if (*form == 'E')
            write_form(random, to, goes_on ? RANDOM_ITEM(random, integers) : RANDOM_ITEM(random, leaves),
                       depth + 1);
        else if (*form == 'C')
            write_form(random, to,
                       goes_on ? RANDOM_ITEM(random, conditions) : RANDOM_ITEM(random, comparisons),
                       depth + 1);
        else if (*form == 'K')
            fprintf(to, "%u", random_between(random, 1, 5));
        else if (*form == 'R')
            fputs(RANDOM_ITEM(random, relations), to);
        else
            fputc(*form, to);
    }
}

void write_integer(struct random *random, FILE *to) {
    write_form(random, to, "E", 0);
}

void write_condition(struct random *random, FILE *to) {
    write_form(random, to, "(C)", 0);
}
