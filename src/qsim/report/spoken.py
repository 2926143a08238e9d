"""Times and rates in the units that people would say: "4.1 h", "3 an hour"."""

import math
from typing import NamedTuple

from qsim.expr.units import SECONDS, UNITS
from qsim.study.analysis.rounding import UNDEFINED, format_number

DIGITS = 3

# Each unit, with the number of seconds from which it is used.
_TIMES = (("d", 172_800), ("h", 7200), ("min", 120), ("s", 0.1), ("ms", 1e-4), ("us", 1e-7))
_TIME_WORDS = {"d": "days", "wk": "weeks", "us": "µs"}
_ONE = {"days": "day", "weeks": "week", "months": "month", "years": "year", "shifts": "shift"}
# Each unit, with the jobs an hour from which it is used.
_RATES = (("s", 60_000), ("min", 1000), ("h", 1), ("d", 1 / 24), ("wk", 0))
_RATE_WORDS = {"s": "a second", "min": "a minute", "h": "an hour", "d": "a day", "wk": "a week"}


class Scale(NamedTuple):
    """A figure times `factor` is in `unit`."""

    factor: float = 1
    unit: str = ""

    def say(self, value: float, digits: int = DIGITS) -> str:
        if math.isnan(value):
            return UNDEFINED
        return self.after(format_number(value * self.factor, digits))

    def after(self, number: str) -> str:
        """The number, and then the unit."""
        unit = _ONE.get(self.unit, self.unit) if number == "1" else self.unit
        return f"{number}{'' if unit in ('', '%') else ' '}{unit}"


def seconds_in(time_unit: str | None) -> float | None:
    """None for a unit of the model's own, such as a month."""
    unit = UNITS.get((time_unit or "").casefold())
    return float(SECONDS[unit]) if unit else None


def time_scale(time: float, time_unit: str | None) -> Scale:
    """The unit in which to say a time of this size."""
    if (seconds := seconds_in(time_unit)) is None:
        return Scale(1, next((many for many in _ONE if _ONE[many] == time_unit), time_unit or ""))
    unit = own = UNITS[str(time_unit).casefold()]
    if 0 < (size := abs(time) * seconds) < math.inf and not (own == "wk" and size >= seconds):
        unit = next((unit for unit, least in _TIMES if size >= least), "ns")
        # What is under two of the model's own units, or a round one of a larger, is said so.
        whole = (each for each in ("h", "min") if math.isclose(size, SECONDS[each]))
        unit = own if 1 <= abs(time) < 2 else next(whole, unit)
    return Scale(seconds / float(SECONDS[unit]), _TIME_WORDS.get(unit, unit))


def rate_scale(rate: float, time_unit: str | None) -> Scale:
    """The unit in which to say a rate of this size."""
    if (seconds := seconds_in(time_unit)) is None:
        word = _ONE.get(time_unit or "", time_unit)
        return Scale(1, f"a {word}" if word in _ONE.values() else f"per {word or 'unit of time'}")
    hourly = abs(rate) * 3600 / seconds if 0 < abs(rate) < math.inf else 1
    # A model in days or weeks does not say how many hours of them are worked.
    shortest = seconds if seconds >= SECONDS["d"] else 0
    unit = next(unit for unit, least in _RATES if hourly >= least and SECONDS[unit] >= shortest)
    return Scale(float(SECONDS[unit]) / seconds, _RATE_WORDS[unit])


def spoken_time(time: float, time_unit: str | None) -> str:
    return time_scale(time, time_unit).say(time)


def spoken_rate(rate: float, time_unit: str | None) -> str:
    return rate_scale(rate, time_unit).say(rate)
