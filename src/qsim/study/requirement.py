"""A bound that a metric's whole interval must keep, such as `desk.wait.mean<=2`."""

import operator
import re
from dataclasses import dataclass

from qsim.model import Model, ModelError
from qsim.model.fields.numbers import evaluate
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
        margin = found._margin if study._record.is_random else 0
        holds = _OPERATORS[self.operator]
        return all(holds(end, self.bound) for end in (found.mean - margin, found.mean + margin))


def parse_requirement(text: str, model: Model) -> Requirement:
    """Read `METRIC<=BOUND`, whose bound may be a percentage or a duration."""
    problem = f"cannot read the requirement {text!r}"
    match = re.fullmatch(r"(.*[^<>])([<>]=?)([^<>%]+)(%?)", text.strip(), re.DOTALL)
    if not match:
        raise StudyError(f"{problem}; write one such as desk.wait.mean<=2, with <=, <, >= or >")
    metric, sign, number, percent = (part.strip() for part in match.groups())
    try:
        bound = evaluate(f"({number}) / 100" if percent else number, model.time_unit, model.params)
    except ModelError as error:
        raise StudyError(f"{problem}: {error}") from None
    return Requirement(metric, sign, bound)
