"""The quantile of Student's t distribution.

SciPy has it, but importing `scipy.special` takes nearly three times as long as importing NumPy,
which every `qsim run` would pay. The tests hold this one to SciPy's. Formula numbers are those of
Abramowitz and Stegun, Handbook of Mathematical Functions.
"""

import math
from functools import lru_cache
from statistics import NormalDist

_MANY = 1000  # degrees of freedom from which the expansion's error is below rounding


@lru_cache(maxsize=1024)
def t_factor(confidence: float, degrees: int) -> float:
    """The t for which P(|T| <= t) is `confidence`; nan without a degree of freedom."""
    if degrees < 1:
        return math.nan
    z = -NormalDist().inv_cdf((1 - confidence) / 2)
    return _expanded(z, degrees) if degrees >= _MANY else _solved(confidence, z, degrees)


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
    return z * sum(term / degrees**power for power, term in enumerate(terms))


def _solved(confidence: float, z: float, degrees: int) -> float:
    """Newton's method on the angle whose tangent is t / sqrt(degrees).

    The probability is concave in that angle and z is below t, so every step falls short of the
    root, and the first one that does not go forward marks the limit of rounding.
    """
    ratio = math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2))
    peak = 2 * ratio / math.sqrt(math.pi)
    angle = math.atan(z / math.sqrt(degrees))
    while True:
        slope = peak * math.cos(angle) ** (degrees - 1)
        further = angle + (confidence - _probability(angle, degrees)) / slope
        if not angle < further < math.pi / 2:
            return math.sqrt(degrees) * math.tan(angle)
        angle = further


def _probability(angle: float, degrees: int) -> float:
    """P(|T| <= t) as a finite sum (26.7.3 and 26.7.4)."""
    cosine = math.cos(angle)
    odd = degrees % 2
    term = cosine if odd else 1.0
    total = 0.0
    for k in range(2 + odd, degrees + 1, 2):
        total += term
        term *= cosine * cosine * (k - 1) / k
    total *= math.sin(angle)
    return 2 * (angle + total) / math.pi if odd else total
