"""A bound that a metric's whole interval must keep, such as `desk.wait.mean<=2`."""

import operator
import re
from dataclasses import dataclass
from typing import Self

from qsim.study.errors import StudyError
from qsim.study.study import Study

_OPERATORS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


@dataclass(frozen=True, slots=True)
class Requirement:
    """`metric`, compared by `operator` (<=, <, >= or >) with `bound`."""

    metric: str
    operator: str
    bound: float

    def __str__(self) -> str:
        return f"{self.metric} {self.operator} {self.bound:g}"

    def _holds(self, study: Study) -> bool:
        found = study[self.metric]
        margin = found.half_width if study._record.is_random else 0
        holds = _OPERATORS[self.operator]
        return all(holds(end, self.bound) for end in (found.mean - margin, found.mean + margin))
