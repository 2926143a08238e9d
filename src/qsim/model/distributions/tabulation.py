"""Tables of the inverse of SciPy's distributions. SciPy is imported only when one is needed."""

import math
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.model.distributions.law import Bounds, Law, piecewise
from qsim.model.errors import ModelError

Array = NDArray[np.float64]

TOLERANCE = 1e-5
"""A table's error in probability, as a share of the smaller tail."""
TAIL = 1e-10
"""The probability that a table leaves out at each end, and the error that is always allowed."""
MOST_POINTS = 500_000
MOST_SECONDS = 60
_MOST_LEFT_OUT = 1e-5  # of a discrete distribution whose tail is too long for a table
_TAILS = np.array([*np.geomspace(TAIL, 0.01, 9), 0.1, 0.25, 0.4])


def frozen(name: str, *arguments: float) -> Any:
    from scipy import stats

    return getattr(stats, name)(*arguments)


def is_discrete(reference: Any) -> bool:
    return hasattr(reference.dist, "pmf")


@contextmanager
def scipy_errors() -> Iterator[None]:
    """Far in a tail SciPy warns freely, and for extreme parameters it may raise."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            yield
        except ModelError:
            raise
        except (ArithmeticError, ValueError, RuntimeError, TypeError, MemoryError) as error:
            raise ModelError(f"SciPy cannot work out this distribution: {error}") from None


class Window:
    """A frozen distribution, given that a draw lies between two bounds, both included."""

    def __init__(self, reference: Any, bounds: Bounds) -> None:
        self.reference = reference
        least, most = map(float, reference.support())
        self.low, self.high = max(bounds[0], least), min(bounds[1], most)
        if is_discrete(reference):
            self.low, self.high = float(np.ceil(self.low)), float(np.floor(self.high))
        before = self.low - is_discrete(reference)
        self.below, self.above = float(reference.cdf(before)), float(reference.sf(self.high))
        # Probabilities near 1 have lost the digits of the upper tail, so count from that end.
        self._is_upper = self.below > 0.5
        self._start = float(reference.sf(before)) if self._is_upper else self.below
        self.mass = self._start - self.above if self._is_upper else 1 - self.above - self.below
        if self.above > 0.5:
            self.mass = float(reference.cdf(self.high)) - self.below

    def shares(self, values: Array) -> Array:
        """The distribution function."""
        if self._is_upper:
            return np.asarray((self._start - self.reference.sf(values)) / self.mass)
        return np.asarray((self.reference.cdf(values) - self._start) / self.mass)

    def quantiles(self, tails: Array) -> tuple[Array, Array]:
        """The values that leave these shares below them, and those that leave them above."""
        ppf, isf, parts = self.reference.ppf, self.reference.isf, tails * self.mass
        lower = isf(self._start - parts) if self._is_upper else ppf(self.below + parts)
        upper = ppf(self.below + self.mass - parts) if self.above > 0.5 else isf(self.above + parts)
        return np.clip(lower, self.low, self.high), np.clip(upper, self.low, self.high)


def tabulated(window: Window) -> Law:
    """The law of the table, whose moments are those of what is drawn from it."""
    law = _steps(window) if is_discrete(window.reference) else _lines(window)
    if not max(map(abs, law.support)) < 1e200:
        raise ModelError("its draws are too large to simulate")
    return law._replace(support=(window.low, window.high))


def with_heavy_tails(law: Law, reference: Any) -> Law:
    """A table or a sum ends somewhere, and so has moments that an endless tail may lack."""
    if math.inf not in map(abs, law.support):
        return law
    least, lower, upper, most = reference.ppf([TAIL, 0.25, 0.75, 1 - TAIL])
    if most - least < 100 * (upper - lower):  # SciPy's moments may be slow, or nan for no cause
        return law
    mean, variance = reference.stats()
    if not math.isfinite(mean):  # it is nan if both tails are endless
        return law._replace(mean=sum(law.support), variance=math.inf)
    return law if math.isfinite(variance) else law._replace(variance=math.inf)


def _lines(window: Window) -> Law:
    """Halve each interval until the straight line is true at its middle."""
    x = np.unique([*np.concatenate(window.quantiles(_TAILS)), window.low, window.high])
    x = x[np.isfinite(x)]
    u, deadline = window.shares(x), time.monotonic() + MOST_SECONDS
    if not (len(x) > 1 and np.isfinite(u).all() and u[0] < 1e-6 and u[-1] > 1 - 1e-6):
        raise ModelError("SciPy gives no usable quantiles for this distribution")
    is_open = np.ones(len(x) - 1, bool)
    while is_open.any():
        [at] = np.nonzero(is_open)
        middles = (x[at] + x[at + 1]) / 2
        shares = np.empty(len(at))
        for start in range(0, len(at), 200):
            if len(x) > MOST_POINTS or time.monotonic() > deadline:
                raise ModelError(
                    "SciPy's distribution function is too rough or too slow for a table"
                )
            shares[start : start + 200] = window.shares(middles[start : start + 200])
        shares = np.clip(shares, u[at], np.maximum(u[at], u[at + 1]))
        if np.isnan(shares).any():
            raise ModelError("SciPy gives no distribution function for some of its values")
        allowed = TOLERANCE * np.maximum(np.minimum(shares, 1 - shares), 0) + TAIL
        is_rough = np.abs(shares - (u[at] + u[at + 1]) / 2) > allowed
        is_rough |= u[at + 1] - u[at] > 0.002  # a line across an inflection is true at its middle
        is_open[at] = is_rough & (x[at] < middles) & (middles < x[at + 1])
        is_open = np.insert(is_open, at + 1, is_open[at])
        x, u = np.insert(x, at + 1, middles), np.insert(u, at + 1, shares)
    return piecewise(np.maximum.accumulate(u), x)


def _steps(window: Window) -> Law:
    """List the values from the middle outwards, until they hold all the probability."""
    middle, reach = window.reference.mean(), 32
    middle = np.clip(np.round(middle) if math.isfinite(middle) else 0, window.low, window.high)
    while True:
        x = np.arange(max(middle - reach, window.low), min(middle + reach, window.high) + 1)
        masses = window.reference.pmf(x) / window.mass
        left_out = 1 - masses.sum()
        if not left_out > TAIL or len(x) > window.high - window.low or len(x) > MOST_POINTS / 4:
            break
        reach *= 2
    if not abs(left_out) < _MOST_LEFT_OUT:
        raise ModelError("it has too many likely values for a table")
    x, ends = x[masses > 0], np.cumsum(masses[masses > 0])
    return piecewise([0, *np.repeat(ends, 2)[:-1]], np.repeat(x, 2), is_whole=True)
