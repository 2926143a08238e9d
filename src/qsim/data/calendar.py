"""The stretch of time that a log covers, and the ways to cut it into repeating steps."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qsim.data.visits import Codes, Ending, Visits
from qsim.expr.units import SECONDS
from qsim.model.fitting.candidate import rounded
from qsim.model.fitting.sample import Floats

_MOST_STEPS = 200
_CLOCK_STEPS = (60, 300, 900, 1800, 3600, 7200, 14_400, 28_800, 86_400)  # seconds
_BARE_STEPS = (0.25, 15, 30, 60, 120, 900, 1800, 3600, 7200)  # those, in whatever the unit may be
_CLOSED = 1 / 8  # the least share of a day without arrivals that makes a night
_OVERNIGHT = 0.01  # the share of cases that may still be there at midnight
_GAPS = 5
_ROUNDING = 1e-9


class Span(NamedTuple):
    """What each run of a log covers."""

    start: float
    end: float
    runs: int
    is_emptied: bool
    """Whether arrivals stop at `end`, and the run goes on until all have left."""


class Grid(NamedTuple):
    """Steps of time, which start again after the last if they `repeat`."""

    step: float
    steps: int
    repeat: bool

    def places(self, times: Floats) -> Codes:
        places = np.floor(times / self.step + _ROUNDING).astype(np.intp)
        return places % self.steps if self.repeat else places.clip(0, self.steps - 1)

    def covered(self, span: Span) -> Floats:
        """How many times the log covers each step."""

        def up_to(time: float) -> Floats:
            rounds, rest = divmod(time / self.step, self.steps if self.repeat else math.inf)
            return np.clip(rounds + rest - np.arange(self.steps, dtype=float), rounds, rounds + 1)

        if span.is_emptied and not self.repeat:
            return np.full(self.steps, float(span.runs))
        return span.runs * (up_to(span.end) - up_to(span.start))


def day_length(time_unit: str | None) -> float:
    """inf where the unit is unknown."""
    return float(SECONDS["d"] / SECONDS[time_unit]) if time_unit in SECONDS else math.inf


def _round_lengths(size: float, time_unit: str | None) -> list[float]:
    """Those in which people count times of this size, the longest first."""
    if time_unit in SECONDS:
        return [float(each / SECONDS[time_unit]) for each in reversed(_CLOCK_STEPS)]
    powers = range(math.floor(math.log10(size)) - 3, math.ceil(math.log10(size)))
    decimal = (rounded(digit * 10.0**power) for digit in (1, 2, 5) for power in powers)
    return sorted({*_BARE_STEPS, *decimal}, reverse=True)


def round_beyond(times: Floats, time_unit: str | None, side: int) -> float:
    """The roundest time that may have bounded these instants: after the last (1), or before the
    first (-1), by no more than a few gaps."""
    edge, slack = (
        float(times.max() if side > 0 else times.min()),
        _GAPS * np.ptp(times) / len(times),
    )
    lengths = _round_lengths(abs(edge) or 1, time_unit)
    bounds = (side * math.ceil(side * edge / each - _ROUNDING) * each for each in lengths)
    return rounded(next((it for it in bounds if abs(it - edge) <= slack), edge), 12)


def span_of(visits: Visits) -> Span:
    """A client's log is usually cut by the date of arrival, and lacks what was unfinished."""
    is_cut = bool((visits.ending == Ending.UNFINISHED).any())
    arrivals = visits.entry[visits.is_first]
    is_daily = (
        visits.runs > 1 or visits.origin is None or arrivals.max() < day_length(visits.time_unit)
    )
    is_emptied = not is_cut and (visits.runs > 1 or (is_daily and visits.origin is not None))
    end = round_beyond(
        np.append(arrivals, visits.latest) if is_cut else arrivals, visits.time_unit, 1
    )
    end = end or visits.latest or 1
    return Span(0 if is_daily else float(arrivals.min()), end, visits.runs, is_emptied)


def in_days(visits: Visits) -> Visits | None:
    """The log with each day that had arrivals as a run, if the place empties at night."""
    day = day_length(visits.time_unit)
    days = visits.born // day if day < math.inf else np.zeros(1)
    if visits.runs > 1 or days.max() == days.min():
        return None
    daily = visits.moved(-day * days)
    arrivals = daily.entry[daily.is_first]
    if (
        np.ptp(arrivals) > day * (1 - _CLOSED)
        or (daily.exit[daily.is_last] > day).mean() > _OVERNIGHT
    ):
        return None
    return replace(daily, run=np.unique(days, return_inverse=True)[1])


def grids(span: Span, time_unit: str | None) -> Iterator[Grid]:
    """Those that are worth trying, the coarsest of each period first."""
    day, length = day_length(time_unit), span.end - span.start
    periods = [period for period in (day, 7 * day) if length > 1.5 * period]
    for period in periods or [span.end]:
        for step in _round_lengths(span.end, time_unit):
            count = math.ceil(period / step - _ROUNDING)
            if 1 < count <= _MOST_STEPS:
                yield Grid(float(step), count, bool(periods))
