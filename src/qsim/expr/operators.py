"""The trees that work out a number from others. Each is named as the grammar names it."""

import math

from qsim.expr import ranges
from qsim.expr.tree import Expr, Range, Selection, tree_class


class Operation(Expr):
    operands: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.operands


class Test(Operation):
    """An operation that gives 1 or 0."""

    is_condition = True
    range = (0, 1)


@tree_class
class Arithmetic(Operation):
    """Operands with one of + - * / // % ^ between each two, worked out from left to right."""

    signs: tuple[str, ...]
    operands: tuple[Expr, ...]

    @property
    def range(self) -> Range:
        bounds = self.operands[0].range
        for sign, operand in zip(self.signs, self.operands[1:], strict=True):
            bounds = ranges.of_sign(sign, bounds, operand.range)
        return bounds

    @property
    def mean(self) -> float | None:
        """Each draw is independent of the others, so the mean of a product is known too."""
        mean = self.operands[0].mean
        for sign, operand in zip(self.signs, self.operands[1:], strict=True):
            other = operand.mean
            if mean is None or other is None:
                return None
            if sign in ("+", "-"):
                mean += other if sign == "+" else -other
            elif sign == "*":
                mean *= other
            elif sign == "/" and other and operand.range == (other, other):
                mean /= other
            else:
                return None
        return None if mean is None or math.isnan(mean) else mean


@tree_class
class Function(Operation):
    """min, max, neg, abs, floor, ceil, round, sqrt, log, sin or cos; or `number`, which gives
    its operand and stops the run if that is a label."""

    name: str
    operands: tuple[Expr, ...]

    @property
    def range(self) -> Range:
        return ranges.of_function(self.name, [operand.range for operand in self.operands])

    @property
    def mean(self) -> float | None:
        mean = self.operands[0].mean if self.name == "neg" else None
        return None if mean is None else -mean


@tree_class
class Comparison(Test):
    """A chain such as `1 < size <= 3`, which ends at the first link that fails."""

    signs: tuple[str, ...]
    operands: tuple[Expr, ...]


@tree_class
class Logical(Test):
    """`and` or `or`, which ends once the result is known; or `not` of one operand."""

    word: str
    operands: tuple[Expr, ...]


@tree_class
class Member(Test):
    """Whether the first operand is equal to one of the others, or is an entry of a list."""

    operands: tuple[Expr, ...]


@tree_class
class If(Selection):
    """The first of two options if the condition is not 0, and otherwise the second."""

    condition: Expr
    options: tuple[Expr, Expr]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.condition, *self.options

    @property
    def mean(self) -> float | None:
        low, high = self.condition.range
        return self.options[low == 0].mean if low == high else None
