#include "backends/command_buffer/recordable.h"

#include "runtime/module/binder.h"
#include "runtime/module/module_unit.h"

/* Every built-in function whose result or effect depends on the work-group has one of these in its name. */
static bool concerns_groups(const struct token *token) {
    static const char *const words[] = {"local", "group", "barrier"};
    for (size_t i = 0; token->kind == TOKEN_NAME && i < COUNT_OF(words); i++)
        if (strstr(token->text, words[i])) return true;
    return token->keyword == KEYWORD_ASM;
}

/* Looks through the kernel and all that it names, directly or not. `named` is by symbol, `seen` by
 * declaration. */
static bool reaches_groups(const struct unit *unit, bool *named, bool *seen) {
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = unit->declarations.count; i-- > 0;) {
            const struct declaration *declaration = &unit->declarations.at[i];
            if (seen[i] || !declaration->function || !named[unit->tokens.at[declaration->name].symbol])
                continue;
            seen[i] = grew = true;
            struct span span = declaration->tokens;
            for (const struct token *token = unit->tokens.at + span.begin; token < unit->tokens.at + span.end;
                 token++) {
                if (concerns_groups(token)) return true;
                named[token->symbol] = true;
            }
        }
    }
    return false;
}

static bool proves_group_blind(const struct function *function) {
    const struct unit *unit;
    if (module_unit(function->module, &unit) != grtSuccess) return false;
    const struct ir_function *kernel = unit_kernel(unit, function_symbol(function));
    bool *flags = kernel ? NEW_ARRAY(bool, unit->symbol_count + unit->declarations.count) : NULL;
    if (!flags) return false;
    for (size_t i = 0; i < unit->declarations.count; i++)
        if (unit->declarations.at[i].function == kernel)
            flags[unit->tokens.at[unit->declarations.at[i].name].symbol] = true;
    bool blind = !reaches_groups(unit, flags, flags + unit->symbol_count);
    heap_free(flags);
    return blind;
}

static bool is_group_blind(struct function *function) {
    if (function->group_use == GROUP_USE_UNKNOWN)
        function->group_use = proves_group_blind(function) ? GROUP_USE_NONE : GROUP_USE_POSSIBLE;
    return function->group_use == GROUP_USE_NONE;
}

bool op_is_recordable(const struct op *op) {
    if (op->kind == OP_KERNEL && op->kernel.may_take_sampler &&
        op->device->quirks[QUIRK_RECORDED_SAMPLERS_CRASH])
        return false;
    if (op->kind != OP_KERNEL || !op->device->quirks[QUIRK_RECORD_DROPS_GROUP_SIZE]) return true;
    const struct kernel_call *call = &op->kernel;
    return !range_local(&call->range) || (call->function && is_group_blind(call->function));
}
