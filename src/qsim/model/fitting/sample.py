"""Observed values, summarised for fitting."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_FEWEST_POINTS = 300
_MOST_DECIMALS = 6
_NARROW = 1e-5  # the width of an unrounded value's cell, as a share of the value or the spread
_COARSE = 1 / 30  # a resolution above this share of the spread shows in a histogram


class Points(NamedTuple):
    """Rising values, and how often each was seen."""

    values: Floats
    counts: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        distinct, counts = np.unique(values, return_counts=True)
        return cls(distinct, counts.astype(float))

    def merged(self, most: int) -> "Points":
        """About `most` points with the same mean. Neighbours merge in the middle, and hardly in
        the tails, which say most about a family. Zero stays by itself."""
        if len(self.values) <= most:
            return self
        shares = (np.cumsum(self.counts) - self.counts / 2) / self.counts.sum()
        even = np.arcsin(np.sqrt(shares)) * 2 / math.pi
        odds = np.log(shares / (1 - shares))
        place = np.floor(most * (0.8 * even + 0.2 * odds / np.ptp(odds)))
        is_first = (np.diff(place, prepend=-np.inf) > 0) | (self.values == 0)
        is_first[1:] |= self.values[:-1] == 0
        [starts] = np.nonzero(is_first)
        counts = np.add.reduceat(self.counts, starts)
        return Points(np.add.reduceat(self.values * self.counts, starts) / counts, counts)

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    @property
    def sd(self) -> float:
        return math.sqrt(np.average((self.values - self.mean) ** 2, weights=self.counts))


class Survival(NamedTuple):
    """The Kaplan-Meier estimate, which without censoring is the plain share of the values."""

    values: Floats
    above: Floats
    """The share that lies above each value."""
    doubt: Floats
    """How many times less sure that share is for the censoring (Hall and Wellner, 1980)."""


@dataclass(frozen=True)
class Sample:
    """A few hundred weighted points stand for any number of values, so that a fit takes the same
    time for all."""

    exact: Points
    censored: Points
    """The real values are larger than these."""
    resolution: float
    """The step of which all values are multiples, or 0."""
    spread: float
    """The distance between the quartiles, or the median if that is less."""

    @classmethod
    def of(cls, values: Floats, censored: Flags) -> Self:
        """With a point for each distinct value."""
        low, median, high = np.quantile(
            values[values != 0] if values.any() else 0, [0.25, 0.5, 0.75]
        )
        spread = min(high - low, median if values.min() >= 0 else math.inf) or np.std(values)
        resolution = _resolution(np.unique(values))
        return cls(
            Points.of(values[~censored]), Points.of(values[censored]), resolution, float(spread)
        )

    def merged(self) -> Self:
        """This moves a log-likelihood by less than 1, and an estimate by far less than chance."""
        most = max(_FEWEST_POINTS, 2 * math.isqrt(self.n))
        return replace(self, exact=self.exact.merged(most), censored=self.censored.merged(most))

    @property
    def counts(self) -> Floats:
        return np.concatenate([self.exact.counts, self.censored.counts])

    @property
    def values(self) -> Floats:
        return np.concatenate([self.exact.values, self.censored.values])

    def with_counts(self, counts: Floats) -> Self:
        """The same points, seen this many times each."""
        exact, censored = np.split(counts, [len(self.exact.values)])
        return replace(
            self,
            exact=self.exact._replace(counts=exact),
            censored=self.censored._replace(counts=censored),
        )

    @property
    def n(self) -> int:
        return round(float(self.counts.sum()))

    @property
    def zeros(self) -> int:
        return round(float(self.exact.counts[self.exact.values == 0].sum()))

    @property
    def has_negatives(self) -> bool:
        return bool(self.values.min() < 0)

    @property
    def is_rounded(self) -> bool:
        """Whether the resolution is coarse enough to matter."""
        has_ties = len(self.counts) < self.n
        return has_ties and self.resolution > _COARSE * self.spread > 0

    def widths(self, values: Floats) -> Floats:
        """A value stands for a cell around it, of this width."""
        size = np.where(values > 0, np.minimum(values, self.spread), self.spread)
        return np.maximum(self.resolution, _NARROW * size)

    @cached_property
    def survival(self) -> Survival:
        (values, counts), censored = self.exact, self.censored
        gone = np.concatenate([[0], np.cumsum(censored.counts)])
        before = gone[np.searchsorted(censored.values, values)]
        if self.is_rounded:  # those censored within a cell were at risk for half of it
            before = (before + gone[np.searchsorted(censored.values, values, "right")]) / 2
        at_risk = np.maximum(self.n - before - (np.cumsum(counts) - counts), 0.5)
        above = np.cumprod(1 - counts / at_risk)
        greenwood = np.cumsum(counts / at_risk / np.maximum(at_risk - counts, 0.5))
        return Survival(values, above, np.maximum(above * (1 + self.n * greenwood), 1))


def _resolution(distinct: Floats) -> float:
    """Decimals such as 0.5 and 15 come first, and then such steps as a second in minutes."""
    if len(distinct) < 2 or (largest := np.abs(distinct).max()) > 1e12:
        return 0.0
    steps = [10.0**-decimals for decimals in range(_MOST_DECIMALS + 1)]
    for step in (*steps, float(np.diff(distinct).min())):
        if largest < step * 1e12:
            multiples = np.round(distinct / step)
            if np.abs(distinct / step - multiples).max() < 1e-4 and np.diff(multiples).all():
                return float(f"{step * np.gcd.reduce(multiples.astype(np.int64)):.12g}")
    return 0.0
