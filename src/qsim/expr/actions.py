"""The trees of actions. Only these change anything, so look-ahead may use all others."""

from collections.abc import Iterator

from qsim.expr.leaves import Attribute
from qsim.expr.operators import Arithmetic
from qsim.expr.tree import Expr, Type, tree_class
from qsim.expr.variables import Local, Variable


class Action(Expr):
    type = Type.ACTION


@tree_class
class Block(Action):
    actions: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.actions


@tree_class
class Assign(Action):
    target: Attribute | Variable | Local
    value: Expr
    sign: str = ""
    """That of +=, -=, *= or /=, without the =."""

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.target, self.value) if self.sign else (*self.target.children, self.value)

    @property
    def result(self) -> Expr:
        return Arithmetic((self.sign,), (self.target, self.value)) if self.sign else self.value


@tree_class
class Branches(Action):
    """Runs the block of the first condition that holds. One block more is that of `else`."""

    conditions: tuple[Expr, ...]
    blocks: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return *self.conditions, *self.blocks


@tree_class
class Loop(Action):
    """Runs the body for each number of Python's range(start, stop, step)."""

    counter: Local
    start: Expr
    stop: Expr
    step: int
    body: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.start, self.stop, self.body


@tree_class
class Break(Action):
    """Ends the innermost loop."""


@tree_class
class Make(Action):
    """Has a source make jobs, once the actions have ended."""

    source: str
    count: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.count,)


@tree_class
class Stop(Action):
    """Ends the replication after this event."""


def assignments(tree: Expr) -> Iterator[tuple[Attribute | Variable, Expr]]:
    """Each attribute and variable that actions assign to, with what it is given."""
    for assign in tree.find(Assign):
        if not isinstance(assign.target, Local):
            yield assign.target, assign.result
