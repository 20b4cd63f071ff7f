#include "fusion/kernel/flow.h"

#include <stdlib.h>
#include <string.h>

static enum number number_named(const char *name) {
    return strstr(name, "float") || strstr(name, "double") || strstr(name, "half") ? NUMBER_REAL
                                                                                   : NUMBER_INTEGER;
}

struct flow flow_converted(struct flow flow, const struct type_info *type) {
    enum number from = flow.number;
    flow.number = type->name ? number_named(type->name) : NUMBER_UNKNOWN;
    if (from == NUMBER_INTEGER || flow.number == NUMBER_INTEGER || type->pointers) flow.ending = ENDS_SETTLED;
    return flow;
}

struct flow flow_made_of(struct flow a, struct flow b) {
    enum number number = a.number == NUMBER_REAL || b.number == NUMBER_REAL ? NUMBER_REAL
                         : a.number == b.number                             ? a.number
                                                                            : NUMBER_UNKNOWN;
    return (struct flow){.number = number,
                         .loops = a.loops > b.loops ? a.loops : b.loops,
                         .is_constant = a.is_constant && b.is_constant,
                         .is_beyond_arguments = a.is_beyond_arguments || b.is_beyond_arguments};
}

struct flow flow_either(struct flow a, struct flow b) {
    struct flow flow = flow_made_of(a, b);
    bool takes_a = a.ending > b.ending || (a.ending == b.ending && a.stretch < b.stretch);
    flow.ending = takes_a ? a.ending : b.ending;
    flow.stretch = takes_a ? a.stretch : b.stretch;
    if (is_product(a) && a.loops < flow.loops) flow.loops = a.loops;
    if (is_product(b) && b.loops < flow.loops) flow.loops = b.loops;
    flow.is_merged = a.is_merged || b.is_merged;
    return flow;
}

/* In a locale with a decimal comma, the point is left over and the answer is no. */
static bool is_power_of_two(const char *literal) {
    char *suffix;
    double value = strtod(literal, &suffix);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value > 0 && !suffix[strspn(suffix, "fFuUlL")] && bits << 12 == 0;
}

struct flow flow_of_literal(const struct token *token) {
    return (struct flow){.number = token_is_real(token) ? NUMBER_REAL : NUMBER_INTEGER,
                         .is_constant = true,
                         .is_power_of_two = is_power_of_two(token->text)};
}
