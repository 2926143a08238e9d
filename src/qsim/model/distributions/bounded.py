"""The continuous distributions between two bounds, and the constant."""

from collections.abc import Iterator
from typing import Annotated

from qsim.model.distributions.base import Distribution
from qsim.model.distributions.law import Law, Sampler, constant
from qsim.model.errors import Mistake
from qsim.model.fields.numbers import QUANTITY, number
from qsim.model.fields.part import part
from qsim.model.limits import MAX_MAGNITUDE

_BETA_SHAPE = number(1 / MAX_MAGNITUDE, 10**15)


@part
class Const(Distribution):
    """Always the same number. A model holds it as that number.

    Args:
        value: The number.
    """

    _key, _listed = "const", ("value",)
    value: Annotated[float, QUANTITY]

    def _untruncated(self) -> Law:
        return constant(self.value)


@part
class Uniform(Distribution):
    """Every value between two bounds is as likely.

    Args:
        low: The smallest value.
        high: The largest value.
    """

    _key, _listed = "uniform", ("low", "high")
    low: Annotated[float, QUANTITY]
    high: Annotated[float, QUANTITY]

    def _conflicts(self) -> Iterator[Mistake]:
        if self.low > self.high:
            yield Mistake(f"low ({self.low}) is above high ({self.high})")

    def _untruncated(self) -> Law:
        low, high = self.low, self.high
        sampler = (
            Sampler("uniform", (low, high), ("uniform", low, high - low)) if low < high else low
        )
        return Law((low + high) / 2, (high - low) ** 2 / 12, (low, high), sampler)


@part
class Tri(Distribution):
    """The triangular distribution.

    Args:
        low: The smallest value.
        mode: The most likely value.
        high: The largest value.
    """

    _key, _listed = "tri", ("low", "mode", "high")
    low: Annotated[float, QUANTITY]
    mode: Annotated[float, QUANTITY]
    high: Annotated[float, QUANTITY]

    def _conflicts(self) -> Iterator[Mistake]:
        return _out_of_order(self)

    def _untruncated(self) -> Law:
        low, mode, high = self.low, self.mode, self.high
        if low == high:
            return constant(low)
        variance = ((high - low) ** 2 + (mode - low) ** 2 + (high - mode) ** 2) / 36
        scipy = "triang", (mode - low) / (high - low), low, high - low
        sampler = Sampler("tri", (low, mode, high), scipy)
        return Law((low + mode + high) / 3, variance, (low, high), sampler)


@part
class Pert(Distribution):
    """The beta distribution of project planning, whose mean is (low + 4 mode + high) / 6.

    Args:
        low: The smallest value.
        mode: The most likely value.
        high: The largest value.
    """

    _key, _listed = "pert", ("low", "mode", "high")
    low: Annotated[float, QUANTITY]
    mode: Annotated[float, QUANTITY]
    high: Annotated[float, QUANTITY]

    def _conflicts(self) -> Iterator[Mistake]:
        return _out_of_order(self)

    def _untruncated(self) -> Law:
        peak = (self.mode - self.low) / ((self.high - self.low) or 1)
        return _beta(1 + 4 * peak, 5 - 4 * peak, self.low, self.high)


@part
class Beta(Distribution):
    """The beta distribution, stretched between two bounds.

    Args:
        a: The first shape. The mean is a / (a + b) of the way from low to high.
        b: The second shape.
        low: The smallest value.
        high: The largest value.
    """

    _key, _listed = "beta", ("a", "b")
    _spellings = (("a", "b", "low", "high"),)
    a: Annotated[float, _BETA_SHAPE]
    b: Annotated[float, _BETA_SHAPE]
    low: Annotated[float, QUANTITY] = 0
    high: Annotated[float, QUANTITY] = 1

    def _conflicts(self) -> Iterator[Mistake]:
        if self.low > self.high:
            yield Mistake(f"low ({self.low}) is above high ({self.high})")

    def _untruncated(self) -> Law:
        return _beta(self.a, self.b, self.low, self.high)


def _beta(a: float, b: float, low: float, high: float) -> Law:
    if low == high:
        return constant(low)
    width, share = high - low, a / (a + b)
    variance = width**2 * share * (b / (a + b)) / (a + b + 1)
    sampler = Sampler("beta", (a, b, low, high), ("beta", a, b, low, width))
    return Law(low + width * share, variance, (low, high), sampler)


def _out_of_order(draw: Tri | Pert) -> Iterator[Mistake]:
    if draw.low > draw.mode or draw.mode > draw.high:
        given = f"{draw.low}, {draw.mode}, {draw.high}"
        yield Mistake(f"low, mode and high must be in rising order, not {given}")
