"""Any result as one tidy table: the rows of its CSV file and of its data frame."""

import math
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from qsim.report.text import as_typed
from qsim.study.analysis.estimates import Estimate
from qsim.study.analysis.series import Series
from qsim.study.comparison import Comparison
from qsim.study.result import Result
from qsim.study.solution import Solution
from qsim.study.study import Study
from qsim.study.sweeps import Sweep
from qsim.study.warmup import WarmupAdvice
from qsim.theory import Loads

Simulated = Result | Study
Figures = Simulated | Solution
Reportable = Figures | Comparison | Sweep | WarmupAdvice | Loads
Row = tuple[Any, ...]

_PARTS = ("mean", "half_width", "low", "high", "sd", "n")
_LOAD = ("node", "type", "rate", "load", "exact")
_DIFFERENCE = ("difference", "difference_half_width", "difference_low", "difference_high")


class Tidy(NamedTuple):
    """Column names, and rows in which what is undefined is nan or None."""

    header: tuple[str, ...]
    rows: list[Row]


def estimate_of(figures: Figures, metric: str) -> Estimate:
    """A metric in one shape, whether it was replicated, run once or solved."""
    value = figures[metric]
    if isinstance(value, Estimate):
        return value
    runs = isinstance(figures, Result) and not math.isnan(value)
    return Estimate(value, math.nan, math.nan, int(runs))


def tidy(thing: Reportable) -> Tidy:
    """The main table of a result."""
    match thing:
        case Comparison():
            return _comparison(thing)
        case Sweep():
            return _sweep(thing)
        case WarmupAdvice():
            return series({thing.level: thing.curve})
        case Loads():
            return Tidy(_LOAD, [attrgetter(*_LOAD)(station) for station in thing.stations])
    return Tidy(("metric", *_PARTS), list(_estimates(thing)))


def series(levels: Mapping[str, Series]) -> Tidy:
    """A row for each level and time."""
    rows = [
        (name, *point)
        for name, level in levels.items()
        for point in zip(*(part.tolist() for part in (level.times, *_parts(level))), strict=True)
    ]
    return Tidy(("level", "time", *_PARTS), rows)


def _parts(estimate: Estimate | Series) -> Row:
    return tuple(getattr(estimate, part) for part in _PARTS)


def _estimates(figures: Figures) -> Iterator[Row]:
    return ((metric, *_parts(estimate_of(figures, metric))) for metric in figures)


def _comparison(comparison: Comparison) -> Tidy:
    rows = []
    for scenario, study in comparison.scenarios.items():
        differences = comparison.differences.get(scenario, {})
        for row in _estimates(study):
            gap: Row = (*[math.nan] * len(_DIFFERENCE), None)
            if row[0] in differences:
                found = differences[row[0]]
                gap = (found.mean, found.half_width, found.low, found.high, found.verdict)
            rows.append((scenario, *row, *gap))
    return Tidy(("scenario", "metric", *_PARTS, *_DIFFERENCE, "verdict"), rows)


def _sweep(sweep: Sweep) -> Tidy:
    fixed = ("metric", *_PARTS, *(["meets"] if sweep.requirements else []))
    # A parameter may well be called n or mean; it is then written as a model refers to it.
    paths = [f"${path}" if path in fixed else path for path in sweep.points[0].values]
    rows: list[Row] = []
    for point in sweep.points:
        meets = [sweep._meets(point)] if sweep.requirements else []
        values = [v if isinstance(v, int | float) else as_typed(v) for v in point.values.values()]
        rows += [(*values, *row, *meets) for row in _estimates(point.metrics)]
    return Tidy((*paths, *fixed), rows)
