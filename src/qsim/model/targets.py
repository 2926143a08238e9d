"""Targets: bounds on figures, such as `sl.within.20 >= 80%`, which every report judges."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from qsim.model.errors import ModelError, shown
from qsim.model.fields.numbers import SCOPE, evaluate
from qsim.model.fields.validators import TEXT, one_or_more

_BOUND = re.compile(r"(.*[^<>])([<>]=?)([^<>%]+)(%?)", re.DOTALL)
_SIGNS = {"≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}


class Bound(NamedTuple):
    """The parts of such a text."""

    metric: str
    operator: str
    number: str

    def value(self, time_unit: str | None, params: Mapping[str, float]) -> float:
        return evaluate(self.number, time_unit, params)


def split_bound(text: str) -> Bound:
    """The number may be a percentage, a duration or a formula of parameters."""
    plain = re.sub("|".join(_SIGNS), lambda sign: _SIGNS[sign[0]], text.strip())
    if not (match := _BOUND.fullmatch(plain)) or re.search("[<>]", match[1]):
        raise ModelError("write one such as desk.wait.mean<=2, with <=, <, >= or >")
    metric, sign, number, percent = (part.strip() for part in match.groups())
    return Bound(metric, sign, f"({number}) / 100" if percent else number)


def _checked(text: str) -> str:
    try:
        bound = split_bound(text)
        if (scope := SCOPE.get()) and all(value == value for value in scope.params.values()):
            bound.value(scope.time_unit, scope.params)
    except ModelError as error:
        raise ModelError(f"cannot read the target {shown(text)}: {error}") from None
    return text


TARGETS = one_or_more(TEXT.then(_checked), may_be_empty=True)
