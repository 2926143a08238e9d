"""The rows of sources and bursts: when their jobs come."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qsim.lowering.rows.context import LoweringContext, Row
from qsim.lowering.rows.draws import EXPONENTIAL
from qsim.lowering.rows.values import FieldPath
from qsim.model import Burst, Source
from qsim.model.trace import Trace


def source_row(context: LoweringContext, source: Source) -> Row:
    name, values, tick = source.name, context.values, context.tick
    row: Row = {"blocks": source.on_full == "block"}
    if source.max is not None:
        row["limit"] = source.max
    if source.batch != 1:
        row["batch"] = values.number(source.batch, FieldPath(name, "batch"))
    if source.start:
        row["start"] = tick.count(source.start)
    if source.stop is not None:
        row["stop"] = tick.count(source.stop)
    if source.arrival is not None:
        row["gap"] = values.time(source.arrival, FieldPath(name, "arrival"))
    elif source.rate is not None:
        row |= _rate(context, source)
    else:
        trace = source.trace
        times = tick.count_all(trace.times if isinstance(trace, Trace) else source.times or ())
        row["rows"] = (times >= row.get("start", 0)) & (times <= row.get("stop", np.inf))
        row["times"] = times[row["rows"]]
    return row


def burst_row(context: LoweringContext, burst: Burst) -> Row:
    gap = context.values.time(burst.at, FieldPath(burst.name, "at"))
    return {"limit": burst.count, "gap": gap}


def _rate(context: LoweringContext, source: Source) -> Row:
    rate: Any = source.rate
    period, offsets, rates = context.steps(rate) if isinstance(rate, Mapping) else (0, [0], [rate])
    ticks = source.per * context.tick.per_unit
    factor = 1 if source.rate_factor is None else source.rate_factor
    return {
        "rate": (period, offsets, [each / ticks for each in rates]),
        "gap": context.values.number(EXPONENTIAL, FieldPath(source.name, "arrival")),
        "factor": context.values.number(factor, FieldPath(source.name, "rate_factor")),
    }
