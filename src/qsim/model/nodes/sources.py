"""The nodes that make jobs."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import PurePath
from typing import Annotated, Literal

from qsim.model.errors import Mistake, ModelError
from qsim.model.frozen import EMPTY
from qsim.model.nodes.base import Sender
from qsim.model.numbers import END, JOBS, LIMIT, PERIOD, SCOPE, TIME
from qsim.model.part import part
from qsim.model.timetables import RATE, Timetable, edges
from qsim.model.trace import Trace
from qsim.model.validators import Validator, expected, keyword, listing
from qsim.model.values import (
    ATTRIBUTES,
    BATCH_VALUE,
    FACTOR_VALUE,
    GAP_VALUE,
    LABEL_VALUE,
    NUMBER_VALUE,
    TIME_VALUE,
    Value,
)


def _read_trace(data: object) -> Trace | PurePath:
    if isinstance(data, Trace):
        return data
    if not isinstance(data, str | PathLike | Mapping):
        raise expected("the name of a .csv or .xlsx file", data)
    try:
        if isinstance(data, Mapping):
            return Trace.from_data(data)
        if (scope := SCOPE.get()) is None:
            return PurePath(data)  # dates need a time unit, so the model reads it
        from qsim.formats.trace import read_trace

        return read_trace(fspath(data), scope.time_unit, scope.folder)
    except ValueError as error:
        raise ModelError(str(error)) from None


_TRACE = Validator(_read_trace, {"type": ["string", "object"]})
_INSTANTS = listing(TIME, may_be_empty=True).then(lambda times: tuple(sorted(times)))


@part
class BaseSource(Sender):
    """A node that makes jobs.

    Args:
        kind: The kind of each job.
        priority: Its priority; higher goes first. By default that of its kind, or else 0.
        attrs: Its attributes, by name.
    """

    kind: Annotated[Value, LABEL_VALUE] = "item"
    priority: Annotated[Value | None, NUMBER_VALUE] = None
    attrs: Annotated[Mapping[str, Value], ATTRIBUTES] = EMPTY


@part
class Source(BaseSource):
    """A stream of arrivals, given by one of `arrival`, `rate`, `times` and `trace`.

    Args:
        arrival: The gap between arrivals. The first comes one gap after `start`.
        rate: Poisson arrivals at this rate, a number or a timetable.
        per: The length of time that `rate` counts arrivals over.
        rate_factor: Drawn once in each replication; multiplies `rate`.
        times: The instants of the arrivals.
        trace: A .csv or .xlsx log to replay, with a column `time`.
        start: When the source opens.
        stop: The last instant at which a job may arrive.
        max: The most jobs to make, lost ones included.
        batch: The number of jobs in each arrival.
        on_full: Whether a refused job is lost, or is held and stops the source.
    """

    type = "source"
    arrival: Annotated[Value | None, GAP_VALUE] = None
    rate: Annotated[float | Timetable | None, RATE] = None
    per: Annotated[float, PERIOD] = 1
    rate_factor: Annotated[Value | None, FACTOR_VALUE] = None
    times: Annotated[Sequence[float] | None, _INSTANTS] = None
    trace: Annotated[Trace | str | PathLike[str] | None, _TRACE] = None
    start: Annotated[float, TIME] = 0
    stop: Annotated[float | None, END] = None
    max: Annotated[int | None, LIMIT] = None
    batch: Annotated[Value, BATCH_VALUE] = 1
    on_full: Annotated[Literal["lose", "block"], keyword("lose", "block", drop="lose")] = "lose"

    def _mistakes(self) -> Iterator[Mistake]:
        ways = [way for way in ("arrival", "rate", "times", "trace") if vars(self)[way] is not None]
        if not ways:
            yield Mistake("a source needs one of arrival, rate, times and trace", ("arrival",))
        elif len(ways) > 1 or self.per != 1 or self.rate_factor is not None:
            for_rates = () if self.rate is not None else ("per", "rate_factor")
            yield from self._clashes(ways[0], *ways[1:], *for_rates)
        if self.stop is not None and self.stop < self.start:
            yield Mistake(f"{self.stop} is before the start, at {self.start}", ("stop",))


def has_an_end(source: Source) -> bool:
    if source.stop is not None or source.max is not None:
        return True
    if isinstance(source.rate, Mapping):
        period, _, rates = edges(source.rate)
        return rates == (0,) or (period is None and rates[-1] == 0)
    return source.arrival is None and not source.rate


@part
class Burst(BaseSource):
    """A crowd that is born at time 0. A job that is refused waits outside.

    Args:
        count: The number of jobs.
        at: When a job sets out, drawn for each.
    """

    type = "burst"
    count: Annotated[int, JOBS]
    at: Annotated[Value, TIME_VALUE] = 0
