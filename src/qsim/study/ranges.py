"""Ranges as they are typed: `2..6`, `0.5..2:0.25`, and for any real number `0.5..2:any`."""

import re
from decimal import Decimal

from qsim.study.errors import StudyError

MOST_POINTS = 100_000

_NUMBER = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::(?:{_NUMBER}|\s*(any)\s*))?", re.IGNORECASE)
_FINE_STEPS = 1000


def range_values(text: str, *, has_reals: bool = False) -> list[float] | None:
    """Both ends and all between, or None if the text is no range.

    The arithmetic is decimal, so that 0.1..0.3:0.1 ends on 0.3. The real numbers of a range are
    those of the round step that gives it 1,000 to 10,000 values.
    """
    if not (match := _RANGE.fullmatch(text)):
        return None
    first, last, step = (Decimal(part or 1) for part in match.groups()[:3])
    if match[4]:
        if not has_reals:
            raise StudyError(f"{text!r}: only optimize takes any number; give a step, as in :0.5")
        step = Decimal(10) ** ((abs(last - first) or Decimal(1)) / _FINE_STEPS).adjusted()
    if step <= 0 or abs(last - first) >= MOST_POINTS * step:
        raise StudyError(f"a range needs a positive step and at most {MOST_POINTS:,} values")
    steps = range(int(abs(last - first) // step) + 1)
    points = [first + index * step.copy_sign(last - first) for index in steps]
    if match[4] and points[-1] != last:
        points.append(last)
    return [int(point) if point == int(point) else float(point) for point in points]
