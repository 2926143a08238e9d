"""The table of the levels that a study sampled."""

import math

from qsim.report.document import Cell, Row, Table
from qsim.report.rounding import plain, rounded
from qsim.study.estimates import Estimate
from qsim.study.series import Series
from qsim.study.study import Study

_MOST_TIMES = 25
_MOST_LEVELS = 8


def series_table(study: Study) -> Table:
    levels = {name: study.series[name] for name in list(study.series)[:_MOST_LEVELS]}
    times = next(iter(levels.values())).times
    points = range(0, len(times), math.ceil(len(times) / _MOST_TIMES))
    rows = [
        Row([Cell(plain(times[point])), *(_cell(level, point) for level in levels.values())])
        for point in points
    ]
    is_cut = len(points) < len(times) or len(levels) < len(study.series)
    notes = ["Only some of the samples are shown. JSON has all."] * is_cut
    unit = study.model.time_unit
    return Table("Over time", [f"time ({unit})" if unit else "time", *levels], rows, notes)


def _cell(level: Series, point: int) -> Cell:
    figures = (level.mean[point], level.half_width[point], level.sd[point], level.n[point])
    return Cell(*rounded(Estimate(*(figure.item() for figure in figures))))
