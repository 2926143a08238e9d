"""The distributions of whole numbers."""

import math
from collections.abc import Iterator
from typing import Annotated

from qsim.model.distributions.base import Distribution
from qsim.model.distributions.law import FROM_ZERO, Law, Sampler, constant
from qsim.model.errors import Mistake
from qsim.model.fields.numbers import (
    JOBS,
    PROBABILITY,
    number,
)
from qsim.model.fields.part import part
from qsim.model.limits import MAX_JOBS


@part
class Integer(Distribution):
    """Every whole number between two bounds is as likely.

    Args:
        low: The smallest value.
        high: The largest value, which can be drawn too.
    """

    _key, _listed = "integer", ("low", "high")
    _is_whole = True
    low: Annotated[int, number(-(10**15), 10**15, whole=True, is_time=True)]
    high: Annotated[int, number(-(10**15), 10**15, whole=True, is_time=True)]

    def _conflicts(self) -> Iterator[Mistake]:
        if self.low > self.high:
            yield Mistake(f"low ({self.low}) is above high ({self.high})")

    def _untruncated(self) -> Law:
        low, high = self.low, self.high
        if low == high:
            return constant(low)
        sampler = Sampler("integer", (low, high), ("randint", low, high + 1), is_whole=True)
        return Law((low + high) / 2, ((high - low + 1) ** 2 - 1) / 12, (low, high), sampler)


@part
class Poisson(Distribution):
    """A Poisson count: 0, 1, 2 and so on.

    Args:
        mean: The mean.
    """

    _key, _listed = "poisson", ("mean",)
    _is_whole = True
    mean: Annotated[float, number(0, MAX_JOBS)]

    def _untruncated(self) -> Law:
        sampler = Sampler("poisson", (self.mean,), ("poisson", self.mean), is_whole=True)
        return Law(self.mean, self.mean, FROM_ZERO if self.mean else (0, 0), sampler)


@part
class Binomial(Distribution):
    """The number of successes in n independent trials.

    Args:
        n: The number of trials.
        p: The probability of success in each.
    """

    _key, _listed = "binomial", ("n", "p")
    _is_whole = True
    n: Annotated[int, JOBS]
    p: Annotated[float, PROBABILITY]

    def _untruncated(self) -> Law:
        n, p = self.n, self.p
        if n == 0 or p in (0, 1):
            return constant(n * p)
        sampler = Sampler("binomial", (n, p), ("binom", n, p), is_whole=True)
        return Law(n * p, n * p * (1 - p), (0, n), sampler)


@part
class Geometric(Distribution):
    """The number of trials up to and including the first success: 1, 2, 3 and so on.

    Args:
        p: The probability of success in each.
    """

    _key, _listed = "geometric", ("p",)
    _is_whole = True
    p: Annotated[float, number(1e-12, 1)]

    def _untruncated(self) -> Law:
        if self.p == 1:
            return constant(1)
        sampler = Sampler("geometric", (self.p,), ("geom", self.p), is_whole=True)
        return Law(1 / self.p, (1 - self.p) / self.p**2, (1, math.inf), sampler)
