"""The validators of the fields that several types of node have."""

from typing import Any, Literal

from qsim.model.fields.roles import DUTY_ROLE, ValueRole, jobless
from qsim.model.fields.timetables import SCHEDULE, SHIFTS
from qsim.model.fields.validators import (
    Validator,
    keyword,
)
from qsim.model.fields.values import TIME_VALUE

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
