"""The nodes that make jobs."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from qsim.model.errors import Mistake, ModelError
from qsim.model.fields.data import replaced
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.numbers import JOBS, LIMIT, PERIOD, TIME
from qsim.model.fields.part import part, written_fields
from qsim.model.fields.roles import (
    ATTRS_FIELD,
    KIND_FIELD,
    PRIORITY_FIELD,
    START_FIELD,
    STOP_FIELD,
    TIME_FIELD,
    Trait,
    jobless,
)
from qsim.model.fields.timetables import Timetable, edges, is_timetable
from qsim.model.fields.validators import either, keyword, listing
from qsim.model.fields.values import (
    AMOUNT_VALUE,
    BATCH_VALUE,
    Value,
)
from qsim.model.fitting.rates import RATE_TABLE, FileRates, is_rate_table
from qsim.model.nodes.base import Sender
from qsim.model.nodes.shared import GAP_FIELD, watched
from qsim.model.trace import Trace
from qsim.model.trace.field import TRACE, loaded_trace

INSTANTS = listing(TIME, may_be_empty=True).then(lambda times: tuple(sorted(times)))
_RATE = either(is_rate_table, RATE_TABLE, watched(AMOUNT_VALUE))
_WAYS = ("arrival", "rate", "times", "trace")
_OF_ARRIVALS = ("per", "rate_factor", "batch", "start", "stop")
NO_ARRIVALS = "a source needs one of arrival, rate, times and trace"


@part
class BaseSource(Sender):
    """A node that makes jobs.

    Args:
        kind: The kind of each job.
        priority: Its priority; higher goes first. By default that of its kind, or else 0.
        attrs: Its attributes, by name.
    """

    _traits = Trait.MAKES_JOBS
    kind: Annotated[Value, KIND_FIELD] = "item"
    priority: Annotated[Value | None, PRIORITY_FIELD] = None
    attrs: Annotated[Mapping[str, Value], ATTRS_FIELD] = EMPTY


@part
class Source(BaseSource):
    """A stream of arrivals, given by one of `arrival`, `rate`, `times` and `trace`.
    With none of them, it makes jobs only when an action says `make`.

    Args:
        arrival: The gap between arrivals. The first comes one gap after `start`.
        rate: Poisson arrivals at this rate, a number, a timetable or a watched expression; or
            {fit: {file, time, step, period}} from a log, or {file, column, step} from a profile.
        per: The length of time that `rate` counts arrivals over.
        rate_factor: Drawn once in each replication; multiplies `rate`.
        times: The instants of the arrivals.
        trace: A log to replay: the name of a .csv, .xlsx or .parquet file, or {file, time, ...}.
        start: When the source opens.
        stop: The last instant at which a job may arrive.
        max: The most jobs to make, lost ones included.
        batch: The number of jobs in each arrival.
        on_full: Whether a refused job is lost, or is held and stops the source.
    """

    type = "source"
    arrival: Annotated[Value | None, GAP_FIELD] = None
    rate: Annotated[Value | Timetable | None, _RATE] = None
    per: Annotated[float, PERIOD] = 1
    rate_factor: Annotated[Value | None, jobless(AMOUNT_VALUE, "number")] = None
    times: Annotated[Sequence[float] | None, INSTANTS] = None
    trace: Annotated[Trace | str | PathLike[str] | Mapping[str, Any] | None, TRACE] = None
    start: Annotated[float, START_FIELD] = 0
    stop: Annotated[float | None, STOP_FIELD] = None
    max: Annotated[int | None, LIMIT] = None
    batch: Annotated[Value, jobless(BATCH_VALUE, "number")] = 1
    on_full: Annotated[Literal["lose", "block"], keyword("lose", "block", drop="lose")] = "lose"

    @property
    def _has_arrivals(self) -> bool:
        return any(vars(self)[way] is not None for way in _WAYS)

    def _with_files(self, folder: Path, time_unit: str | None) -> Self:
        if isinstance(self.trace, Trace | None):
            return self
        try:
            return replaced(self, ("trace",), loaded_trace(self.trace, folder, time_unit))
        except ValueError as error:
            raise ModelError(str(error), field="trace") from None

    def _mistakes(self) -> Iterator[Mistake]:
        ways = [way for way in _WAYS if vars(self)[way] is not None]
        if not ways:
            for name in sorted(written_fields(self).keys() & _OF_ARRIVALS):
                yield Mistake(f"{NO_ARRIVALS} to have this field", (name,))
        elif len(ways) > 1 or self.per != 1 or self.rate_factor is not None:
            for_rates = () if self.rate is not None else ("per", "rate_factor")
            yield from self._clashes(ways[0], *ways[1:], *for_rates)
        if isinstance(self.rate, FileRates) and "per" in written_fields(self):
            yield Mistake("a rate from a file counts arrivals per step, and takes no per", ("per",))
        if self.stop is not None and self.stop < self.start:
            yield Mistake(f"{self.stop} is before the start, at {self.start}", ("stop",))


def has_an_end(source: Source) -> bool:
    if source.stop is not None or source.max is not None:
        return True
    if is_timetable(source.rate):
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
    at: Annotated[Value, TIME_FIELD] = 0
