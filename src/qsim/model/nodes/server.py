"""The server, and the resources that servers share."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, cast

from qsim.model.errors import Mistake
from qsim.model.fields.data import is_pending
from qsim.model.fields.numbers import JOBS, LIMIT, UNITS, or_infinite
from qsim.model.fields.part import part
from qsim.model.fields.roles import (
    SIDE_ROUTE_FIELD,
    WORK_FIELD,
    NodeRole,
    Trait,
    ValueRole,
)
from qsim.model.fields.routes import Route
from qsim.model.fields.timetables import Timetable, highest
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    FLAG,
    NAME,
    RecordField,
    keyword,
    one_or_more,
    record,
    repeated,
)
from qsim.model.fields.values import COUNT_VALUE, PROBABILITY_VALUE, Value
from qsim.model.limits import MAX_UNITS
from qsim.model.logic import ACTIONS
from qsim.model.nodes.base import Actions, Fields, Holder, Node
from qsim.model.nodes.batch import BATCH
from qsim.model.nodes.downtime import BREAKDOWN, Breakdown
from qsim.model.nodes.line import AWAY, RENEGE, disciplines
from qsim.model.nodes.needs import NEEDS, Needs, is_fixed, items_in
from qsim.model.nodes.shared import (
    PREEMPT,
    SCHEDULE_FIELD,
    SHIFTS_FIELD,
    Preempt,
    constant_or,
    watched,
)

_DISCIPLINE = disciplines("shortest", "sharing", has_unit=True)
_UNIT_ACTIONS = ACTIONS.with_role(ValueRole("action", has_unit=True))
_AMOUNT = watched(constant_or(JOBS, COUNT_VALUE))
_ON_CLOSE = keyword("pause", "restart", "finish")
_JUNCTIONS = one_or_more(NAME, may_be_empty=True).with_check(repeated)
_LEAVES = _JUNCTIONS.with_role(NodeRole(Trait.PASSES_THROUGH, "leaves names a junction"))
_CHANCE = PROBABILITY_VALUE.with_role(ValueRole("number"))
_BALK = record(p=RecordField(_CHANCE, "The chance that an arrival turns away."), to=AWAY)


@part
class Server(Holder):
    """One waiting line in front of one or more equal units.

    Args:
        service: The time that a job takes, unless its route's step or its attribute
            `service` gives one.
        units: How many jobs can be served at once; it may be `inf`.
        discipline: Who goes next: fifo, lifo, priority, random, shortest, {lowest: expression},
            {highest: expression}; or sharing, which serves all at once.
        initial: The number of jobs present at time 0.
        leaves: Junctions that count a job as inside until it starts here.
        shifts: When all units are on duty: {period, windows}.
        schedule: A timetable of the number of units, in place of `units` and `shifts`.
        on_close: What going off duty does to work: pause (the default), restart or finish.
        breakdown: A cause for which units stop, such as {mtbf, mttr}, or a list of causes.
        needs: The resources that a service takes: [{resource, n, priority}], with
            {first: [...]} or {any: [...]} for alternatives, and tables for each job's own.
        setup: The time before a service when the unit's last job was of another kind.
        preempt: Lets a higher priority interrupt; the victim will resume, restart or resample.
        renege: Waiting jobs give up: {after, when, to}.
        balk: Arrivals turn away: {p, to}.
        overflow: Where an arrival goes that finds no room.
        on_duty: How many of the units are on duty, as an expression that is watched.
        on_start: Actions to run when a job first starts, before its time is drawn.
        on_finish: Actions to run when a service ends, before the route is picked.
        batch: Each unit serves several jobs at a time: {min, max, same, timeout}.
        eject: Where a pre-empted job goes, in place of back to the line.
        push_out: Where the last job of a full line goes when a higher priority arrives.
    """

    type = "server"
    _states = (*Holder._states, "busy", "idle", "up", "units")
    _traits = Holder._traits | Trait.SERVES | Trait.COUNTS_COMPLETED | Trait.FIGURES_BY_KIND
    _traits |= Trait.WAIT | Trait.RESPONSE | Trait.HAS_UNITS
    service: Annotated[Value | None, WORK_FIELD] = None
    units: Annotated[int, or_infinite(UNITS)] = 1
    queue: Annotated[int | None, LIMIT] = None
    discipline: Annotated[str | Fields, _DISCIPLINE] = "fifo"
    initial: Annotated[int, JOBS] = 0
    leaves: Annotated[Sequence[str], _LEAVES] = ()
    shifts: Annotated[Timetable | None, SHIFTS_FIELD] = None
    schedule: Annotated[Timetable | None, SCHEDULE_FIELD] = None
    on_close: Annotated[Literal["pause", "restart", "finish"] | None, _ON_CLOSE] = None
    breakdown: Annotated[Breakdown | None, BREAKDOWN] = None
    needs: Annotated[Needs, NEEDS] = ()
    setup: Annotated[Value | None, WORK_FIELD] = None
    preempt: Annotated[Preempt | None, PREEMPT] = None
    renege: Annotated[Fields | None, RENEGE] = None
    balk: Annotated[Fields | None, _BALK] = None
    overflow: Annotated[Route | None, SIDE_ROUTE_FIELD] = None
    on_duty: Annotated[Value | None, _AMOUNT] = None
    on_start: Annotated[Actions | None, _UNIT_ACTIONS] = None
    on_finish: Annotated[Actions | None, _UNIT_ACTIONS] = None
    batch: Annotated[Fields | None, BATCH] = None
    eject: Annotated[Route | None, SIDE_ROUTE_FIELD] = None
    push_out: Annotated[Route | None, SIDE_ROUTE_FIELD] = None

    @property
    def _most_units(self) -> int:
        return self.units if self.schedule is None else int(highest(self.schedule))

    @property
    def _may_refuse(self) -> bool:
        return self.queue is not None and self.overflow is None

    def _mistakes(self) -> Iterator[Mistake]:
        if self.preempt and self.discipline != "priority":
            yield Mistake("pre-emption needs 'discipline: priority'", ("preempt",))
        if self.discipline == "sharing":
            for name in ("breakdown", "needs", "setup", "renege", "batch", "on_close"):
                if vars(self)[name] not in (None, ()):
                    reason = "under sharing no job waits or has a unit of its own"
                    yield Mistake(f"cannot be used with this discipline: {reason}", (name,))
        yield from self._line_mistakes()
        yield from self._clashes("on_duty", "shifts", "schedule")
        if isinstance(self.on_duty, int) and self.on_duty > self.units:
            yield Mistake(f"{self.on_duty} is more than the {self.units} units", ("on_duty",))
        if self.units == math.inf and self.breakdown:
            yield Mistake(
                "each unit fails by itself, so their number must be finite", ("breakdown",)
            )
        if self.schedule is not None:
            yield from self._clashes("schedule", "units", "shifts")
            if is_pending(self.schedule):
                return
            if not 1 <= (most := self._most_units) <= MAX_UNITS:
                demand = f"its highest value must be from 1 to {MAX_UNITS:,}, not {most:,}"
                yield Mistake(demand, ("schedule",))
        if self.queue is not None and self.initial > (room := self._most_units + self.queue):
            demand = f"{self.initial} jobs do not fit in the {room} places of units and queue"
            yield Mistake(demand, ("initial",))

    def _line_mistakes(self) -> Iterator[Mistake]:
        for name in ("eject", "push_out"):
            if vars(self)[name] is not None and self.discipline != "priority":
                yield Mistake(f"{name} needs 'discipline: priority'", (name,))
        if self.push_out is not None and not self.queue:
            yield Mistake("only a limited queue of 1 or more can be full of jobs", ("push_out",))
        if self.preempt and not is_fixed(self.needs):
            problem = "cannot be used with needs that have alternatives or depend on the job"
            yield Mistake(f"{problem}; give the resources 'preempt'", ("preempt",))
        is_told = self.batch or any(item.get("as") for item in items_in(self.needs))
        if self.discipline == "shortest" and is_told:
            other = "'batch'" if self.batch else "'as'"
            problem = f"shortest draws the service on entry, so it cannot be used with {other}"
            yield Mistake(problem, ("discipline",))
        if not self.batch:
            return
        yield from self._clashes("batch", "preempt")
        timeout = self.batch["timeout"]
        least = self.batch["min"] if timeout is None or timeout == math.inf else 1
        if self.queue is not None and self.queue < least:
            problem = f"a load of {least} can never gather in {self.queue} places"
            yield Mistake(f"{problem}; its jobs wait in the queue until it starts", ("queue",))
        elif self.queue is not None and self.initial > self.queue:
            yield Mistake(f"{self.initial} jobs do not fit in the queue", ("initial",))


@part
class Resource(Node):
    """People or tools that servers, repairs and `seize` nodes request.

    Args:
        capacity: How many there are: a number, or an expression that is watched.
        schedule: A timetable of the capacity, in its place. A drop interrupts nothing.
        overtake: Whether a request that fits may pass one ahead of it that does not.
        preempt: Lets a request interrupt services of lower priority, which will resume, restart
            or resample.
        discipline: With priority, a request that states no priority has that of its job.
    """

    type = "resource"
    _states = ("in_use", "free", "capacity")
    _traits = Trait.LENDS
    capacity: Annotated[int | Value, _AMOUNT] = 1
    schedule: Annotated[Timetable | None, SCHEDULE_FIELD] = None
    overtake: Annotated[bool, FLAG] = True
    preempt: Annotated[Preempt | None, PREEMPT] = None
    discipline: Annotated[str | None, keyword("fifo", "priority", fcfs="fifo")] = None

    @property
    def _most_units(self) -> int:
        if self.schedule is not None:
            return int(highest(self.schedule))
        most: Any = value_tree(self.capacity).range[1]
        return cast(int, round(most) if math.isfinite(most) else most)

    def _mistakes(self) -> Iterator[Mistake]:
        return self._clashes("schedule", "capacity")
