"""Arithmetic on constants. It is done in fractions and rounded once, so `3 * 0.1` is 0.3.

Each function raises UndefinedError where there is no result. A fraction that grows too long is
rounded, which bounds the time.
"""

import math
import operator
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, InvalidOperation, Overflow
from fractions import Fraction
from typing import Any

from qsim.expr import elementary
from qsim.expr.leaves import Label, Number
from qsim.expr.messages import UndefinedError

Exact = Fraction | float
"""A float only if it is infinite."""

_MOST_BITS = 8192
_DIGITS = Context(prec=40)  # the C library's pow and log differ between systems in the last bit

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def number(value: Exact) -> Number:
    if isinstance(value, float) and not math.isfinite(value):
        return Number(value)
    exact = Fraction(value)
    try:
        rounded = float(exact)
    except OverflowError:
        rounded = math.inf if exact > 0 else -math.inf
    if _bits(exact) <= 4 * _MOST_BITS:
        return Number(rounded, exact)
    return Number(rounded, Fraction(rounded) if math.isfinite(rounded) else _too_large())


def exact(constant: Number) -> Exact:
    if constant.exact is not None:
        return constant.exact
    return (
        Fraction(repr(float(constant.value))) if math.isfinite(constant.value) else constant.value
    )


def _too_large() -> Fraction:
    raise UndefinedError("this is too large")


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Exact, exponent: Exact) -> Exact:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    if is_whole and isinstance(base, Fraction) and _bits(base) * abs(int(exponent)) <= _MOST_BITS:
        return base ** int(exponent)
    return Fraction(float(_DIGITS.power(Decimal(float(base)), Decimal(float(exponent)))))


def _log(value: Exact) -> Exact:
    if value <= 0:
        raise ValueError
    return float(_DIGITS.ln(Decimal(float(value))))


def _whole(rounding: Callable[[Any], int]) -> Callable[[Exact], Exact]:
    return lambda value: rounding(value) if isinstance(value, Fraction) else value


def _turning(function: Callable[[float], Any]) -> Callable[[Exact], Exact]:
    return lambda value: float(function(float(value))) if math.isfinite(value) else math.nan


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "round": _whole(round),
    "sqrt": math.sqrt,
    "log": _log,
    "sin": _turning(elementary.sin),
    "cos": _turning(elementary.cos),
}


def fold(operation: str, operands: Sequence[Number]) -> Number:
    """`operation` is a sign of `Arithmetic` or the name of a `Function`."""
    try:
        result = _OPERATIONS[operation](*map(exact, operands))
    except ZeroDivisionError:
        raise UndefinedError("this divides by zero") from None
    except (OverflowError, Overflow):
        result = _too_large()
    except (ValueError, InvalidOperation):
        result = math.nan
    if result != result:
        raise UndefinedError("this is not a real number")
    return number(result)


def holds(sign: str, left: Number | Label, right: Number | Label) -> bool:
    if isinstance(left, Number) and isinstance(right, Number):
        return bool(COMPARISONS[sign](exact(left), exact(right)))
    return bool(COMPARISONS[sign](left.text, right.text))
