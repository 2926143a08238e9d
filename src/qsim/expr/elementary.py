"""log, exp, sin and cos of arrays from + - * / alone, so that every CPU gives the same bits.

NumPy and the C library pick their versions by CPU, and those differ in the last bit.
"""

import math
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Constants in parts, of which the first have so few bits that their whole multiples are exact.
_LN2 = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_HALF_PI = 1.57079632673412561417e00, 6.07710050630396597660e-11, 2.02226624879595063154e-21
_ATANH = [2 / n for n in range(3, 27, 2)]
_EXP = [1 / math.factorial(n) for n in range(16)]
_SIN, _COS = ([(-1) ** n / math.factorial(2 * n + odd) for n in range(10)] for odd in (1, 0))
_MOST_SQUARINGS = 10


def _series(x: Floats, coefficients: list[float]) -> Floats:
    return reduce(lambda total, next_: total * x + next_, reversed(coefficients), np.zeros(()))


def log(x: ArrayLike) -> Floats:
    """For x = (1 + f) 2^e with f near 0, ln(1 + f) = 2 atanh(f / (2 + f))."""
    x = np.asarray(x, dtype=np.float64)
    mantissa, exponent = np.frexp(x)
    is_low = mantissa < math.sqrt(0.5)
    f, e = mantissa * (1 + is_low) - 1, exponent - is_low
    s = f / (2 + f)
    found = e * _LN2[0] + (f - (s * (f - s * s * _series(s * s, _ATANH)) - e * _LN2[1]))
    return np.where(x > 0, np.where(x == np.inf, x, found), np.nan)


def exp(x: Floats) -> Floats:
    x = np.clip(x, -800, 800)
    k = np.rint(np.nan_to_num(x) / sum(_LN2))
    return np.asarray(np.ldexp(_series(x - k * _LN2[0] - k * _LN2[1], _EXP), k.astype(np.intc)))


def power(base: ArrayLike, exponent: ArrayLike) -> Floats:
    """Small whole powers are products, so that they are exact where they can be."""
    x, y = np.broadcast_arrays(np.asarray(base, np.float64), np.asarray(exponent, np.float64))
    product, square = np.ones(x.shape), x
    for bit in range(_MOST_SQUARINGS):
        product = np.where(abs(y) // 2**bit % 2 == 1, product * square, product)
        square = square * square
    sign = np.where(x >= 0, 1, np.where(y % 1 == 0, 1 - 2 * (y % 2), np.nan))
    general = np.where((x == 0) & (y > 0), 0, sign * exp(y * log(abs(x))))
    general = np.where(y == 0.5, np.sqrt(x), general)
    is_small = (y % 1 == 0) & (abs(y) < 2**_MOST_SQUARINGS)
    found = np.where(is_small, np.where(y < 0, 1 / product, product), general)
    return np.where(np.isnan(x) | ((x == 0) & (y < 0)), np.nan, found)


def sin(x: ArrayLike, quarter_turns: int = 0) -> Floats:
    x = np.asarray(x, dtype=np.float64)
    k = np.rint(x / sum(_HALF_PI))
    r = np.clip(x - k * _HALF_PI[0] - k * _HALF_PI[1] - k * _HALF_PI[2], -1, 1)
    k = k + quarter_turns
    found = np.where(k % 2 == 0, r * _series(r * r, _SIN), _series(r * r, _COS))
    return np.asarray(np.where(k % 4 < 2, found, -found))


def cos(x: ArrayLike) -> Floats:
    return sin(x, 1)
