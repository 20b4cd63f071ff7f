#include "fusion/family.h"

#include "base/digest.h"

/* Warnings would only be noise, and the driver may print them. */
static void add_flags(struct text *text, const char *flags, bool needs_its_version) {
    text_add(text, "-w");
    while (*(flags += strspn(flags, " "))) {
        size_t length = strcspn(flags, " ");
        bool is_dropped = strncmp(flags, "-w ", length + 1) == 0 || strcmp(flags, "-w") == 0 ||
                          strncmp(flags, "-W", 2) == 0 || strncmp(flags, "-cl-kernel-arg-info", length) == 0;
        /* Libraries name an old version, which would keep their kernels apart from the program's own. */
        is_dropped |= !needs_its_version && strncmp(flags, "-cl-std=CL1.", strlen("-cl-std=CL1.")) == 0;
        if (!is_dropped) text_printf(text, " %.*s", (int)length, flags);
        flags += length;
    }
}

/* A pragma at program scope reaches into the sections that follow, so all of them must have the same. */
static void add_pragmas(struct text *text, const struct unit *unit, uint64_t digest) {
    bool is_leading = true;
    for (size_t i = 0; i < unit->declarations.count; i++) {
        const char *first = unit->tokens.at[unit->declarations.at[i].tokens.begin].text;
        is_leading &= unit->declarations.at[i].kind == DECLARATION_PRAGMA;
        if (unit->declarations.at[i].kind != DECLARATION_PRAGMA || strstr(first, "OPENCL EXTENSION"))
            continue;
        text_printf(text, "\n%s", first);
        if (!is_leading) text_printf(text, "\n%llx", (unsigned long long)digest);
    }
}

grtError_t family_find(struct facts *facts, const struct unit *unit, bool needs_its_version) {
    struct text text = {0};
    add_flags(&text, unit->flags, needs_its_version);
    TRY(text_finish(&text, &facts->flags));
    if (!facts->function->module) return grtSuccess;
    text_add(&text, facts->flags);
    add_pragmas(&text, unit, facts->digest);
    facts->family = XXH3_64bits(text_view(&text), text.length) | 1;
    bool failed = text.failed;
    text_free(&text);
    return failed ? FAIL_NO_MEMORY() : grtSuccess;
}
