"""Writing a figure with the digits that its half-width supports, and no more."""

import math

UNDEFINED = "-"

_DIGITS = 4  # significant digits of a figure that has no interval
_PERCENTILE_DIGITS = 3  # percentiles are read from a histogram, to 0.5%
_NOISE = 1e-10  # a half-width this far below its mean comes from rounding, not from chance
_FIXED_DECIMALS = 6
_FIXED_BELOW = 1e12


def format_number(value: float, digits: int = _DIGITS) -> str:
    """A number without an interval. The whole part is never rounded away."""
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else str(value)
    if value == 0:
        return "0"
    if not 10.0 ** (digits - _FIXED_DECIMALS - 1) <= abs(value) < _FIXED_BELOW:
        return f"{value:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - _exponent(value))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def rounded(
    mean: float, half_width: float, *, percent: bool = False, percentile: bool = False
) -> tuple[str, str]:
    """The mean and its half-width, both ending at the same digit; no half-width if it has none.

    The half-width keeps one significant digit, or two if the first is 1 or 2.
    """
    scale, suffix = (100, "%") if percent and not math.isnan(mean) else (1, "")
    mean, margin = mean * scale, half_width * scale
    if not _NOISE * abs(mean) < margin < math.inf:
        return format_number(mean, _PERCENTILE_DIGITS if percentile else _DIGITS) + suffix, ""
    place = _exponent(margin / 2.95)
    if percentile and mean:
        place = max(place, _exponent(mean) - _PERCENTILE_DIGITS + 1)
    return _to_place(mean, place) + suffix, "±" + _to_place(max(margin, 10.0**place), place)


def _exponent(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _to_place(value: float, place: int) -> str:
    """`value` rounded to a multiple of 10 ** `place`."""
    value = round(value, -place) + 0.0  # adding zero takes the sign off -0.0
    if place >= -_FIXED_DECIMALS and abs(value) < _FIXED_BELOW:
        return f"{value:,.{max(0, -place)}f}"
    return f"{value:.{max(0, _exponent(value) - place)}e}" if value else "0"
