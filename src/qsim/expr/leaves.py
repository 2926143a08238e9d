"""The leaves of a value: constants, draws, and what is read from a job or a node."""

import math
import re
from dataclasses import field
from fractions import Fraction
from typing import Any

from qsim.expr.tree import Expr, Range, Reads, Type, tree_class


@tree_class
class Number(Expr):
    value: float
    exact: Fraction | None = field(default=None, compare=False)
    """What text came to on paper, so that further arithmetic on it is rounded only once."""

    @property
    def text(self) -> str:
        """As a label, for labels compare as text."""
        return str(int(self.value) if float(self.value).is_integer() else float(self.value))

    @property
    def range(self) -> Range:
        return self.value, self.value

    @property
    def mean(self) -> float:
        return float(self.value)


@tree_class
class Label(Expr):
    text: str
    type = Type.LABEL

    @property
    def is_numeral(self) -> bool:
        """Whether it is the text of a number, and so equal to that."""
        return re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", self.text) is not None


@tree_class
class Draw(Expr):
    """A draw from a `qsim.model.Distribution`, whose parameters are constants."""

    distribution: Any
    stream: int = field(default=0, compare=False)
    """How many draws stand before it in its text."""
    own_reads = Reads(draws=True)

    @property
    def range(self) -> Range:
        low, high = self.distribution._support
        return low, high

    @property
    def mean(self) -> float:
        return float(self.distribution.expected)


@tree_class
class VaryingDraw(Expr):
    """A draw from a distribution of which some parameters are worked out at each draw."""

    distribution: Any
    """It holds nan for those."""
    names: tuple[str, ...]
    parameters: tuple[Expr, ...]
    stream: int = field(default=0, compare=False)
    own_reads = Reads(draws=True)

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.parameters

    @property
    def range(self) -> Range:
        low, high = self.distribution._support
        return -math.inf if math.isnan(low) else low, math.inf if math.isnan(high) else high


@tree_class
class Attribute(Expr):
    """An attribute of the job, or its `kind` or `priority`."""

    name: str
    type: Type = field(default=Type.ANY, compare=False)
    """NUMBER where an expression reckons with it."""

    @property
    def own_reads(self) -> Reads:
        return Reads(attributes=(self.name,), job=True)


@tree_class
class NodeState(Expr):
    """A count at a node, such as `waiting` or `present`. The job never counts itself."""

    node: str | None
    """None for the node where the tree stands."""
    field: str
    range = (0, math.inf)

    @property
    def own_reads(self) -> Reads:
        return Reads(nodes=(self.node,))
