"""The mean rate of each source, and the classes of job that it makes."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qsim.expr import Expr
from qsim.model import Model, Source
from qsim.model.fields.timetables import edges
from qsim.model.nodes import BaseSource, has_an_end
from qsim.model.trace import Trace, TraceValue
from qsim.theory.classes import MAX_CLASSES, JobClass, Unknowable
from qsim.theory.classifier import Classifier
from qsim.theory.evaluation import mean, mean_count
from qsim.theory.quantities import Quantity


class Span(NamedTuple):
    start: float = 0.0
    end: float = math.inf


def average(level: Any, span: Span) -> float:
    """The mean of a timetable over a span, which without an end is its long-run mean."""
    if isinstance(level, Expr):
        raise Unknowable("how much it can do, or how fast jobs come, depends on the run")
    if not isinstance(level, Mapping):
        return float(level)
    period, times, values = edges(level)

    def area(until: float) -> float:
        return float(np.diff(np.minimum([*times, until], until)) @ values)

    def area_over_periods(until: float) -> float:
        cycles, rest = divmod(until, period or math.inf)
        return cycles * area(period or 0) + area(rest)

    if span.end == math.inf:
        return area(period) / period if period else values[-1]
    return (area_over_periods(span.end) - area_over_periods(span.start)) / (span.end - span.start)


def arrival_span(model: Model) -> Span:
    """The time to average over: while jobs arrive, or the long run if they never stop."""
    sources = [node for node in model.nodes if isinstance(node, Source)]
    spans = [span for span in map(_active_or_open, sources) if span.start < span.end]
    start = min((span.start for span in spans), default=0.0)
    end = max((span.end for span in spans), default=math.inf)
    if isinstance(model.run.until, int | float) and not (end == math.inf and _repeats(model)):
        end = min(end, model.run.until)
    return Span(start, end) if start < end else Span()


def _repeats(model: Model) -> bool:
    """Whether the long run is like any stretch of a few periods."""
    for node in model.nodes:
        if isinstance(node, Source) and node._has_arrivals and has_an_end(node):
            return False
        for field in ("rate", "shifts", "schedule"):
            timetable = vars(node).get(field)
            if isinstance(timetable, Mapping) and edges(timetable).period is None:
                return False
    return True


def _instants(source: Source) -> NDArray[np.float64]:
    times = source.trace.times if isinstance(source.trace, Trace) else np.array(source.times or ())
    stop = math.inf if source.stop is None else source.stop
    return times[(times >= source.start) & (times <= stop)][: source.max]


def _active_or_open(source: Source) -> Span:
    try:
        return _active(source)
    except Unknowable:
        return Span(source.start, math.inf if source.stop is None else source.stop)


def _active(source: Source) -> Span:
    if source.arrival is None and source.rate is None:
        times = _instants(source).tolist() or [0.0]
        mean_gap = (times[-1] - times[0]) / max(len(times) - 1, 1)
        return Span(times[0], times[-1] + mean_gap)
    end = math.inf if source.stop is None else source.stop
    if isinstance(source.rate, Mapping):
        period, changes, rates = edges(source.rate)
        end = min(end, changes[-1]) if period is None and rates[-1] == 0 else end
    if source.max is not None and source.start < end:
        rate = _steady_rate(source, Span(source.start, end))
        end = min(end, source.start + source.max / rate) if rate else end
    return Span(source.start, end)


def mean_batch(source: Source) -> float:
    """Where the effect of rounding is unknown, it is left out, and a note says so."""
    return mean_count(source.batch) if has_whole_batches(source) else mean(source.batch)


def has_whole_batches(source: Source) -> bool:
    try:
        return mean_count(source.batch) >= 0
    except Unknowable:
        return False


def _steady_rate(source: Source, span: Span) -> float:
    if source.rate is not None:
        factor = 1 if source.rate_factor is None else mean(source.rate_factor)
        return mean_batch(source) * factor * average(source.rate, span) / source.per
    gap = mean(source.arrival or 0)
    return mean_batch(source) / gap if gap else math.inf


def is_saturating(source: Source) -> bool:
    return source.arrival is not None and mean(source.arrival) == 0


def arrival_rate(source: Source, span: Span) -> float:
    """Jobs per unit of time. Those that all come at one instant have no rate."""
    active = _active(source)
    shared = Span(max(active.start, span.start), min(active.end, span.end))
    if shared.start >= shared.end:
        return 0.0
    if source.arrival is None and source.rate is None:
        count = np.count_nonzero(_instants(source) <= shared.end)
        rate = mean_batch(source) * int(count) / (shared.end - shared.start)
    else:
        rate = _steady_rate(source, shared)
    return rate * share_of(span, active)


def share_of(span: Span, active: Span) -> float:
    """The share of a span in which something is active. All of it, for the long run."""
    overlap = max(min(active.end, span.end) - max(active.start, span.start), 0)
    return float(overlap > 0) if span.end == math.inf else overlap / (span.end - span.start)


def classes_made(
    source: BaseSource, model: Model, classifier: Classifier
) -> Iterator[tuple[JobClass, float]]:
    """The classes of job that a source or burst makes, with their shares."""
    trace = vars(source).get("trace")
    for cells, rows in _groups(trace, classifier) if isinstance(trace, Trace) else [({}, 1.0)]:
        kind = cells.pop("kind", source.kind)
        for job, chance in classifier.give(JobClass(), [("kind", kind)]).items():
            defaults = model.kinds.get(job.kind, {"priority": None, "attrs": {}})
            priority = defaults["priority"] if source.priority is None else source.priority
            given = {"priority": priority or 0} | defaults["attrs"] | {**source.attrs, **cells}
            for made, share in classifier.give(job, given.items()).items():
                yield made, rows * chance * share


def _groups(trace: Trace, classifier: Classifier) -> Iterator[tuple[dict[str, Any], float]]:
    """Rows that agree in what steers them, with the means of their other cells and their share."""
    steering = {name: column for name in classifier.steering if (column := trace.column(name))}
    averaged = {name: column for name in classifier.averaged if (column := trace.column(name))}
    keys = [column.cells() for column in steering.values()]
    # Rows without a number fall back on a default, so they are a group of their own.
    gaps = [np.isnan(column.numbers).tolist() for column in averaged.values()]
    groups: dict[tuple[TraceValue, ...], list[int]] = {}
    for row, *key in zip(range(len(trace.times)), *keys, *gaps, strict=True):
        groups.setdefault(tuple(key), []).append(row)
    if len(groups) > MAX_CLASSES:
        raise Unknowable("the rows of its trace differ in too many ways")
    for group, rows in groups.items():
        cells: dict[str, Any] = {
            name: cell for name, cell in zip(steering, group, strict=False) if cell is not None
        }
        for name, column in averaged.items():
            if not math.isnan(number := float(column.numbers[rows].mean())):
                cells[name] = Quantity(number, origins=frozenset({" trace"}))
        yield cells, len(rows) / len(trace.times)
