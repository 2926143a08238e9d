"""Any result as one tidy table: the rows of its CSV file and of its data frame."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from qsim.report.kinds import kind_of
from qsim.study.analysis.estimates import Estimate
from qsim.study.analysis.series import Series
from qsim.study.display import Displayed
from qsim.study.result import Result
from qsim.study.solution import Solution
from qsim.study.study import Study
from qsim.theory import Loads

Simulated = Result | Study
Figures = Simulated | Solution
Reportable = Displayed | Loads
Values = tuple[Any, ...]

PARTS = ("mean", "half_width", "low", "high", "sd", "n")


class Tidy(NamedTuple):
    """Column names, and rows in which what is undefined is nan or None."""

    header: tuple[str, ...]
    rows: list[Values]


def estimate_of(figures: Figures, metric: str) -> Estimate:
    """A metric in one shape, whether it was replicated, run once or solved."""
    if isinstance(figures, Solution):
        return Estimate(figures[metric], math.nan, math.nan, 0)
    return figures._estimate(metric)


def tidy(thing: Reportable) -> Tidy:
    """The main table of a result."""
    return kind_of(thing).as_rows(thing)


def figure_rows(figures: Figures) -> Tidy:
    if not (isinstance(figures, Study) and figures._inputs):
        return Tidy(("metric", *PARTS), list(estimate_rows(figures)))
    rows = [(*row, figures[row[0]].input_half_width) for row in estimate_rows(figures)]
    return Tidy(("metric", *PARTS, "input_half_width"), rows)


def series(levels: Mapping[str, Series]) -> Tidy:
    """A row for each level and time."""
    rows = [
        (name, *point)
        for name, level in levels.items()
        for point in zip(*(part.tolist() for part in (level.times, *_parts(level))), strict=True)
    ]
    return Tidy(("level", "time", *PARTS), rows)


def _parts(estimate: Estimate | Series) -> Values:
    return tuple(getattr(estimate, part) for part in PARTS)


def estimate_rows(figures: Figures) -> Iterator[Values]:
    return ((metric, *_parts(estimate_of(figures, metric))) for metric in figures)
