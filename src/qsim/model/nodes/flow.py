"""The nodes that hold, steer, copy, pack and remove jobs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from qsim.model.errors import Mistake, ModelError
from qsim.model.fields.numbers import LIMIT, SOME_JOBS, or_infinite
from qsim.model.fields.part import part
from qsim.model.fields.roles import (
    KIND_FIELD,
    PATIENCE_FIELD,
    ROUTE_FIELD,
    TIME_FIELD,
    NodeRole,
    Trait,
)
from qsim.model.fields.routes import Route
from qsim.model.fields.timetables import Timetable
from qsim.model.fields.validators import FLAG, NAMES, Vocabulary, listing, table
from qsim.model.fields.values import CONDITION_VALUE, Value
from qsim.model.nodes.base import Holder, Receiver, Sender
from qsim.model.nodes.line import Line
from qsim.model.nodes.needs import NEEDS, Needs, every_need
from qsim.model.nodes.shared import SHIFTS_FIELD, WATCHED_CONDITION

_ACTION_FIELDS = Vocabulary(("on_enter", "on_start", "on_finish", "on_leave"))


def _read_open(data: object) -> Any:
    """The words for true and false come first, so `on` is never taken for a name."""
    try:
        return FLAG.read(data)
    except ModelError:
        return CONDITION_VALUE.read(data)


_OPEN = CONDITION_VALUE.around(_read_open, {"allOf": [CONDITION_VALUE]}).with_role(
    WATCHED_CONDITION
)
_RESOURCES = NAMES.with_role(NodeRole(Trait.LENDS, "a resource is needed"))


@part
class Delay(Sender):
    """Holds any number of jobs, each for its own time.

    Args:
        time: How long a job stays.
    """

    type = "delay"
    _traits = Sender._traits | Trait.COUNTS_COMPLETED | Trait.PRESENT
    time: Annotated[Value, TIME_FIELD]


@part
class Junction(Sender):
    """Routes in no time and holds nothing: the sender waits for the node behind it."""

    type = "junction"
    _traits = Sender._traits | Trait.PASSES_THROUGH

    def _fill(self, data: object, mistakes: list[Mistake]) -> None:
        problem = "a junction holds nothing and so has no actions; use a node of type buffer"
        if isinstance(data, Mapping):
            actions = [key for key in data if _ACTION_FIELDS.find(key)]
            mistakes += (Mistake(problem, (key,)) for key in actions if data[key] is not None)
            data = {key: value for key, value in data.items() if key not in actions}
        super()._fill(data, mistakes)


@part
class Sink(Receiver):
    """Removes jobs, and measures the time since their birth."""

    type = "sink"
    _states = ("count", *Receiver._states)
    _traits = Trait.TAKES_JOBS | Trait.COUNTS_COMPLETED | Trait.FIGURES_BY_KIND | Trait.CYCLE


@part
class Buffer(Line):
    """A waiting line that passes jobs on in no time, as soon as the next node has room."""

    type = "buffer"
    queue: Annotated[int | None, LIMIT] = None


@part
class Gate(Line):
    """A waiting line that passes jobs on in no time while it is open.

    Args:
        open: Whether it is open, or the condition under which a job may pass.
        overtake: Whether a job that may pass goes round one ahead of it that may not.
        shifts: When it is open, in place of `open`: {period, windows}.
    """

    type = "gate"
    open: Annotated[bool | Value, _OPEN] = True
    overtake: Annotated[bool, FLAG] = False
    shifts: Annotated[Timetable | None, SHIFTS_FIELD] = None
    queue: Annotated[int | None, LIMIT] = None

    def _mistakes(self) -> Iterator[Mistake]:
        return self._clashes("shifts", "open")


@part
class Seize(Line):
    """Makes a job wait for resources, which it keeps until a release or until it leaves.

    Args:
        needs: The resources, taken all together: [{resource, n, priority}].
    """

    type = "seize"
    _traits = Line._traits | Trait.SEIZES
    needs: Annotated[Needs, NEEDS]
    queue: Annotated[int | None, LIMIT] = None

    def _mistakes(self) -> Iterator[Mistake]:
        if not any(every_need(self.needs)):
            yield Mistake("name at least one resource", ("needs",))


@part
class Release(Sender):
    """Takes back resources that the job has seized.

    Args:
        resources: Which ones; by default all.
    """

    type = "release"
    _traits = Sender._traits | Trait.RELEASES
    resources: Annotated[Sequence[str] | None, _RESOURCES] = None


@part
class Split(Receiver):
    """Sends a copy of the job down each of several routes.

    Args:
        into: The routes.
    """

    type = "split"
    into: Annotated[Sequence[Route], listing(ROUTE_FIELD)]


@part
class Join(Sender):
    """Passes a job on when all the copies from its latest split are in."""

    type = "join"


@part
class Combine(Holder):
    """Packs waiting jobs into one, which takes after its oldest member.

    Args:
        size: The number of jobs in a pack; with `inf`, all that come until the timeout.
        parts: The number of each kind in a pack, in place of `size`.
        timeout: How long the oldest job waits before a smaller pack is made.
        kind: The kind of the pack; by default that of its oldest member.
    """

    type = "combine"
    size: Annotated[int | None, or_infinite(SOME_JOBS)] = None
    parts: Annotated[Mapping[str, int] | None, table(SOME_JOBS)] = None
    timeout: Annotated[Value | None, PATIENCE_FIELD] = None
    kind: Annotated[Value | None, KIND_FIELD] = None
    queue: Annotated[int | None, LIMIT] = None

    def _mistakes(self) -> Iterator[Mistake]:
        yield from self._clashes("size", "parts")
        size = self.size or sum((self.parts or {}).values())
        if size == 0:
            yield Mistake("a combine needs either size or parts", ("size",))
        elif size == math.inf and (self.timeout is None or self.timeout == math.inf):
            yield Mistake("a pack of unlimited size is never made without a timeout", ("size",))
        elif self.queue is not None and self.timeout is None and self.queue < size - 1:
            yield Mistake(f"a pack of {size} can never gather in {self.queue} places", ("queue",))


@part
class Separate(Sender):
    """Unpacks what a combine packed, in order."""

    type = "separate"
