"""What a tree can read of the running model, beside attributes and variables."""

import math
from collections.abc import Callable
from typing import Any

from qsim.expr.tree import Expr, Range, Reads, Type, tree_class

_OF_JOB = Reads(job=True)
_READS = {
    "now": Reads(clock=True),
    "wip": Reads(wip=True),
    **dict.fromkeys(("born", "entered", "number", "work", "work_left", "steps_left"), _OF_JOB),
    "waited": Reads(job=True, clock=True),
    **dict.fromkeys(("unit", "previous"), Reads(unit=True)),
}
JOB_FIELDS = tuple(name for name, reads in _READS.items() if reads.job)


@tree_class
class Builtin(Expr):
    """now, wip, unit, previous, or one of the JOB_FIELDS."""

    name: str
    range = (0, math.inf)

    @property
    def type(self) -> Type:
        return Type.ANY if self.name == "previous" else Type.NUMBER  # a kind may be a numeral

    @property
    def own_reads(self) -> Reads:
        return _READS[self.name]


@tree_class
class SomeNode(Expr):
    """A node that only the run knows: here, next, there, or the one whose name the `key` gives.
    As a value it is its name."""

    which: str | Expr
    candidates: tuple[str, ...]
    type = Type.LABEL

    @property
    def children(self) -> tuple[Expr, ...]:
        return () if isinstance(self.which, str) else (self.which,)

    @property
    def own_reads(self) -> Reads:
        return Reads(job=self.which == "next")


@tree_class
class SomeNodeState(Expr):
    """Like `NodeState`, at a node that only the run knows."""

    node: SomeNode
    field: str
    range = (0, math.inf)

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.node,)

    @property
    def own_reads(self) -> Reads:
        return Reads(nodes=self.node.candidates)


@tree_class
class Figure(Expr):
    """A figure of a replication, in the formula of a measure."""

    name: str


@tree_class
class PythonCall(Expr):
    """A Python function that gives a value, picks a node or acts."""

    function: Callable[[Any], Any]
    name: str
    gives: Type
    bounds: Range = (-math.inf, math.inf)
    """Those of its field."""
    own_reads = Reads(job=True, draws=True, calls=True)

    @property
    def type(self) -> Type:
        return self.gives
