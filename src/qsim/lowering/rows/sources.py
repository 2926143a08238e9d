"""The part of a source's row that says when its jobs come."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.draws import EXPONENTIAL
from qsim.lowering.rows.ticks import Floats
from qsim.lowering.rows.values import FieldPath
from qsim.model import Source
from qsim.model.fields.timetables import is_timetable
from qsim.model.trace import Trace


def finish_source(context: LoweringContext, source: Source, row: Row) -> None:
    if source.batch != 1:
        row["batch"] = context.values.number(source.batch, FieldPath(source.name, "batch"))
    if source.rate is not None:
        row |= _rate(context, source)
    elif source.arrival is None and source._has_arrivals:
        trace = source.trace
        listed = trace.times if isinstance(trace, Trace) else source.times or ()
        row["times"], row["rows"] = listed_times(context, listed, row)


def listed_times(context: LoweringContext, listed: ArrayLike, row: Row) -> tuple[Floats, Any]:
    """The instants from a row's start to its stop, in ticks, and a mask of which those are."""
    times = context.tick.count_all(listed)
    kept = (times >= row["start"]) & (times <= row.get("stop", np.inf))
    return times[kept], kept


def _rate(context: LoweringContext, source: Source) -> Row:
    """The core gets arrivals per tick, and a stream of unit exponentials to scale by them."""
    rate: Any = source.rate
    watched = None
    if not (is_timetable(rate) or isinstance(rate, int | float)):
        watched, rate = context.values.watched(rate, FieldPath(source.name, "rate")), 1
    period, offsets, rates = context.steps(rate) if is_timetable(rate) else (0, [0], [rate])
    ticks = source.per * context.tick.per_unit
    factor = 1 if source.rate_factor is None else source.rate_factor
    return {
        "rate": (period, offsets, [each / ticks for each in rates]),
        "watched_rate": watched,
        "arrival": context.values.number(EXPONENTIAL, FieldPath(source.name, "arrival")),
        "rate_factor": context.values.number(factor, FieldPath(source.name, "rate_factor")),
    }
