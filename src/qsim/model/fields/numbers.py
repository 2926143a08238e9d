"""The validators of numbers, which may be written as arithmetic, with parameters and with units."""

import math
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from qsim.expr.arithmetic import constant
from qsim.expr.messages import ExpressionError
from qsim.expr.tokens import parameters_in
from qsim.expr.units import UNITS as TIME_UNITS
from qsim.model.errors import ModelError, shown
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.validators import Validator, expected, fold, optional
from qsim.model.limits import MAX_COUNT, MAX_FORMULA_LENGTH, MAX_JOBS, MAX_MAGNITUDE, MAX_UNITS


class Scope(NamedTuple):
    """What a model gives to the text in its parts."""

    params: Mapping[str, float]
    time_unit: str | None
    folder: Path
    """Where the files that it names are looked for."""


SCOPE: ContextVar[Scope | None] = ContextVar("scope", default=None)
"""That of the model being read. None while Python code builds a part on its own."""


class Formula:
    """A number that remembers the text it was worked out from, to save it or work it out again.

    A formula that waits for a model's parameters or time unit is nan, which passes every check
    that is written as a comparison. The model reads it again when it takes the part in.
    """

    text: str


class _WholeFormula(int, Formula):
    pass


class _RealFormula(float, Formula):
    def __repr__(self) -> str:
        return repr(self.text) if math.isnan(self) else float.__repr__(self)


def evaluate(
    text: str,
    time_unit: str | None = None,
    params: Mapping[str, float] = EMPTY,
    *,
    durations: bool = True,
) -> float:
    """The number that `text` stands for, with durations in `time_unit`. Raises ModelError."""
    try:
        return constant(text, time_unit, params, durations)
    except ExpressionError as error:
        raise ModelError(str(error)) from None


def _work_out(text: str, is_time: bool) -> float:
    used = parameters_in(text)
    if scope := SCOPE.get():
        if lists := [name for name in used if isinstance(scope.params.get(name), tuple)]:
            raise ModelError(f"{shown(lists[0])} is a list, and a number is needed")
        if any(math.isnan(scope.params.get(name, 0)) for name in used):
            return math.nan
        return evaluate(text, scope.time_unit, scope.params, durations=is_time)
    if used:
        return math.nan
    in_seconds, in_hours = (evaluate(text, unit, durations=is_time) for unit in ("s", "h"))
    return in_seconds if in_seconds == in_hours else math.nan


def _number_or_text(data: object) -> float | str:
    """An int or a float, or else the text of a formula."""
    if isinstance(data, Formula):
        return data.text
    if isinstance(data, str):
        if len(data) <= MAX_FORMULA_LENGTH:
            for convert in (int, float):
                with suppress(ValueError):
                    return convert(data)
        return data
    if isinstance(data, Real | Decimal) and not isinstance(data, bool):
        with suppress(ValueError, OverflowError, TypeError):
            return int(data) if isinstance(data, Integral) else float(data)
    raise expected("a number", data)


def number(
    least: float = -MAX_MAGNITUDE,
    most: float = MAX_MAGNITUDE,
    *,
    whole: bool = False,
    is_time: bool = False,
) -> Validator:
    """The validator of the numbers in a range. Only a time may have a unit."""

    def read(data: Any) -> float:
        value = data if type(data) in (int, float) else _number_or_text(data)
        text = None
        if isinstance(value, str):
            text, value = value, _work_out(value, is_time)
        elif isinstance(value, float) and not math.isfinite(value):
            raise expected("a finite number", data)
        if value < least or value > most or (whole and value % 1 > 0):
            source = shown(value) if text is None else f"{value:.15g} (from {shown(text)})"
            raise ModelError(f"{demand(value)}, not {source}")
        value = int(value) if whole and not math.isnan(value) else value
        if not whole and abs(value) > MAX_COUNT:
            value = float(value)
        if text is None:
            return value + 0  # turns -0.0 into 0.0
        formula = _WholeFormula(value) if isinstance(value, int) else _RealFormula(value)
        formula.text = text
        return formula

    def demand(value: float) -> str:
        if value > most:
            return f"must be at most {most:,}"
        if value >= least:
            return "must be a whole number"
        return "must be positive" if value <= 0 < least < 1 else f"must be at least {least:,}"

    bounds = {"minimum": least, "maximum": most}
    return Validator(
        read,
        {
            "type": ["integer" if whole else "number", "string"],
            **{name: bound for name, bound in bounds.items() if abs(bound) < MAX_COUNT},
        },
    )


NUMBER = number()
AMOUNT = number(0)
POSITIVE = number(1 / MAX_MAGNITUDE)
PROBABILITY = number(0, 1)

QUANTITY = number(is_time=True)
"""A number that may or may not be used as a time."""
TIME = number(0, is_time=True)
SPAN = number(1 / MAX_MAGNITUDE, is_time=True)


def _read_period(data: object) -> Any:
    """A unit alone is one of it, as in `per: hour`. So is the model's own, whatever its name."""
    if isinstance(data, str) and (word := data.strip()).isalpha():
        unit = (scope.time_unit if (scope := SCOPE.get()) else None) or ""
        if word.casefold() in TIME_UNITS:
            data = f"1 {word}"
        elif word.casefold().removesuffix("s") == unit.casefold().removesuffix("s") != "":
            data = 1
    return SPAN.read(data)


PERIOD = Validator(_read_period, SPAN.schema)

COUNT = number(0, MAX_COUNT, whole=True)
POSITIVE_COUNT = number(1, MAX_COUNT, whole=True)
JOBS = number(0, MAX_JOBS, whole=True)
SOME_JOBS = number(1, MAX_JOBS, whole=True)
UNITS = number(1, MAX_UNITS, whole=True)


def is_endless(data: object) -> bool:
    return (isinstance(data, Real) and data == math.inf) or fold(data) in _ENDLESS


def _or_endless(bound: Validator) -> Validator:
    """A bound that may be infinite, which is held as None, like one that is left out."""

    def read(data: object) -> Any:
        return None if data is None or is_endless(data) else bound.read(data)

    return Validator(read, optional(bound).schema)


_ENDLESS = ("inf", ".inf", "infinity", "unlimited")
_NEVER: _RealFormula = _RealFormula(math.inf)
_NEVER.text = "inf"  # as which it is saved, since JSON has no such number


def or_infinite(finite: Validator) -> Validator:
    """A number that may be infinite, and is then held as such."""
    return finite.around(
        lambda data: _NEVER if is_endless(data) else finite.read(data), finite.schema
    )


TIME_OR_NEVER = or_infinite(TIME)
LIMIT = _or_endless(COUNT)
END = _or_endless(TIME)


def exceeds(value: float, bound: float) -> bool:
    """Whether `value` is above `bound` on paper, where 3 * 0.1 is not above 0.3."""
    return value > bound and not math.isclose(value, bound, rel_tol=2e-15)
