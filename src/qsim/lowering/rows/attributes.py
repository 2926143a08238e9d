"""Attributes that are used as times, and must come to whole ticks as exactly as constants do."""

from collections.abc import Iterable

import numpy as np

from qsim.expr import Draw, Expr, Number
from qsim.lowering.rows.draws import exact_values
from qsim.lowering.rows.ticks import Floats, Tick
from qsim.model.jobs import Carried
from qsim.model.trace import Column


def exact_times(carried: Carried, names: Iterable[str], tick: Tick) -> tuple[Floats, Floats]:
    """The values of these attributes that multiplying would not turn into their whole number of
    ticks, and that number for each. The core looks them up.

    An attribute is kept in the model's unit, because it may also serve as a key or a rank.
    """
    ends = list(carried.behind(sorted(names)))
    columns = [end.numbers[end.numbers >= 0] for end in ends if isinstance(end, Column)]
    constants = [time for end in ends for time in _constants(end) if time >= 0]
    times = np.concatenate([constants, *columns])
    ticks = np.concatenate([[*map(tick.count, constants)], *map(tick.count_all, columns)])
    inexact = times * tick.per_unit != ticks
    times, first = np.unique(times[inexact], return_index=True)
    return times, ticks[inexact][first]


def _constants(end: Expr | Column) -> list[float]:
    match end:
        case Number(value):
            return [value]
        case Draw(draw):
            return exact_values(draw)
    return []
