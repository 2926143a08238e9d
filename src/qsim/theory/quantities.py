"""Numbers of which only something is known, and arithmetic that keeps what stays true of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from qsim import expr
from qsim.expr import Expr, ranges
from qsim.expr.messages import UndefinedError
from qsim.expr.resolving import folding
from qsim.expr.tree import UNBOUNDED, Range
from qsim.model.distributions import Distribution, Sampler
from qsim.model.distributions.tabulation import Window, frozen, scipy_errors, tabulated
from qsim.model.distributions.truncation import between
from qsim.model.errors import ModelError

Outcomes = list[tuple[Expr, float]]
"""Constants, fresh draws and quantities, each with its probability."""

_WIDEST_LISTED = 1e4  # the largest variance of a count whose values are followed one by one


@dataclass(frozen=True)
class Quantity(Expr):
    """A number that differs between the jobs of one class, or with the state of the model."""

    mean: float | None = None
    range: Range = UNBOUNDED
    variance: float | None = None
    is_continuous: bool = False
    origins: frozenset[str] = frozenset()
    """The attributes and variables whose draws went into it. Quantities that share none are
    independent."""


UNKNOWN = Quantity()


def quantity(end: Expr) -> Quantity:
    match end:
        case Quantity():
            return end
        case expr.Number(value):
            return Quantity(value, (value, value), 0)
        case expr.Draw(distribution):
            mean, variance, support, sampler = distribution._law()
            known = mean if math.isfinite(mean) else None
            return Quantity(known, support, variance, _is_continuous(sampler))
    return UNKNOWN


def _is_continuous(sampler: object) -> bool:
    if isinstance(sampler, list):
        return all(_is_continuous(part) for part, _ in sampler)
    if not isinstance(sampler, Sampler) or sampler.is_whole:
        return False
    is_observed = isinstance(sampler.parameters, bytes) and not sampler.scipy
    return not is_observed or bool(np.diff(_points(sampler)[1]).all())


def _points(table: Any) -> Any:
    return np.frombuffer(table.parameters).reshape(-1, 2).T


def merged(ends: Outcomes) -> Quantity:
    """One quantity for all the outcomes."""
    parts = [(quantity(end), chance) for end, chance in ends]
    means = [part.mean * chance for part, chance in parts if part.mean is not None]
    return Quantity(
        math.fsum(means) if len(means) == len(parts) else None,
        (min(part.range[0] for part, _ in parts), max(part.range[1] for part, _ in parts)),
        origins=frozenset().union(*(part.origins for part, _ in parts)),
    )


def divided(ends: Outcomes, thresholds: Sequence[float] = ()) -> Outcomes:
    """The outcomes, with each fresh draw split into its values, or else at the thresholds."""
    return [
        (part, chance * share)
        for end, chance in ends
        for part, share in (
            _parts(end.distribution, tuple(sorted(set(thresholds))))
            if isinstance(end, expr.Draw)
            else [(end, 1.0)]
        )
    ]


@lru_cache(256)
def _parts(draw: Distribution, thresholds: tuple[float, ...]) -> Outcomes:
    _, variance, (low, high), sampler = draw._law()
    cuts = [cut for cut in thresholds if low < cut < high]
    try:
        if isinstance(sampler, Sampler) and sampler.is_whole and variance < _WIDEST_LISTED:
            return _values(sampler)
        if cuts and _is_continuous(sampler):
            laws = (between(sampler, bounds) for bounds in pairwise([low, *cuts, high]))
            return [
                (Quantity(mean if math.isfinite(mean) else None, support, spread, True), mass)
                for mass, (mean, spread, support, _) in laws
                if mass > 0
            ]
    except ModelError:  # SciPy has failed, so the draw stays whole
        pass
    return [(expr.Draw(draw), 1.0)]


def _values(count: Sampler) -> Outcomes:
    if count.name == "integer" and count.bounds == UNBOUNDED:
        low, high = map(int, count.parameters)
        return [(expr.Number(value), 1 / (high - low + 1)) for value in range(low, high + 1)]
    with scipy_errors():
        shares, values = _points(tabulated(Window(frozen(*count.scipy), count.bounds)).sampler)
    masses = zip(values[::2].tolist(), np.diff(shares)[::2].tolist(), strict=True)
    return [(expr.Number(value), mass) for value, mass in masses if mass > 1e-14]


def operate(name: str, operands: Sequence[Expr]) -> Expr:
    """`name` is a sign of `Arithmetic` or the name of a `Function`."""
    if name == "number":
        return operands[0]
    if len(numbers := [each for each in operands if isinstance(each, expr.Number)]) == len(
        operands
    ):
        try:
            return expr.Number(folding.fold(name, numbers).value)
        except UndefinedError:
            return UNKNOWN
    known = [quantity(operand) for operand in operands]
    if name in ("min", "max"):
        return _extreme(min if name == "min" else max, operands)
    if name == "neg":
        name, known = "-", [quantity(expr.Number(0)), *known]
    if name.isalpha():
        return Quantity(range=ranges.of_function(name, [each.range for each in known]))
    return _arithmetic(name, *known)


def _arithmetic(sign: str, left: Quantity, right: Quantity) -> Quantity:
    bounds, origins = ranges.of_sign(sign, left.range, right.range), left.origins | right.origins
    are_independent = left.origins.isdisjoint(right.origins)
    one, other, mean, variance = left.mean, right.mean, None, None
    if sign == "/" and other and right.range == (other, other):
        sign, other = "*", 1 / other
    if one is None or other is None or not math.isfinite(one + other):
        return Quantity(range=bounds)
    if sign in ("+", "-"):
        mean = one + other if sign == "+" else one - other
    elif sign == "*" and are_independent:
        mean = one * other
    if mean is not None and are_independent and None not in (left.variance, right.variance):
        first, second = left.variance or 0, right.variance or 0
        product = first * second + first * other * other + second * one * one
        variance = product if sign == "*" else first + second
    return Quantity(mean, bounds, variance, False, origins)


def _extreme(pick: Callable[..., float], operands: Sequence[Expr]) -> Expr:
    """The operand that is sure to be the least, or the greatest, if there is one."""
    lows, highs = zip(*(quantity(operand).range for operand in operands), strict=True)
    for at, operand in enumerate(operands):
        own, rest = (highs[at], lows) if pick is min else (lows[at], highs)
        if pick([own, *rest[:at], *rest[at + 1 :]]) == own:
            return operand
    return Quantity(range=(pick(lows), pick(highs)))


def compare(sign: str, left: Expr, right: Expr) -> bool | None:
    """None if it depends on what is not known."""
    if isinstance(left, expr.Number | expr.Label) and isinstance(right, expr.Number | expr.Label):
        return folding.holds(sign, left, right)
    one, other = quantity(left), quantity(right)
    low, high = ranges.of_sign("-", one.range, other.range)
    is_known = None not in (one.mean, other.mean) or expr.Number in (type(left), type(right))
    are_independent = is_known and one.origins.isdisjoint(other.origins)
    is_smooth = are_independent and (one.is_continuous or other.is_continuous)
    differences = [-1] * (low < 0) + [0] * (low <= 0 <= high and not is_smooth) + [1] * (high > 0)
    results = {folding.COMPARISONS[sign](difference, 0) for difference in differences}
    return results.pop() if len(results) == 1 else None
