"""The quantile of Student's t distribution.

SciPy has it, but importing `scipy.special` takes nearly three times as long as importing NumPy,
which every `qsim run` would pay. The tests hold this one to SciPy's. It uses only arithmetic and
square roots, which have the same bits on every system, as a C library's `cos` and `exp` do not.
Formula numbers are those of Abramowitz and Stegun, Handbook of Mathematical Functions.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from operator import mul

_MANY = 1000  # degrees of freedom from which the expansion's error is below rounding
_TERMS = 200  # of a power series; enough for a normal quantile of 8


@lru_cache(maxsize=1024)
def t_factor(confidence: float, degrees: int) -> float:
    """The t for which P(|T| <= t) is `confidence`; nan without a degree of freedom."""
    if degrees < 1:
        return math.nan
    if degrees >= _MANY:
        return _expanded(_normal_factor(confidence), degrees)
    angle = _root(lambda angle: _student(angle, degrees), confidence, math.pi / 2)
    return math.sqrt(degrees) * _sin(angle) / _sin(math.pi / 2 - angle)


@lru_cache(maxsize=8)
def _normal_factor(confidence: float) -> float:
    return _root(_normal, confidence, 8.5)


def _expanded(z: float, degrees: int) -> float:
    """The expansion around the normal quantile (26.7.5)."""
    s = z * z
    terms = (
        1,
        (s + 1) / 4,
        ((5 * s + 16) * s + 3) / 96,
        (((3 * s + 19) * s + 17) * s - 15) / 384,
        ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160,
    )
    return z * math.fsum(term / degrees**power for power, term in enumerate(terms))


def _root(curve: Callable[[float], tuple[float, float]], height: float, most: float) -> float:
    """Newton's method from 0 on a rising, concave curve, which gives its value and slope.

    Every step falls short of the root, so the first that does not go forward ends the search.
    """
    x = 0.0
    while True:
        value, slope = curve(x)
        if not slope or not x < (further := x + (height - value) / slope) < most:
            return x
        x = further


def _normal(z: float) -> tuple[float, float]:
    """P(|Z| <= z) and its slope (26.2.11)."""
    slope = math.sqrt(2 / math.pi) / _series([z * z / (2 * k) for k in range(1, _TERMS)])
    return slope * z * _series([z * z / (2 * k + 1) for k in range(1, _TERMS)]), slope


def _student(angle: float, degrees: int) -> tuple[float, float]:
    """P(|T| <= t) and its slope, at the angle whose tangent is t / sqrt(degrees) (26.7.3-4)."""
    cosine = _sin(math.pi / 2 - angle) if angle else 1.0
    odd = degrees % 2
    term = cosine if odd else 1.0
    total = 0.0
    for k in range(2 + odd, degrees + 1, 2):
        total += term
        term *= cosine * cosine * (k - 1) / k
    total, slope = total * _sin(angle), degrees * term / cosine
    return (2 * (angle + total) / math.pi, 2 * slope / math.pi) if odd else (total, slope)


def _sin(x: float) -> float:
    return x * _series([-x * x / (k * (k + 1)) for k in range(2, 26, 2)])


def _series(ratios: list[float]) -> float:
    """The sum of 1 and the terms that follow from it by these ratios."""
    return math.fsum(accumulate(ratios, mul, initial=1.0))
