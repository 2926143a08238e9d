"""What the names in an expression can stand for: the model's symbols, and the field's place."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from qsim.expr.tree import Expr
from qsim.expr.variables import Shape

MakeDraw = Callable[[Sequence[Expr], Mapping[str, Expr]], Expr]
"""From a call's arguments, by position and by name, to a `Draw` or a `VaryingDraw`."""


class NodeSymbol(NamedTuple):
    type: str
    states: Collection[str]
    """What can be read of it, such as `waiting`."""


@dataclass
class Symbols:
    """With the defaults, only constants can be written."""

    params: Mapping[str, float]
    time_unit: str | None
    has_durations: bool = True
    attributes: Collection[str] = ()
    columns: Collection[str] = ()
    """The attributes that traces give, case-folded, since they serve in any letter case."""
    has_functions: bool = False
    """Whether Python functions act, and so may give a job any attribute."""
    flags: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    """The attributes that hold true and false as labels, each with its spellings of them."""
    variables: Mapping[str, Shape] = field(default_factory=dict)
    timetables: Collection[str] = ()
    """The variables that follow a timetable."""
    nodes: Mapping[str, NodeSymbol] = field(default_factory=dict)
    steps: Sequence[str] = ()
    """The nodes in the routes of kinds."""
    labels: Collection[str] = ()
    """Those that the model mentions, to suggest in messages."""
    draws: Mapping[str, MakeDraw] = field(default_factory=dict)
    untaken_labels: set[str] = field(default_factory=set)
    """Those that resolving has found in branches which only other parameters would take."""

    def attribute(self, name: str) -> str | None:
        """The attribute that a name stands for, if any."""
        folded = name.casefold()
        if folded in ("kind", "priority") and folded in self.attributes:
            return folded if name == folded or name not in self.variables else None
        if name in self.attributes:
            return name
        return folded if folded in self.columns and name not in self.variables else None


class Place(NamedTuple):
    """What there is to read where an expression stands."""

    has_job: bool = False
    has_unit: bool = False
    is_watched: bool = False
    """It is worked out again when what it reads changes, so it may not draw or read the clock."""
    here: tuple[str, ...] = ()
    """The nodes where it can be worked out."""
    there: tuple[str, ...] = ()
    """The candidates, in a score."""
    is_formula: bool = False
    """Its names are the figures of a replication."""
