"""Timetables: a level that changes with the clock. `edges` reads all three canonical forms.

{"period": time | None, "steps": ((from, to | None, value), ...)}
{"step": time, "values": (value, ...), "repeat": bool}
{"period": time | None, "windows": ((from, to | None), ...)}        shifts
"""

import heapq
import math
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple, TypeGuard

from qsim.model.errors import Mistake
from qsim.model.fields.numbers import AMOUNT, END, JOBS, PERIOD, QUANTITY, TIME, exceeds
from qsim.model.fields.validators import (
    FLAG,
    RecordField,
    Validator,
    either,
    fold,
    listing,
    record,
    row,
)

Timetable = Mapping[str, Any]
_TIMETABLE_KEYS = {"period", "steps", "step", "values", "windows"}


class Edges(NamedTuple):
    """`values[i]` holds from `times[i]` until the next time, or the end of the period.

    `times` starts at 0 and rises. Neighbouring values differ, but the last may equal the first.
    Without a period the last value holds for ever.
    """

    period: float | None
    times: tuple[float, ...]
    values: tuple[float, ...]


def is_timetable(data: object) -> TypeGuard[Timetable]:
    """Tells a timetable from a value, in a field that takes both. A mistyped one counts too."""
    if not isinstance(data, Mapping):
        return False
    keys = set(map(fold, data))
    is_value = keys & {"by", "if", "expr"} or (len(keys) == 1 and not keys & _TIMETABLE_KEYS)
    return not is_value


def edges(timetable: Timetable) -> Edges:
    if "step" in timetable:
        step, values = timetable["step"], timetable["values"]
        period = step * len(values) if timetable["repeat"] else None
        levels = [(index * step, value) for index, value in enumerate(values)]
    else:
        period = timetable["period"]
        levels = list(_levels(timetable, period or math.inf))
    changes = [
        now for index, now in enumerate(levels) if not index or now[1] != levels[index - 1][1]
    ]
    times, values = zip(*changes, strict=True)
    return Edges(period, times, values)


def highest(timetable: Timetable) -> float:
    return max(edges(timetable).values)


def longest_stretch(timetable: Timetable) -> float:
    """The longest time for which the value stays above 0."""
    period, times, values = edges(timetable)
    if all(values) or (period is None and values[-1]):
        return math.inf
    steps = list(zip(times, values, strict=True))
    steps += [(time + period, value) for time, value in steps] if period else []
    turns = [next(run) for _, run in groupby(steps, key=lambda step: step[1] > 0)]
    return max((end - start for (start, value), (end, _) in pairwise(turns) if value), default=0)


def _levels(timetable: Timetable, end: float) -> Iterator[tuple[float, float]]:
    """The value at each time where a step starts or ends. The first listed wins an overlap."""
    rows = timetable["steps"] if "steps" in timetable else [(*w, 1) for w in timetable["windows"]]
    spans = []
    for rank, (start, stop, value) in enumerate(rows):
        stop = end if stop is None else stop
        parts = [(start, stop)] if start <= stop else [(start, end), (0, stop)]
        spans += [(first, rank, last, value) for first, last in parts]
    spans.sort(reverse=True)
    open_spans: list[tuple[int, float, float]] = []
    for time in sorted({0, *(span[0] for span in spans), *(span[2] for span in spans)}):
        if not exceeds(end, time):
            return
        while spans and spans[-1][0] <= time:
            heapq.heappush(open_spans, spans.pop()[1:])
        while open_spans and open_spans[0][1] <= time:
            heapq.heappop(open_spans)
        yield time, open_spans[0][2] if open_spans else 0


def _span_mistakes(timetable: Timetable) -> Iterator[Mistake]:
    period = timetable["period"]
    key, noun = ("steps", "step") if "steps" in timetable else ("windows", "window")
    for index, (start, stop, *_) in enumerate(timetable[key]):
        if period is None:
            if stop is not None and stop < start:
                problem = "ends before it starts, which needs a period to run over the end of"
                yield Mistake(f"the {noun} from {start} to {stop} {problem}", (key, index))
        elif exceeds(latest := max(start, stop or 0), period):
            problem = f"the {noun} reaches {latest}, outside its period of {period}"
            advice = "to run over the period's end, let it end before it starts, as in [22, 6]"
            yield Mistake(f"{problem}; {advice}", (key, index))


_PERIOD = RecordField(PERIOD, "The time after which it repeats. Without one it does not.", None)


def _timetable(name: str, level: Validator) -> Validator:
    steps = listing(row("[from, to, value]", TIME, END, level), may_be_empty=True)
    listed = record(
        period=_PERIOD,
        steps=RecordField(steps, "The value from one time up to another. Elsewhere it is 0."),
    ).with_check(_span_mistakes)
    regular = record(
        step=RecordField(PERIOD, "How long each value holds."),
        values=RecordField(listing(level), "The values, in turn."),
        repeat=RecordField(
            FLAG, "Start again after the last value; otherwise it holds for ever.", True
        ),
    )

    def read(data: object) -> Any:
        keys = set(map(fold, data)) if isinstance(data, Mapping) else set()
        is_regular = "values" in keys or ("step" in keys and keys.isdisjoint(("steps", "period")))
        return (regular if is_regular else listed).read(data)

    return Validator(read, {"anyOf": [listed, regular]}, name)


SCHEDULE = _timetable("schedule", JOBS)
RATES = _timetable("rates", AMOUNT)
SHIFTS = (
    record(
        period=_PERIOD,
        windows=RecordField(
            listing(row("[from, to]", TIME, END), may_be_empty=True),
            "The times on duty. One that ends before it starts runs over the end of the period.",
        ),
    )
    .with_check(_span_mistakes)
    .named("shifts")
)
LEVELS = either(
    lambda data: isinstance(data, Mapping) and "windows" in map(fold, data),
    SHIFTS,
    _timetable("levels", QUANTITY),
)
"""That of a variable, which may take any number."""
