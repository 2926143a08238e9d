"""The rows of sources and bursts, and of the kinds that they give to jobs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qsim.lowering.draft import Assignment, Draft, Row
from qsim.lowering.draws import EXPONENTIAL
from qsim.lowering.values import Place
from qsim.model import Burst, Source
from qsim.model.nodes import Maker
from qsim.model.trace import Trace
from qsim.model.values import BUILT_IN, Value, pieces


def source_row(draft: Draft, source: Source) -> Row:
    name, values, tick = source.name, draft.values, draft.tick
    row = {"blocks": source.on_full == "block", **_labels(draft, source)}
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
    return {"limit": burst.count, "gap": gap, **_labels(draft, burst)}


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


def _is_traced(maker: Maker) -> bool:
    return isinstance(maker, Source) and maker.trace is not None


def _labels(draft: Draft, maker: Maker) -> Row:
    """A kind brings its defaults, which the maker's own labels then replace."""
    name, kind, priority = maker.name, maker.kind, maker.priority
    index = draft.labels.kind_index.get(kind) if isinstance(kind, str) else None
    defaults = draft.model.kinds.get(kind, {}) if isinstance(kind, str) else {}
    is_plain = index is not None and not (defaults.get("attrs") or defaults.get("priority"))
    if is_plain and isinstance(priority, int | float | None) and not _is_traced(maker):
        kinds, priorities = [], []
    else:
        is_made = index is not None or not isinstance(kind, str)  # a trace may name every kind
        kinds = draft.built_in("kind", kind if is_made else None, Place(name, "kind"))
        priorities, priority = draft.built_in("priority", priority, Place(name, "priority")), 0
    attributes = draft.attributes(maker.attrs, name, "attrs")
    if _reads_attributes(maker.kind):
        labels = attributes + kinds + priorities
    elif _reads_attributes(maker.priority):
        labels = kinds + attributes + priorities
    else:
        labels = kinds + priorities + attributes
    return {"kind": index or 0, "priority": priority or 0, "labels": labels}


def _reads_attributes(value: Value | None) -> bool:
    read = (
        piece.get("attr") or piece.get("key") for piece in pieces(value) if isinstance(piece, dict)
    )
    return any(name not in (None, "kind") for name in read)


def add_trace(draft: Draft, source: Source, trace: Trace, row: Row) -> None:
    """Give jobs the columns that the model reads, which is known once all else is lowered.

    The source's own values may read the columns, and a cell wins over them, so columns go on
    both sides. An empty cell changes nothing.
    """
    labels, place = draft.labels, Place(source.name, "trace")
    columns: list[Assignment] = []
    own = row["labels"]
    for header, column in trace.columns.items():
        if header not in BUILT_IN and header not in labels.slots:
            continue
        cells = labels.cells(column)[row["rows"]]
        if header == "kind" and isinstance(source.kind, str):
            cells[np.isnan(cells)] = labels.code(source.kind)
            own = [each for each in own if each[0][1] != "kind"]
        key = (-1, header) if header in BUILT_IN else (labels.slots[header], None)
        columns.append((key, draft.values.add(("column", cells), place)))
    kinds = [each for each in columns if each[0][1] == "kind"]
    others = [each for each in columns if each[0][1] != "kind"]
    if isinstance(source.kind, str):
        row["labels"] = kinds + others + own + (others if own else [])
    else:
        row["labels"] = others + own + kinds + others


def kind_row(draft: Draft, name: str) -> tuple[float, list[Assignment], list[Any]]:
    code, kind = draft.labels.code(name), draft.model.kinds.get(name)
    if kind is None:
        return code, [], []
    field = f"kinds.{name}"
    priority = draft.built_in("priority", kind["priority"], Place(None, f"{field}.priority"))
    attributes = draft.attributes(kind["attrs"], None, f"{field}.attrs")
    steps = [
        (
            draft.index[step["at"]],
            None
            if step["service"] is None
            else draft.values.time(step["service"], Place(None, f"{field}.route[{index}].service")),
        )
        for index, step in enumerate(kind["route"] or ())
    ]
    is_derived = _reads_attributes(kind["priority"])
    return code, attributes + priority if is_derived else priority + attributes, steps
