"""The base of the expression tree, and what can be asked of any tree.

Every value and route of a model is a tree of immutable `Expr` objects. A class states its
children and what it reads itself. What it does not state of its range or mean counts as
unknown, so a new class can make an analysis less sharp but never wrong.
"""

import builtins
import dataclasses
import math
from collections.abc import Iterator
from enum import Enum
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

from qsim.expr.messages import Span

Range = tuple[float, float]
"""Bounds on a number, both included. They need not be tight."""

UNBOUNDED: Range = (-math.inf, math.inf)


class Type(Enum):
    NUMBER = "number"
    LABEL = "label"
    ANY = "number or label"
    ROUTE = "route"
    COLLECTION = "list or table"
    ACTION = "action"


class Reads(NamedTuple):
    """What a result depends on. Names are in the order written, without repeats."""

    attributes: tuple[str, ...] = ()
    """Of the job, with `kind` and `priority` among them."""
    nodes: tuple[str | None, ...] = ()
    """Those whose state is read. None is the node where the tree stands."""
    job: bool = False
    """Whether anything of the job is read."""
    draws: bool = False
    variables: tuple[str, ...] = ()
    clock: bool = False
    wip: bool = False
    unit: bool = False
    """Whether a server's `unit` or its `previous` kind is read."""
    calls: bool = False
    """Whether a Python function is called, which may read anything."""

    @property
    def is_job_only(self) -> bool:
        """Whether the result stays the same while the job waits."""
        changing = self.nodes, self.variables, self.clock, self.wip, self.unit, self.calls
        return not any(changing)


NOTHING = Reads()
E = TypeVar("E", bound="Expr")


class Expr:
    _compared: ClassVar[tuple[str, ...]] = ()
    span: Span | None = None
    """Where this stands in an expression's text, if it comes from one."""

    def located(self, span: Span | None) -> Self:
        """This, noted as standing at `span`. Only for a tree that is being built."""
        vars(self)["span"] = span
        return self

    def _fields(self) -> tuple[object, ...]:
        return tuple(map(vars(self).__getitem__, self._compared))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._fields() == self._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._fields()))})"

    @property
    def type(self) -> Type:
        return Type.NUMBER

    @property
    def is_condition(self) -> bool:
        """Whether the result is sure to be 1 or 0."""
        return False

    @property
    def children(self) -> tuple["Expr", ...]:
        return ()

    @property
    def own_reads(self) -> Reads:
        """What this reads, its children aside."""
        return NOTHING

    @property
    def range(self) -> Range:
        return UNBOUNDED

    @property
    def mean(self) -> float | None:
        """None unless it is the same for every job and state, and is known."""
        return None

    @property
    def reads(self) -> Reads:
        if not self.children:
            return self.own_reads
        found = [reads for each in self.walk() if (reads := each.own_reads) is not NOTHING]
        return Reads._make(map(_merged, zip(NOTHING, *found, strict=True)))

    def walk(self) -> Iterator["Expr"]:
        """This and all below it, parents first, in the order written."""
        yield self
        for child in self.children:
            yield from child.walk()

    def find(self, cls: builtins.type[E]) -> list[E]:
        return [each for each in self.walk() if isinstance(each, cls)]

    def outcomes(self) -> Iterator["Expr"]:
        """The trees that can give the result, once every `Selection` has picked an option.

        One may be of any other class: not only a constant, a draw or an attribute.
        """
        yield self


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
def tree_class(cls: type[E]) -> type[E]:
    """Make a frozen dataclass. `Expr` compares and prints, since generating that for each class
    slows the import."""
    made: Any = dataclasses.dataclass(frozen=True, eq=False, repr=False)(cls)
    cls._compared = tuple(field.name for field in dataclasses.fields(made) if field.compare)
    return cls


def _merged(field: tuple[Any, ...]) -> object:
    if isinstance(field[0], bool):
        return any(field)
    return tuple(dict.fromkeys(name for names in field for name in names))


class Selection(Expr):
    """Gives what one of its `options` gives, be that a value or a route."""

    options: tuple[Expr, ...]

    @property
    def type(self) -> Type:
        types = {option.type for option in self.options}
        return types.pop() if len(types) == 1 else Type.ANY

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.options

    @property
    def range(self) -> Range:
        lows, highs = zip(*(option.range for option in self.options), strict=True)
        return min(lows), max(highs)

    def outcomes(self) -> Iterator[Expr]:
        for option in self.options:
            yield from option.outcomes()
