/* Checks loads, stores and address arithmetic, whose types drivers follow without looking. */
#include "spirv/passes.h"

static struct instruction type_of(const struct reading *reading, uint32_t value) {
    return definition_of(reading, definition_of(reading, value).type);
}

/* False for a type from an extension, of which nothing can be said. */
static bool is_core(const struct instruction *type) {
    return type->at && (unsigned)type->opcode < FIRST_EXTENSION_OPCODE;
}

static grtError_t check_pointer(const struct reading *reading, const struct instruction *user) {
    struct instruction type = type_of(reading, operand(user, 0));
    return is_core(&type) && type.opcode != SpvOpTypePointer ? DAMAGED(user, "needs a pointer") : grtSuccess;
}

/* The type that `index` selects, or 0. */
static uint32_t part_of(const struct reading *reading, const struct instruction *whole, uint32_t index) {
    if (whole->opcode >= SpvOpTypeVector && whole->opcode <= SpvOpTypeRuntimeArray) return operand(whole, 0);
    struct instruction number = definition_of(reading, index);
    bool is_constant = number.opcode == SpvOpConstant || number.opcode == SpvOpConstantNull;
    return whole->opcode == SpvOpTypeStruct && is_constant ? operand(whole, operand(&number, 0)) : 0;
}

/* The operands before `first_step` are the base and, in some forms, an index among its neighbours. */
static grtError_t check_chain(const struct reading *reading, const struct instruction *chain,
                              size_t first_step) {
    TRY(check_pointer(reading, chain));
    struct instruction type = type_of(reading, operand(chain, 0));
    if (is_core(&type)) type = definition_of(reading, operand(&type, 1));
    for (size_t i = 1; i < chain->count && is_core(&type); i++) {
        struct instruction index_type = type_of(reading, operand(chain, i));
        if (is_core(&index_type) && index_type.opcode != SpvOpTypeInt)
            return DAMAGED(chain, "has an index that is no integer");
        if (i < first_step) continue;
        uint32_t part = part_of(reading, &type, operand(chain, i));
        if (!part) return DAMAGED(chain, "selects a member that does not exist");
        type = definition_of(reading, part);
    }
    return grtSuccess;
}

grtError_t check_pointers(const struct reading *reading) {
    FOR_INSTRUCTIONS(instruction, reading) {
        SpvOp opcode = instruction.opcode;
        if (opcode == SpvOpLoad || opcode == SpvOpStore) TRY(check_pointer(reading, &instruction));
        if (opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain)
            TRY(check_chain(reading, &instruction, 1));
        if (opcode == SpvOpPtrAccessChain || opcode == SpvOpInBoundsPtrAccessChain)
            TRY(check_chain(reading, &instruction, 2));
    }
    return grtSuccess;
}
