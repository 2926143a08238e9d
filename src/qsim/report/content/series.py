"""The table of the levels that a study sampled."""

import math

from qsim.report.document import Cell, Row, Table
from qsim.study.analysis.rounding import format_number, rounded
from qsim.study.analysis.series import Series
from qsim.study.study import Study

_MOST_TIMES = 25
_MOST_LEVELS = 8


def series_table(study: Study) -> Table:
    levels = {name: study.series[name] for name in list(study.series)[:_MOST_LEVELS]}
    times = next(iter(levels.values())).times
    points = range(0, len(times), math.ceil(len(times) / _MOST_TIMES))
    rows = [
        Row(
            [Cell(format_number(times[point])), *(_cell(level, point) for level in levels.values())]
        )
        for point in points
    ]
    is_cut = len(points) < len(times) or len(levels) < len(study.series)
    notes = ["Only some of the samples are shown. JSON has all."] * is_cut
    unit = study.model.time_unit
    return Table("Over time", [f"time ({unit})" if unit else "time", *levels], rows, notes)


def _cell(level: Series, point: int) -> Cell:
    return Cell(*rounded(level.mean.item(point), level.half_width.item(point)))
