"""A model's own tick: a time of which its constant durations are whole multiples.

The core counts in ticks, where sums of constants are exact. Every tolerance here is relative, and
no larger than the rounding of the few operations that a user's arithmetic may have had.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from heapq import nsmallest
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_CLOSE = 2e-15
_SNAP = 2 * _CLOSE  # a ratio that was close enough must still be after it is multiplied
_LARGEST_DENOMINATOR = 10**6
_MOST_PARTS = 10**9
_BY_CHANCE = 10**12  # an arbitrary double is often close to a p / q with p * q above this
_SAMPLE = 32
_EXACT = 2**53


class Tick:
    """`reference / parts`. Without a reference it is the model's unit, and nothing is snapped."""

    def __init__(self, reference: float | None = None, parts: int = 1) -> None:
        self.reference, self.parts = reference, parts
        self.numerator, self.denominator = float(reference or 1), float(parts)
        if reference is not None:
            on_paper = Fraction(repr(reference)) / parts
            if max(on_paper.numerator, on_paper.denominator) < _EXACT:
                self.numerator, self.denominator = map(float, on_paper.as_integer_ratio())
        self.per_unit = self.denominator / self.numerator

    def count(self, time: float) -> float:
        """A time in ticks: a whole number if it is one on paper."""
        if self.reference is None:
            return time
        ticks = time * self.denominator / self.numerator
        whole = round(ticks, 0)
        return whole if abs(ticks - whole) <= _SNAP * ticks else ticks

    def count_all(self, times: ArrayLike) -> Floats:
        ticks = np.asarray(times, dtype=np.float64) * self.denominator / self.numerator
        if self.reference is None:
            return ticks
        whole = np.rint(ticks)
        return np.where(abs(ticks - whole) <= _SNAP * ticks, whole, ticks)

    def time(self, ticks: float) -> float:
        return ticks * self.numerator / self.denominator

    def refined(self, times: Floats) -> "Tick":
        """A tick that also fits all of `times` if there is one, and otherwise this one."""
        times = times[times > 0]
        if not times.size:
            return self
        tick = self if self.reference is not None else Tick(float(times.min()))
        while (misfits := times[tick.count_all(times) % 1 != 0]).size:
            ratio = _simplest_ratio(tick.count(float(misfits.min())))
            if ratio is None or ratio[1] == 1 or not _is_affordable(tick.parts * ratio[1], ratio):
                return self
            tick = Tick(tick.reference, tick.parts * ratio[1])
        return tick


class ConstantCollector(Tick):
    """Stands in for the tick in the first pass, and collects the times that it is given."""

    def __init__(self) -> None:
        super().__init__()
        self.constants: set[float] = set()
        self.listed: list[Floats] = []

    def count(self, time: float) -> float:
        self.constants.add(float(time))
        return time

    def count_all(self, times: ArrayLike) -> Floats:
        self.listed.append(np.asarray(times, dtype=np.float64))
        return self.listed[-1]

    def best_tick(self) -> Tick:
        """The tick that fits most constants. Each list of instants then refines it, if all of
        that list can be made to fit."""
        return reduce(Tick.refined, self.listed, _best_for(self.constants))


def _best_for(constants: Iterable[float]) -> Tick:
    """The tick that fits most of the constants. It divides the smallest, unless that is
    irrational, as a diagonal lane is, and another fits more."""
    times = sorted(time for time in constants if 0 < time < math.inf)
    if not times:
        return Tick()
    sample = _sample(times)
    reference, best = times[0], _divide(times[0], sample)
    for other in sample[1:]:
        if best.simple == len(sample):
            break
        if (division := _divide(other, sample))[:2] > best[:2]:
            reference, best = other, division
    return Tick(reference, best.parts if sample is times else _divide(reference, times).parts)


def _sample(times: list[float]) -> list[float]:
    """A few times to try as the reference: some from the whole range, and the roundest."""
    if len(times) <= _SAMPLE:
        return times
    typed = nsmallest(_SAMPLE // 2, times, key=lambda time: len(f"{time:.14e}".replace("0", "")))
    return sorted({*times[:: 2 * len(times) // _SAMPLE], *typed})


class _Division(NamedTuple):
    simple: int
    """The times that fit, by a ratio too simple to be chance."""
    fitted: int
    parts: int


def _divide(reference: float, times: Iterable[float]) -> _Division:
    """Into how many parts to divide `reference`, so that most `times` are whole numbers of them.
    Simple ratios go first, so that an arbitrary double cannot use up the parts."""
    ratios = filter(None, (_simplest_ratio(time / reference) for time in times))
    simple, fitted, parts = 0, 0, 1
    for ratio in sorted(ratios, key=lambda ratio: (not _is_simple(ratio), ratio[1])):
        finer = math.lcm(parts, ratio[1])
        if finer == parts or _is_affordable(finer, ratio):
            simple, fitted, parts = simple + _is_simple(ratio), fitted + 1, finer
    return _Division(simple, fitted, parts)


def _is_simple(ratio: tuple[int, int]) -> bool:
    return ratio[0] * ratio[1] <= _BY_CHANCE


def _is_affordable(parts: int, ratio: tuple[int, int]) -> bool:
    """Whether to accept so many parts. The finer the tick, the sooner the clock loses exactness."""
    return parts <= (_MOST_PARTS if _is_simple(ratio) else _LARGEST_DENOMINATOR)


def _simplest_ratio(value: float) -> tuple[int, int] | None:
    """The first convergent of the continued fraction that is close to `value`."""
    if not 0 < value < math.inf:
        return None
    rest, divisor = value.as_integer_ratio()
    p_before, q_before, p, q = 0, 1, 1, 0
    while divisor:
        term, rest, divisor = rest // divisor, divisor, rest % divisor
        p_before, q_before, p, q = p, q, term * p + p_before, term * q + q_before
        if q > _LARGEST_DENOMINATOR:
            return None
        if abs(p / q - value) <= _CLOSE * value:
            break
    return p, q
