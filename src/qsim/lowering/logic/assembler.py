"""A bytecode program as it is written: instructions, jumps, loops and switches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from qsim.expr import Expr
from qsim.lowering.logic.memory import Cell, Memory

Jumps = list[int]
"""Instructions that jump forward to one place, which is not yet written."""


class Assembler:
    """An instruction is (operation, out, a, b); docs/architecture.md lists the operations."""

    def __init__(self, memory: Memory, whole: Expr) -> None:
        self.memory = memory
        self.instructions: list[tuple[str, Any, Any, Any]] = []
        self.origins: list[Expr] = []
        """The tree that each instruction is for, to point at if it fails."""
        self._origin = whole

    @contextmanager
    def working_on(self, tree: Expr) -> Iterator[None]:
        before = self._origin
        self._origin = tree if tree.span or not before.span else before
        yield
        self._origin = before

    def emit(self, operation: str, out: Any = 0, a: Any = 0, b: Any = 0) -> None:
        self.instructions.append((operation, out, a, b))
        self.origins.append(self._origin)

    def result(self, operation: str, a: Any = 0, b: Any = 0) -> Cell:
        """Emit an instruction that writes a new cell."""
        self.emit(operation, out := self.memory.temporary(), a, b)
        return out

    def jump(self, operation: str = "jump", condition: int = 0) -> Jumps:
        self.emit(operation, 0, condition)
        return [len(self.instructions) - 1]

    def land(self, jumps: Jumps) -> None:
        """Make the jumps go to the next instruction."""
        for at in jumps:
            self.instructions[at] = (*self.instructions[at][:3], len(self.instructions))

    @contextmanager
    def counting(self, counter: Cell, start: Cell, stop: Cell, step: int = 1) -> Iterator[Jumps]:
        """Loop over what is emitted inside. Jumps that are added to the list leave the loop."""
        self.emit("move", counter, start)
        top = len(self.instructions)
        goes_on = self.result("lt", *((counter, stop) if step > 0 else (stop, counter)))
        exits = self.jump("jump_unless", goes_on)
        yield exits
        self.emit("add", counter, counter, self.memory.constant(step))
        self.emit("jump", 0, 0, top)
        self.land(exits)

    def switch(self, subject: Cell, cases: Sequence[float], give: Callable[[int], Cell]) -> Cell:
        """What `give` emits for the position of `subject` among the rising cases, by bisection."""
        out, ends = self.memory.temporary(), Jumps()

        def between(first: int, end: int) -> None:
            if end - first == 1:
                self.emit("move", out, give(first))
                ends.extend(self.jump())
                return
            middle = (first + end) // 2
            is_below = self.result("lt", subject, self.memory.constant(cases[middle]))
            to_upper = self.jump("jump_unless", is_below)
            between(first, middle)
            self.land(to_upper)
            between(middle, end)

        between(0, len(cases))
        self.land(ends)
        return out
