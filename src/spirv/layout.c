/* The sizes and alignments of types, by OpenCL C's rules. A type follows its parts in the module, so one
 * sweep finds them all. */
#include "spirv/passes.h"

#include "base/numbers.h"

/* No device takes an argument near this size, and sums and products of smaller ones cannot overflow. */
enum { LARGEST_VALUE = 1 << 20 };

struct layout {
    uint64_t size, alignment;
};

static const struct layout no_layout = {0, 0};

static struct layout natural(uint64_t size) {
    return size & (size - 1) ? no_layout : (struct layout){size, size};
}

static struct layout layout_of(const struct reading *reading, uint32_t type) {
    /* A struct may hold a pointer that is declared after it. */
    if (definition_of(reading, type).opcode == SpvOpTypePointer)
        return natural(reading->module->address_bits / 8);
    const struct id *id = &reading->ids[type];
    return id->size ? (struct layout){id->size, id->alignment} : no_layout;
}

static struct layout array_layout(const struct reading *reading, const struct instruction *array) {
    struct instruction length = definition_of(reading, operand(array, 1));
    struct layout element = layout_of(reading, operand(array, 0));
    bool is_number = length.opcode == SpvOpConstant || length.opcode == SpvOpSpecConstant;
    if (!is_number || operand(&length, 1) != 0) return no_layout;
    return (struct layout){element.size * operand(&length, 0), element.alignment};
}

static struct layout struct_layout(const struct reading *reading, const struct instruction *type) {
    bool packed = reading->ids[type->result].flags & ID_PACKED;
    struct layout whole = {0, 1};
    for (size_t i = 0; i < type->count; i++) {
        struct layout member = layout_of(reading, operand(type, i));
        if (!member.size) return no_layout;
        if (packed) member.alignment = 1;
        whole.size = round_up(whole.size, member.alignment) + member.size;
        if (member.alignment > whole.alignment) whole.alignment = member.alignment;
    }
    whole.size = round_up(whole.size, whole.alignment);
    return whole;
}

static struct layout type_layout(const struct reading *reading, const struct instruction *type) {
    switch (type->opcode) {
    case SpvOpTypeBool:
        return natural(1);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return operand(type, 0) % 8 ? no_layout : natural(operand(type, 0) / 8);
    case SpvOpTypeVector:
        return natural(layout_of(reading, operand(type, 0)).size *
                       (operand(type, 1) == 3 ? 4 : operand(type, 1)));
    case SpvOpTypeArray:
        return array_layout(reading, type);
    case SpvOpTypeStruct:
        return struct_layout(reading, type);
    default:
        return no_layout;
    }
}

void lay_out_types(struct reading *reading) {
    FOR_INSTRUCTIONS(instruction, reading) {
        struct layout layout = type_layout(reading, &instruction);
        if (layout.size == 0 || layout.size > LARGEST_VALUE) continue;
        reading->ids[instruction.result].size = (uint32_t)layout.size;
        reading->ids[instruction.result].alignment = (uint32_t)layout.alignment;
    }
}
