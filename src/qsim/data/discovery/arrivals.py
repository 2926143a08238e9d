"""How cases arrive: at even chance, or at a rate that changes with the time."""

import math
from collections.abc import Iterator

import numpy as np

from qsim.data.calendar import Grid, Span, grids, round_beyond
from qsim.data.discovery.lengths import fitted
from qsim.data.discovery.text import Line, instant
from qsim.data.fitting import written_length
from qsim.data.visits import Codes, Visits
from qsim.expr.messages import counted
from qsim.model.fitting.arrivals import factor_variance
from qsim.model.fitting.candidate import rounded
from qsim.model.fitting.sample import Floats

_SURE = 7  # where so many arrivals are due and none came, the place was closed
_LEAST_COVERED = 0.25
_COST_OF_A_STEP = 3  # in twice the log-likelihood


def arrivals(visits: Visits, span: Span) -> tuple[list[Line], float]:
    """The fields of the source, and the time from which it makes jobs."""
    times, runs = visits.entry[visits.is_first], visits.run[visits.is_first]
    opens = _opening(times, span, visits.time_unit)
    even = len(times) * math.log(len(times) / (span.runs * max(span.end - opens, 1e-300)))
    gains = {grid: _gain(times, grid, span, even) for grid in grids(span, visits.time_unit)}
    # Rates must beat one rate by BIC. Among themselves a lighter cost keeps more of the peaks.
    varying = [it for it, (gain, steps) in gains.items() if gain > steps * math.log(len(times))]
    best = max(
        varying, key=lambda it: gains[it][0] - _cost(it, gains[it][1], len(times)), default=None
    )
    totals = np.bincount(runs, minlength=span.runs).astype(float)
    variance, differ = factor_variance(totals, np.full(span.runs, totals.mean()))
    unit, stop = visits.time_unit, span.end
    if best:
        opens, stop = best.places(times).min() * best.step, best.step * best.steps
        lines = list(_rates(times, best, span, unit))
    else:
        gaps = _gaps(times, runs)
        if not gaps.any():
            crowd = Line("batch", round(totals.mean()) or 1, "All cases of a run came at once.")
            return [Line("times", [instant(float(times.mean()), unit)]), crowd], 0
        value, comment = fitted(gaps, noun="gap")
        lines = [Line("arrival", value, f"{comment} The rate shows no change with the time.")]
        differ = differ and isinstance(value, dict) and "exp" in value
        if differ:
            rate = rounded(totals.mean() / (span.end - opens), 4)
            lines = [Line("rate", rate, f"{counted(len(times), 'arrival')}, at an even rate.")]
        if opens > span.start:
            lines.append(Line("start", instant(opens, unit), "None came earlier."))
    if differ:
        factor = {"gamma": {"mean": 1, "sd": rounded(math.sqrt(variance), 3)}}
        comment = f"The {span.runs:,} days or runs differ by more than chance explains."
        lines.append(Line("rate_factor", factor, comment))
    if span.is_emptied:
        lines.append(Line("stop", instant(stop, unit), "None came later."))
    return lines, float(opens)


def _opening(times: Floats, span: Span, time_unit: str | None) -> float:
    first = float(times.min())
    is_closed = first > span.start and len(times) * first > _SURE * (span.end - first)
    return round_beyond(times, time_unit, -1) if is_closed else span.start


def _counts(times: Floats, grid: Grid, span: Span) -> tuple[Floats, Floats]:
    """The arrivals in each step, and how often the log covers it."""
    counts = np.bincount(grid.places(times), minlength=grid.steps).astype(float)
    return counts, np.maximum(grid.covered(span), _LEAST_COVERED)


def _gain(times: Floats, grid: Grid, span: Span, even: float) -> tuple[float, int]:
    """Twice the Poisson log-likelihood above that of one rate, and the rates that it takes."""
    counts, covered = _counts(times, grid, span)
    [busy] = np.nonzero(counts)
    likelihood = counts[busy] @ np.log(counts[busy] / (covered[busy] * grid.step))
    return 2 * (float(likelihood) - even), int(np.ptp(busy)) + 1


def _cost(grid: Grid, steps: int, arrivals: int) -> float:
    """Days that differ by chance would pass for a weekly pattern, so long timetables cost more."""
    return steps * (math.log(arrivals) if grid.repeat and steps > 96 else _COST_OF_A_STEP)


def _gaps(times: Floats, runs: Codes) -> Floats:
    order = np.lexsort((times, runs))
    return np.diff(times[order]).compress(np.diff(runs[order]) == 0)


def _rates(times: Floats, grid: Grid, span: Span, unit: str | None) -> Iterator[Line]:
    counts, covered = _counts(times, grid, span)
    step = written_length(grid.step, unit)
    rate = {"step": step, "values": [rounded(value, 4) for value in (counts / covered).tolist()]}
    [busy] = np.nonzero(counts)
    hours = (
        f"from {instant(busy[0] * grid.step, unit)} to {instant((busy[-1] + 1) * grid.step, unit)}"
    )
    comment = f"{counted(len(times), 'arrival')}, {hours}. Within a step they are taken as Poisson."
    if grid.repeat:
        comment += f" The rates repeat after {written_length(grid.step * grid.steps, unit)}."
        periods = times // (grid.step * grid.steps)
        totals = np.bincount((periods - periods.min()).astype(np.intp))[1:-1].astype(float)
        variance, differ = factor_variance(
            totals, np.full(len(totals), totals.sum() / max(len(totals), 1))
        )
        comment += (
            f" Periods differ by {math.sqrt(variance):.0%} more than this makes them." * differ
        )
    yield Line("rate", rate if grid.repeat else rate | {"repeat": False}, comment)
    yield Line("per", step)
