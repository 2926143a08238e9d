"""Interval arithmetic: bounds on a result from bounds on its operands."""

import math
from collections.abc import Sequence

from qsim.expr.tree import UNBOUNDED, Range

_POSITIVE: Range = (0, math.inf)


def of_sign(sign: str, left: Range, right: Range) -> Range:
    if sign == "+":
        return _around(left[0] + right[0], left[1] + right[1])
    if sign == "-":
        return _around(left[0] - right[1], left[1] - right[0])
    if sign == "*":
        return _around(*(a * b if a and b else 0 for a in left for b in right))
    if sign == "%":
        return min(right[0], 0), max(right[1], 0)
    if sign == "^":
        return _POSITIVE if left[0] >= 0 else UNBOUNDED
    if right[0] <= 0 <= right[1]:
        return _POSITIVE if left[0] >= 0 == right[0] else UNBOUNDED
    quotient = _around(*(a / b for a in left for b in right))
    return quotient if sign == "/" else of_function("floor", [quotient])


def of_function(name: str, operands: Sequence[Range]) -> Range:
    lows, highs = zip(*operands, strict=True)
    low, high = operands[0]
    match name:
        case "min":
            return min(lows), min(highs)
        case "max":
            return max(lows), max(highs)
        case "neg":
            return -high, -low
        case "abs":
            return max(low, -high, 0), max(-low, high)
        case "floor" | "ceil" | "round":
            return (low // 1 if math.isfinite(low) else low), (
                -(-high // 1) if math.isfinite(high) else high
            )
        case "sqrt":
            return math.sqrt(max(low, 0)), math.sqrt(max(high, 0))
        case "sin" | "cos":
            return -1, 1
        case "log":
            return _POSITIVE if low >= 1 else UNBOUNDED
    return UNBOUNDED


def _around(*corners: float) -> Range:
    return UNBOUNDED if any(map(math.isnan, corners)) else (min(corners), max(corners))
