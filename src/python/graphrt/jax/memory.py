"""Lets buffers share memory, as a register allocator coalesces variables.

The lowering gives each value a buffer, and copies it wherever it might be overwritten: into a loop's state, before
an update in place, into an output. Two buffers interfere if one is written while the other's contents are still
needed. Those that do not may become one, and a copy between them goes. Sets of buffers are bit masks.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .arrays import Buffer, Storage
from .program import Conditional, Launch, Program, Step, walk

# Smaller temporaries are not reused, since that orders steps which could run side by side.
_LARGE = 32 << 10
# A smaller output holds no earlier values, since each node that uses it must be updated at each call.
_LARGE_OUTPUT = 16 << 20
# Updating a node in the body of a conditional that is still queued makes the library plan that body again.
# So a body works on copies of inputs and outputs, unless they have this many bytes.
_TOO_LARGE_TO_COPY = 1 << 20


def _mask(buffers: Iterable[Buffer]) -> int:
    return sum(1 << number for number in {buffer.number for buffer in buffers})


@dataclass(eq=False)
class _Group:
    """Buffers that share the memory of `home`."""

    home: Buffer
    members: int
    conflicts: int = 0
    is_in_body: bool = False
    merged_into: _Group | None = None


class _Coalescer:
    def __init__(self, program: Program) -> None:
        self.groups = [_Group(buffer, 1 << buffer.number) for buffer in program.buffers]
        self.loop_reads: dict[Conditional, int] = {}

    def group(self, buffer: Buffer) -> _Group:
        group = self.groups[buffer.number]
        while group.merged_into:
            group = group.merged_into
        self.groups[buffer.number] = group
        return group

    def live_before(self, steps: list[Step], live: int, is_final: bool) -> int:
        """The final pass also notes interference, and drops the steps whose results nothing reads."""
        kept: list[Step] = []
        for step in reversed(steps):
            if isinstance(step, Conditional):
                live = self.live_before_conditional(step, live, is_final)
            else:
                written, read = _mask(step.writes), _mask(step.reads)
                if is_final and not written & live:
                    continue
                sharable = _mask(step.in_place) & (-1 if step.is_move else ~live)
                for buffer in step.writes if is_final else ():
                    self.group(buffer).conflicts |= (
                        (live | read | written) & ~sharable & ~(1 << buffer.number)
                    )
                live = live & ~written | read
            kept.append(step)
        if is_final:
            steps[:] = reversed(kept)
        return live

    def live_before_conditional(self, step: Conditional, live: int, is_final: bool) -> int:
        before = _mask([step.condition])
        if not step.is_loop:
            for body in step.bodies:
                before |= self.live_before(body, live, is_final)
            return before
        if step not in self.loop_reads:
            self.loop_reads[step] = self.live_before(step.bodies[0], 0, False)
        before |= live | self.loop_reads[step]
        if is_final:
            self.live_before(step.bodies[0], before, True)
        return before

    def merge(self, first: Buffer, second: Buffer, outputs_too: bool = True) -> bool:
        keeper, other = sorted((self.group(first), self.group(second)), key=lambda group: -group.home.storage)
        if keeper is other:
            return True
        if (
            other.home.storage != Storage.TEMPORARY
            or keeper.conflicts & other.members
            or other.conflicts & keeper.members
        ):
            return False
        if keeper.home.storage != Storage.TEMPORARY and not outputs_too:
            return False
        if keeper.home.storage >= Storage.INPUT and other.is_in_body and first.bytes < _TOO_LARGE_TO_COPY:
            return False
        keeper.home.bytes = max(keeper.home.bytes, other.home.bytes)
        keeper.members |= other.members
        keeper.conflicts |= other.conflicts
        keeper.is_in_body |= other.is_in_body
        other.merged_into = keeper
        return True

    def reuse(self, launches: Sequence[Launch]) -> None:
        """A large temporary takes the memory of a dead one that is nearest in size."""
        homes = dict.fromkeys(self.group(buffer).home for launch in launches for buffer in launch.writes)
        slots: list[Buffer] = []
        for home in homes:
            if home.storage == Storage.TEMPORARY and home.bytes >= _LARGE:
                nearest = sorted((abs(slot.bytes - home.bytes), index) for index, slot in enumerate(slots))
                if not any(self.merge(slots[index], home) for _, index in nearest):
                    slots.append(home)

    def rewrite(self, steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Conditional):
                for body in step.bodies:
                    self.rewrite(body)
                continue
            step.arguments = [(buffer and self.group(buffer).home, value) for buffer, value in step.arguments]
            step.reads = [self.group(buffer).home for buffer in step.reads]
            step.writes = [self.group(buffer).home for buffer in step.writes]
        steps[:] = [
            step
            for step in steps
            if not (isinstance(step, Launch) and step.is_move and step.reads[0] is step.writes[0])
        ]


def assign_memory(program: Program) -> None:
    """Rewrites the steps over fewer buffers, and leaves only those in the program."""
    coalescer = _Coalescer(program)
    # Inputs and constants are never dead, which keeps anything else from being written there.
    lasting = (Storage.CONSTANT, Storage.INPUT, Storage.OUTPUT)
    coalescer.live_before(
        program.steps, _mask(each for each in program.buffers if each.storage in lasting), True
    )

    launches = list(walk(program.steps))
    for launch, depth in launches:
        for buffer in (*launch.reads, *launch.writes) if depth else ():
            coalescer.group(buffer).is_in_body = True
    # Copies in the innermost bodies cost most, so they have the first choice.
    for launch, _ in sorted(launches, key=lambda pair: -pair[1]):
        if launch.is_move:
            coalescer.merge(launch.reads[0], launch.writes[0])
    for launch, _ in reversed(launches):
        for operand in launch.in_place:
            if coalescer.merge(operand, launch.writes[0], outputs_too=operand.bytes >= _LARGE_OUTPUT):
                break
    coalescer.reuse([launch for launch, _ in launches])

    coalescer.rewrite(program.steps)
    used = {buffer for launch, _ in walk(program.steps) for buffer in (*launch.reads, *launch.writes)}
    program.buffers = [each for each in program.buffers if each in used or each.storage == Storage.CONDITION]
