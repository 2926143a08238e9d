"""What keeps computed times exact: which trees are readings of the clock, and which constants the
tick must divide for their results to fall on it."""

import math
from collections.abc import Iterable
from fractions import Fraction

from qsim import expr
from qsim.expr import Expr
from qsim.expr.flow import Flow, Holder
from qsim.lowering.rows.draws import exact_values

_CLOCK = ("now", "born", "entered", "waited")
_MEANS = ("work", "work_left")
_CHOOSING = ("min", "max", "abs", "neg", "number")
_ROUNDING = ("floor", "ceil", "round")
_MOST_STEPS = 64
_MOST_DIVISORS = 4
_MOST_COPIES = 8
_ONE = frozenset([Fraction(1)])
_NONE = frozenset[Fraction]()


class Times:
    """Attributes and variables are followed to what they are given, a few copies deep."""

    def __init__(self, flow: Flow) -> None:
        self._flow, self._depth = flow, 0
        self._is_clock: dict[Holder, bool] = {}
        self._steps: dict[Holder, frozenset[Fraction]] = {}

    def is_from_clock(self, tree: Expr) -> bool:
        """Whether it may be an instant, or a span between two."""
        match tree:
            case expr.Builtin(name):
                return name in _CLOCK
            case expr.Arithmetic(signs, operands) if set(signs) <= {"+", "-", "%", "*"}:
                return any(map(self.is_from_clock, operands))
            case expr.Function(name, operands) if name in _CHOOSING:
                return any(map(self.is_from_clock, operands))
            case expr.Selection():
                return any(map(self.is_from_clock, tree.options))
            case expr.Aggregate(name, collection) if name != "len":
                return self.is_from_clock(collection)
        holder = self._flow.holder(tree)
        if holder is None:
            return any(map(self.is_from_clock, self._flow.given(tree)))
        if holder not in self._is_clock and self._depth < _MOST_COPIES:
            self._is_clock[holder], self._depth = False, self._depth + 1
            self._is_clock[holder] = any(map(self.is_from_clock, self._flow.given(tree)))
            self._depth -= 1
        return self._is_clock.get(holder, False)

    def steps(self, tree: Expr) -> frozenset[Fraction]:
        """Constants of which its result is a sum of whole multiples, as far as they can be told.
        The clock and continuous draws have none."""
        match tree:
            case expr.Number(value):
                return _fractions([value])
            case expr.Draw(distribution):
                return _fractions(exact_values(distribution))
            case expr.VaryingDraw(distribution):
                return _ONE if distribution._is_whole else _NONE
            case expr.Builtin(name) if name in (*_CLOCK, *_MEANS):
                return _NONE
            case expr.Arithmetic(signs, operands):
                steps = self.steps(operands[0])
                for sign, operand in zip(signs, operands[1:], strict=True):
                    steps = self._after(steps, sign, operand)
                return steps
            case expr.Function(name, operands):
                return _ONE if name in _ROUNDING else self._of_all(operands * (name in _CHOOSING))
            case expr.Selection():
                return self._of_all(tree.options)
            case expr.Aggregate(name, collection) if name != "len":
                return self.steps(collection)
            case expr.Label() | expr.PythonCall():
                return _NONE
        holder, given = self._flow.holder(tree), self._flow.given(tree)
        if holder is None:
            return self._of_all(given) if given else _ONE  # a count or a condition
        if holder not in self._steps and self._depth < _MOST_COPIES:
            self._steps[holder], self._depth = _NONE, self._depth + 1
            self._steps[holder] = self._of_all(given)
            self._depth -= 1
        return self._steps.get(holder, _NONE)

    def _of_all(self, trees: Iterable[Expr]) -> frozenset[Fraction]:
        return _few(step for tree in trees for step in self.steps(tree))

    def _after(self, left: frozenset[Fraction], sign: str, operand: Expr) -> frozenset[Fraction]:
        right = self.steps(operand)
        if sign == "*":
            return _few(a * b for a in left for b in right)
        if sign == "/":
            is_listed = len(right) <= _MOST_DIVISORS and not isinstance(operand, expr.Arithmetic)
            return _few(a / b for a in left for b in right) if is_listed else _NONE
        if sign == "^":
            return _few(a * b for a in left for b in left) if operand == expr.Number(2) else _NONE
        return _ONE if sign == "//" else _few(left | right)


def _fractions(numbers: Iterable[float]) -> frozenset[Fraction]:
    return _few(Fraction(repr(abs(float(n)))) for n in numbers if n and math.isfinite(n))


def _few(steps: Iterable[Fraction]) -> frozenset[Fraction]:
    """The simplest, if there are many. One with too many digits fits no tick."""
    by_digits = sorted((step.numerator * step.denominator, step) for step in set(steps))
    return frozenset(step for digits, step in by_digits[:_MOST_STEPS] if digits < 10**36)
