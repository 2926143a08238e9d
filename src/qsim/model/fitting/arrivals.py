"""Fit a timetable of arrival rates to instants."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qsim.model.fitting.candidate import rounded
from qsim.model.fitting.sample import Floats

MOST_STEPS = 100_000
MOST_PERIODS = 1_000_000
_MISSED = 7  # where this many arrivals are due, chance gives none once in a thousand times
_BY_CHANCE = 0.01
_FEW_IN_A_STEP = 10
_ROUNDING = 1e-9  # of a step; an instant on an edge belongs to the step that starts there


@dataclass(frozen=True)
class RateFit:
    counts: Floats
    """The arrivals in each step of the period, over the whole log."""
    covered: Floats
    """How many times the log covers each step."""
    totals: Floats
    """The arrivals in each period."""
    due: Floats
    """What the rates give for the part of each period that the log covers."""
    first: int
    """The number of the first period, from time 0."""
    variance: float
    """That of the factor by which a period's rates differ from the rest."""
    is_clear: bool
    """Whether the periods differ by more than chance explains."""
    notes: tuple[str, ...]

    @property
    def n(self) -> int:
        return round(float(self.counts.sum()))

    @property
    def periods(self) -> int:
        return len(self.totals)

    @property
    def values(self) -> tuple[float, ...]:
        """Arrivals per step."""
        return tuple((self.counts / self.covered).tolist())

    @property
    def rate_factor(self) -> dict[str, Any] | None:
        sd = rounded(math.sqrt(self.variance), 3)
        return {"gamma": {"mean": 1, "sd": sd}} if sd and self.is_clear else None


def fit_arrivals(times: ArrayLike, step: float, period: float) -> RateFit:
    """Average the arrivals in each step over the periods, which start at 0. Raises ValueError."""
    ratio = period / step
    if ratio > MOST_STEPS:
        raise ValueError(f"a period may have at most {MOST_STEPS:,} steps")
    if (steps := round(ratio)) < 1 or not math.isclose(steps, ratio):
        raise ValueError(f"the period must be a whole number of steps, not {ratio:.4g}")
    places = np.asarray(times, float) / step + _ROUNDING
    if not places.size:
        raise ValueError("there are no arrivals to fit")
    if not (np.abs(places).max() < 2**53 and np.ptp(places) < MOST_PERIODS * steps):
        raise ValueError(f"the log may span at most {MOST_PERIODS:,} periods")
    periods, within = np.divmod(np.floor(places).astype(np.int64), steps)
    first = int(periods.min())
    counts = np.bincount(within, minlength=steps).astype(float)
    totals = np.bincount(periods - first).astype(float)
    before, after = _uncovered(counts, len(totals), places.min() % steps, places.max() % steps)
    covered = len(totals) - before - after
    rates = counts / covered
    due = np.full(len(totals), rates.sum())
    due[0] -= rates @ before
    due[-1] -= rates @ after
    variance, is_clear = factor_variance(totals, due)
    notes = _caveats(places, counts, totals, is_cut=bool(before.any() or after.any()))
    return RateFit(counts, covered, totals, due, first, variance, is_clear, tuple(notes))


def _uncovered(counts: Floats, periods: int, start: float, end: float) -> tuple[Floats, Floats]:
    """How much of each step lies before the log in its first period, and after it in its last.

    The log is taken to cover them whole, unless the other periods have so many arrivals there that
    it must have begun late or ended early.
    """
    steps = np.arange(len(counts))
    before, after = np.clip(start - steps, 0, 1), np.clip(steps + 1 - end, 0, 1)
    for part in (before, after):
        if periods < 2 or counts[part == 1].sum() < _MISSED * (periods - 1):
            part[:] = 0
    is_unseen = periods - before - after < 0.5  # too little to tell a rate from
    before[is_unseen] = after[is_unseen] = 0
    return before, after


def factor_variance(totals: Floats, due: Floats) -> tuple[float, bool]:
    """By the method of moments; and whether Pearson's test shows more spread than Poisson's."""
    from scipy.special import chdtrc

    totals, due = totals[due > 0], due[due > 0]
    if len(totals) < 2:
        return 0.0, False
    spread, degrees = float(((totals - due) ** 2 / due).sum()), len(totals) - 1
    variance = max(spread - degrees, 0) / float(due.sum() - due @ due / due.sum())
    return variance, bool(chdtrc(degrees, spread) <= _BY_CHANCE)


def _caveats(places: Floats, counts: Floats, totals: Floats, *, is_cut: bool) -> Iterator[str]:
    if len(totals) == 1:
        yield (
            "The log covers one period at most, so nothing shows how periods differ, and the "
            "steps before and after it get a rate of 0."
        )
    if is_cut:
        yield "The log covers its first or last period only in part, and only that part counts."
    empty = np.count_nonzero(totals == 0)
    if empty and totals[totals > 0].mean() >= _MISSED:
        yield (
            f"{empty:,} of the {len(totals):,} periods had no arrivals, which lowers the rates. "
            "For days that are closed each week, use a period of 1 wk; else look for a gap in "
            "the log or a mistyped date."
        )
    if len(counts) > 1 and (usual := counts[counts > 0].mean()) < _FEW_IN_A_STEP:
        yield (
            f"A step's rate rests on {usual:.2g} arrivals on average, so it is mostly chance; "
            "use a longer step."
        )
    if len(counts) > 1 and counts[0] == len(places) and not (np.round(places, 6) % 1).any():
        yield "Every arrival is at the very start of a period. Is the time of day missing?"
