"""The part of a source's row that says when its jobs come."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.draws import EXPONENTIAL
from qsim.lowering.rows.values import FieldPath
from qsim.model import Source
from qsim.model.trace import Trace


def finish_source(context: LoweringContext, source: Source, row: Row) -> None:
    if source.batch != 1:
        row["batch"] = context.values.number(source.batch, FieldPath(source.name, "batch"))
    if source.rate is not None:
        row |= _rate(context, source)
    elif source.arrival is None:
        trace = source.trace
        listed = trace.times if isinstance(trace, Trace) else source.times or ()
        times = context.tick.count_all(listed)
        row["rows"] = (times >= row["start"]) & (times <= row.get("stop", np.inf))
        row["times"] = times[row["rows"]]


def _rate(context: LoweringContext, source: Source) -> Row:
    """The core gets arrivals per tick, and a stream of unit exponentials to scale by them."""
    rate: Any = source.rate
    period, offsets, rates = context.steps(rate) if isinstance(rate, Mapping) else (0, [0], [rate])
    ticks = source.per * context.tick.per_unit
    factor = 1 if source.rate_factor is None else source.rate_factor
    return {
        "rate": (period, offsets, [each / ticks for each in rates]),
        "arrival": context.values.number(EXPONENTIAL, FieldPath(source.name, "arrival")),
        "rate_factor": context.values.number(factor, FieldPath(source.name, "rate_factor")),
    }
