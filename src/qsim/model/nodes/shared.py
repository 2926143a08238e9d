"""The validators of the fields that several types of node have: needs, breakdowns and duty."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from qsim.model.errors import Mistake
from qsim.model.fields.numbers import SOME_JOBS
from qsim.model.fields.roles import DUTY_ROLE, NEED_ROLE, ValueRole, jobless
from qsim.model.fields.timetables import SCHEDULE, SHIFTS
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    NAME,
    RecordField,
    Validator,
    keyword,
    one_or_more,
    or_name,
    record,
    repeated,
)
from qsim.model.fields.values import COUNT_VALUE, NUMBER_VALUE, TIME_VALUE, Value
from qsim.model.nodes.base import Fields

GAP_FIELD = jobless(TIME_VALUE, "time")
SHIFTS_FIELD = SHIFTS.with_role(DUTY_ROLE)
SCHEDULE_FIELD = SCHEDULE.with_role(DUTY_ROLE)


def constant_or(constant: Validator, varying: Validator) -> Validator:
    """A value that must also pass `constant` if it comes to a number."""

    def read(data: object) -> Any:
        value = data if isinstance(data, int | float) else varying.read(data)
        return constant.read(value) if isinstance(value, int | float) else value

    return Validator(read, {"anyOf": [constant, varying]})


def watched(validator: Validator) -> Validator:
    """A number that is worked out again whenever what it reads changes. It has no job."""
    return validator.with_role(ValueRole("number", has_job=False, is_watched=True))


WATCHED_CONDITION = ValueRole("condition", is_watched=True)

Preempt = Literal["resume", "restart", "resample"]
PREEMPT = keyword("resume", "restart", "resample")

Needs = Sequence[Fields]
"""Canonically ({"resource": name, "n": int, "priority": value}, ...)."""


def _needs(*, has_job: bool) -> Validator:
    number = ValueRole("number", has_job=has_job)
    need = record(
        resource=RecordField(NAME, "The resource."),
        n=RecordField(constant_or(SOME_JOBS, COUNT_VALUE).with_role(number), "How much of it.", 1),
        priority=RecordField(
            NUMBER_VALUE.with_role(number), "The rank of the request; higher goes first.", 0
        ),
    ).with_role(NEED_ROLE)
    return (
        one_or_more(or_name(need, "resource"), may_be_empty=True)
        .with_check(lambda needs: repeated([need["resource"] for need in needs]))
        .named("needs")
    )


NEEDS = _needs(has_job=True)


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
    needs=RecordField(_needs(has_job=False), "The resources that a repair waits for.", ()),
).named("breakdown")
