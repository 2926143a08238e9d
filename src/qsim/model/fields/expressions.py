"""Expressions and Python functions as a field holds them, until and after a model resolves them.

A field's validator cannot know the model's names. It keeps the text with what the field wants of
it, and `model.logic.resolving` later swaps it for a copy that has its tree.
"""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple, Self

from qsim import expr
from qsim.expr import Expr, Type
from qsim.expr.arithmetic import has_names
from qsim.expr.tree import UNBOUNDED, Range
from qsim.model.errors import Path
from qsim.model.fields.numbers import Formula, is_endless
from qsim.model.fields.part import Part
from qsim.model.fields.size import SCALARS
from qsim.model.fields.validators import NAMES, Validator, as_text, expected


class Reading(Enum):
    """How text is taken."""

    EXPRESSION = auto()
    LABEL_OR_EXPRESSION = auto()
    LABEL = auto()
    """But one that looks like an expression gets a warning."""
    KEY = auto()
    """A word that is no other name is an attribute."""
    ACTIONS = auto()
    FORMULA = auto()


class Wanted(NamedTuple):
    """What a field asks of an expression or a function."""

    type: Type = Type.NUMBER
    bounds: Range = UNBOUNDED
    reading: Reading = Reading.EXPRESSION
    there: tuple[str, ...] = ()
    """The candidates, if it is a score."""


class Unresolved(Expr):
    """The tree of text that no model has resolved, or that has a mistake."""

    type = Type.ANY


class Logic:
    """An expression or a function, with its field's demand and its tree."""

    _wanted = Wanted()
    _tree: Expr = Unresolved()
    _warning: str | None = None

    def _with(self, **changes: object) -> Self:
        copied = copy.copy(self)
        vars(copied).update(changes)
        return copied


class Expression(str, Logic):
    """Text that is, or may be, an expression or actions."""

    _lines: tuple[str, ...] | None = None
    """The list that actions were written as."""

    @property
    def _is_label(self) -> bool:
        return self._wanted.reading is not Reading.EXPRESSION and self._tree == expr.Label(self)


class Call(Logic):
    """A Python function of `sim` that stands for an expression, for actions or for a route.

    A bare function does as well, so this is needed only to give `to`.

    Args:
        function: The function.
        to: For a route, the names that it can return, for the checks and the diagram.
    """

    def __init__(self, function: Callable[[Any], Any], to: Sequence[str] | None = None) -> None:
        if not callable(function):
            raise expected("a function", function)
        self.function = function
        self.to: tuple[str, ...] | None = None if to is None else NAMES.read(to)

    @property
    def name(self) -> str:
        """That of the function."""
        function = getattr(self.function, "func", self.function)  # of a partial
        return str(getattr(function, "__qualname__", type(function).__qualname__))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and (other.function, other.to) == (self.function, self.to)

    def __hash__(self) -> int:
        return hash((self.name, self.to))

    def __repr__(self) -> str:
        return f"Call({self.name}{'' if self.to is None else f', to={list(self.to)}'})"


class Parameter(float, Formula):
    """A distribution's parameter that is worked out at each draw. As a number it is nan."""

    text: Any
    """The `Expression` or the `Call`."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parameter) and other.text == self.text

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return repr(self.text)


def parameter(logic: Logic) -> Parameter:
    made = Parameter(math.nan)
    made.text = logic
    return made


def is_function(data: object) -> bool:
    """A class is none: `service=q.Exp` lacks its brackets."""
    return isinstance(data, Call) or (callable(data) and not isinstance(data, type))


def as_logic(data: Any, wanted: Wanted) -> Any:
    """Text or a function, as a field holds it. What has been resolved keeps its tree."""
    if is_function(data):
        call = data if isinstance(data, Call) else Call(data)
        tree = expr.PythonCall(call.function, call.name, wanted.type, wanted.bounds)
        return call._with(_wanted=wanted, _tree=tree)
    if isinstance(data, Expression):
        return data._with(_wanted=wanted)
    held = Expression(text := as_text(data))
    held._wanted = wanted
    if wanted.reading is Reading.KEY:
        held._tree = expr.Attribute(text)
    elif wanted.reading in (Reading.LABEL, Reading.LABEL_OR_EXPRESSION):
        held._tree = expr.Label(text)
    return held


def varies(data: object) -> bool:
    """Whether data is a function, or text with a name in it, and so no plain number."""
    if not isinstance(data, str):
        return is_function(data)
    if isinstance(data, Expression):
        return not data._is_label
    with suppress(ValueError):
        float(data)
        return False
    return not is_endless(data) and has_names(data)


def or_expression(constant: Validator, wanted: Wanted = Wanted()) -> Validator:  # noqa: B008
    """A constant, an expression or a function."""
    return constant.around(
        lambda data: as_logic(data, wanted) if varies(data) else constant.read(data),
        constant.schema,
    )


def or_parameter(number: Validator) -> Validator:
    """A parameter of a distribution. Only one that is a number can vary."""
    if "string" not in number.schema.get("type", ()):
        return number
    reader = or_expression(number)

    def read(data: object) -> Any:
        value = reader.read(data.text if isinstance(data, Parameter) else data)
        return parameter(value) if isinstance(value, Logic) else value

    return number.around(read, number.schema)


def logic_in(value: object, path: Path = ()) -> Iterator[tuple[Path, Logic]]:
    """Each expression and function in a written value, with the path to it."""
    if isinstance(value, Logic):
        yield path, value
    elif isinstance(value, Parameter):
        yield path, value.text
    else:
        for step, entry in _entries(value):
            if type(entry) not in SCALARS:
                yield from logic_in(entry, (*path, step))


def with_logic(value: Any, change: Callable[[Path, Any], Logic], path: Path = ()) -> Any:
    """A written value with each expression and function changed. Only what differs is copied."""
    if isinstance(value, Logic):
        return change(path, value)
    if isinstance(value, Parameter):
        return parameter(change(path, value.text))
    changed = {
        step: new
        for step, entry in _entries(value)
        if type(entry) not in SCALARS
        and (new := with_logic(entry, change, (*path, step))) is not entry
    }
    if not changed:
        return value
    if isinstance(value, tuple):
        return tuple(changed.get(index, entry) for index, entry in enumerate(value))
    copied = copy.copy(value)
    dict.update(vars(copied) if isinstance(value, Part) else copied, changed)
    return copied


def _entries(value: object) -> Any:
    if isinstance(value, Part | dict):
        return (vars(value) if isinstance(value, Part) else value).items()
    return enumerate(value) if isinstance(value, tuple) else ()
