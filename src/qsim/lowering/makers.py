"""The rows of sources and bursts: when their jobs come."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qsim.lowering.draft import Draft, Row
from qsim.lowering.draws import EXPONENTIAL
from qsim.lowering.values import Place
from qsim.model import Burst, Source
from qsim.model.trace import Trace


def source_row(draft: Draft, source: Source) -> Row:
    name, values, tick = source.name, draft.values, draft.tick
    row: Row = {"blocks": source.on_full == "block"}
    if source.max is not None:
        row["limit"] = source.max
    if source.batch != 1:
        row["batch"] = values.number(source.batch, Place(name, "batch"))
    if source.start:
        row["start"] = tick.count(source.start)
    if source.stop is not None:
        row["stop"] = tick.count(source.stop)
    if source.arrival is not None:
        row["gap"] = values.time(source.arrival, Place(name, "arrival"))
    elif source.rate is not None:
        row |= _rate(draft, source)
    else:
        trace = source.trace
        times = tick.count_all(trace.times if isinstance(trace, Trace) else source.times or ())
        row["rows"] = (times >= row.get("start", 0)) & (times <= row.get("stop", np.inf))
        row["times"] = times[row["rows"]]
    return row


def burst_row(draft: Draft, burst: Burst) -> Row:
    gap = draft.values.time(burst.at, Place(burst.name, "at"))
    return {"limit": burst.count, "gap": gap}


def _rate(draft: Draft, source: Source) -> Row:
    rate: Any = source.rate
    period, offsets, rates = draft.steps(rate) if isinstance(rate, Mapping) else (0, [0], [rate])
    ticks = source.per * draft.tick.per_unit
    factor = 1 if source.rate_factor is None else source.rate_factor
    return {
        "rate": (period, offsets, [each / ticks for each in rates]),
        "gap": draft.values.number(EXPONENTIAL, Place(source.name, "arrival")),
        "factor": draft.values.number(factor, Place(source.name, "rate_factor")),
    }
