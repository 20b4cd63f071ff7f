"""The edits that the passes share."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from . import llvm
from .llvm import Module, Op, Type, Value, c

# Enough to take C++'s abstractions away, and no more. The driver optimises, and the graph optimiser
# understands an index best as it was written.
SIMPLIFY = "sroa,early-cse<memssa>,sccp,instsimplify,simplifycfg,adce"


class Builder:
    """Inserts instructions before one, or at the end of a block."""

    def __init__(self, before: Value = 0, *, block: int = 0) -> None:
        self.handle = c.CreateBuilderInContext(llvm.context())
        self.block = block or c.GetInstructionParent(before)
        c.PositionBuilder(self.handle, self.block, before)

    def cast(self, op: int, value: Value, to: Type) -> Value:
        return c.BuildCast(self.handle, op, value, to, b"")

    def to_space(self, pointer: Value, space: int) -> Value:
        return self.cast(Op.SPACE_CAST, pointer, llvm.pointer_type(space))

    def resize(self, value: Value, to: Type, *, signed: bool = False) -> Value:
        return c.BuildIntCast2(self.handle, value, to, signed, b"")

    def binary(self, op: int, left: Value, right: Value) -> Value:
        return c.BuildBinOp(self.handle, op, left, right, b"")

    def compare(self, predicate: int, left: Value, right: Value) -> Value:
        return c.BuildICmp(self.handle, predicate, left, right, b"")

    def index(self, element: Type, pointer: Value, *indices: Value) -> Value:
        return c.BuildGEP2(self.handle, element, pointer, *llvm.array(indices), b"")

    def call(self, function: Value, *arguments: Value) -> Value:
        call = c.BuildCall2(
            self.handle, c.GlobalGetValueType(function), function, *llvm.array(arguments), b""
        )
        c.SetInstructionCallConv(call, c.GetFunctionCallConv(function))
        return call

    def call_builtin(self, name: str, result: Type, *arguments: Value, variadic: bool = False) -> Value:
        module = c.GetGlobalParent(c.GetBasicBlockParent(self.block))
        function = c.GetNamedFunction(module, name.encode())
        if not function:
            named = arguments[:1] if variadic else arguments
            function = add_function(module, name, result, [c.TypeOf(a) for a in named], variadic=variadic)
        return self.call(function, *arguments)


def add_function(
    module: Module, name: str, result: Type, takes: Sequence[Type], *, variadic: bool = False
) -> Value:
    function = c.AddFunction(module, name.encode(), c.FunctionType(result, *llvm.array(takes), variadic))
    c.SetFunctionCallConv(function, llvm.SPIR_FUNCTION)
    return function


def add_block(function: Value) -> Builder:
    return Builder(block=c.AppendBasicBlockInContext(llvm.context(), function, b""))


def at_entry(function: Value) -> Builder:
    return Builder(c.GetFirstInstruction(c.GetFirstBasicBlock(function)))


def mark_for_inlining(function: Value) -> None:
    for attribute in ("noinline", "optnone"):
        c.RemoveEnumAttributeAtIndex(function, llvm.FUNCTION_ATTRIBUTES, llvm.attribute_kind(attribute))
    llvm.add_attribute(function, llvm.FUNCTION_ATTRIBUTES, "alwaysinline")
    c.SetComdat(function, 0)
    c.SetLinkage(function, llvm.INTERNAL_LINKAGE)


def simplify(kernel: Value) -> None:
    llvm.run_passes(c.GetGlobalParent(kernel), f"always-inline,function({SIMPLIFY})")


def replace(old: Value, new: Value = 0) -> None:
    """Erases an instruction. Its users take `new`."""
    if new and c.GetFirstUse(old):
        c.ReplaceAllUsesWith(old, new)
    c.InstructionEraseFromParent(old)


def restore_signed_conversions(kernel: Value) -> None:
    """LLVM makes a conversion unsigned where the value cannot be negative, and says so in a flag that SPIR-V lacks.

    Without the flag a driver must allow for `i - 1` to wrap, and Intel's then gathers what lies side by side.
    """
    for unsigned, signed in ((Op.ZEXT, Op.SEXT), (Op.UI_TO_FP, Op.SI_TO_FP)):
        for cast in filter(c.GetNNeg, llvm.instructions(kernel, unsigned)):
            replace(cast, Builder(cast).cast(signed, c.GetOperand(cast, 0), c.TypeOf(cast)))


def add_helper(instruction: Value, arguments: Sequence[Value]) -> Value:
    """Replaces an instruction's value by that of a new function, which the next `simplify` inlines.

    The C API cannot split a block, so this is how a pass adds control flow. The caller erases the instruction.
    """
    module = c.GetGlobalParent(c.GetBasicBlockParent(c.GetInstructionParent(instruction)))
    helper = add_function(module, "helper", c.TypeOf(instruction), [c.TypeOf(a) for a in arguments])
    mark_for_inlining(helper)
    call = Builder(instruction).call(helper, *arguments)
    if c.GetFirstUse(instruction):
        c.ReplaceAllUsesWith(instruction, call)
    return helper


def branch_on_operand(
    instruction: Value, index: int, cases: Sequence[tuple[Value, Value]], otherwise: Value
) -> None:
    """Makes one copy of an instruction for each (condition, operand), and runs the first whose condition holds."""
    needed = [*llvm.operands(instruction), *(value for case in cases for value in case), otherwise]
    passed = [value for value in dict.fromkeys(needed) if not c.IsAConstant(value)]
    helper = add_helper(instruction, passed)
    inside = dict(zip(passed, llvm.parameters(helper), strict=True))

    def finish(at: Builder, chosen: Value) -> None:
        copy = c.InstructionClone(instruction)
        for i, operand in enumerate(llvm.operands(instruction)):
            wanted = chosen if i == index else operand
            c.SetOperand(copy, i, inside.get(wanted, wanted))
        c.InsertIntoBuilder(at.handle, copy)
        c.BuildRet(at.handle, 0 if llvm.kind(copy) == llvm.Kind.VOID else copy)

    test = add_block(helper)
    for condition, operand in cases:
        taken, rest = add_block(helper), add_block(helper)
        c.BuildCondBr(test.handle, inside.get(condition, condition), taken.block, rest.block)
        finish(taken, operand)
        test = rest
    finish(test, otherwise)
    replace(instruction)


def replace_variables(kernel: Value, substitute: Callable[[Value], Value]) -> None:
    """Replaces each use of a global variable, also inside constant expressions, which become instructions."""
    body, entry = llvm.instructions(kernel), at_entry(kernel)
    done: dict[Value, Value] = {}

    def rebuild(value: Value) -> Value:
        if c.IsAGlobalVariable(value):
            return substitute(value)
        first, *rest = map(expand, llvm.operands(value))
        if llvm.opcode(value) == Op.GEP:
            return entry.index(c.GetGEPSourceElementType(value), first, *rest)
        if rest:
            return entry.binary(llvm.opcode(value), first, rest[0])
        return entry.cast(llvm.opcode(value), first, c.TypeOf(value))

    def expand(value: Value) -> Value:
        if value not in done:
            done[value] = rebuild(value) if c.IsAGlobalVariable(value) or c.IsAConstantExpr(value) else value
        return done[value]

    for instruction in body:
        for index, operand in enumerate(llvm.operands(instruction)):
            if expand(operand) != operand:
                c.SetOperand(instruction, index, expand(operand))


def expand_constant_expressions(kernel: Value) -> None:
    """The builder folds what it is given, so each variable hides behind a `freeze` meanwhile."""
    hidden: list[Value] = []

    def hide(variable: Value) -> Value:
        hidden.append(c.BuildFreeze(at_entry(kernel).handle, variable, b""))
        return hidden[-1]

    replace_variables(kernel, hide)
    for freeze in hidden:
        replace(freeze, c.GetOperand(freeze, 0))
