"""The validators of the fields that several types of node have: needs, breakdowns and duty."""

from collections.abc import Iterator, Sequence
from typing import Literal

from qsim.model.errors import Mistake
from qsim.model.fields.numbers import SOME_JOBS
from qsim.model.fields.roles import DUTY_ROLE, NEED_ROLE, NUMBER_FIELD, ValueRole, jobless
from qsim.model.fields.timetables import SCHEDULE, SHIFTS
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    NAME,
    RecordField,
    keyword,
    one_or_more,
    or_name,
    record,
    repeated,
)
from qsim.model.fields.values import TIME_VALUE, Value
from qsim.model.nodes.base import Fields

GAP_FIELD = jobless(TIME_VALUE, "time")
SHIFTS_FIELD = SHIFTS.with_role(DUTY_ROLE)
SCHEDULE_FIELD = SCHEDULE.with_role(DUTY_ROLE)

Preempt = Literal["resume", "restart", "resample"]
PREEMPT = keyword("resume", "restart", "resample")

Needs = Sequence[Fields]
"""Canonically ({"resource": name, "n": int, "priority": value}, ...)."""

_NEED = record(
    resource=RecordField(NAME, "The resource."),
    n=RecordField(SOME_JOBS.with_role(ValueRole("number")), "How much of it.", 1),
    priority=RecordField(NUMBER_FIELD, "The rank of the request; higher goes first.", 0),
).with_role(NEED_ROLE)
NEEDS = (
    one_or_more(or_name(_NEED, "resource"), may_be_empty=True)
    .with_check(lambda needs: repeated([need["resource"] for need in needs]))
    .named("needs")
)


def _never_up(mtbf: Value) -> Iterator[Mistake]:
    if value_tree(mtbf).range == (0, 0):
        yield Mistake("must be positive, or the unit is never up")


BREAKDOWN = record(
    mtbf=RecordField(
        GAP_FIELD.with_check(_never_up), "The time from the start, or a repair, to a failure."
    ),
    mttr=RecordField(GAP_FIELD, "The time that a repair takes."),
    clock=RecordField(
        keyword("calendar", "busy"), "Whether mtbf counts all time or only work.", "calendar"
    ),
    needs=RecordField(NEEDS, "The resources that a repair waits for.", ()),
).named("breakdown")
