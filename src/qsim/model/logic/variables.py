"""Variables: numbers, labels, lists and tables that belong to the whole model.

A variable is held as a value, a tuple of variables, {"table": {key: variable}} or
{"timetable": timetable}.
"""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from qsim.expr import Expr, Label, Number, Shape, Type
from qsim.expr.tokens import KEYWORDS, PARAMETER
from qsim.model.errors import Mistake, ModelError, shown
from qsim.model.fields.numbers import QUANTITY, or_infinite
from qsim.model.fields.size import SCALARS
from qsim.model.fields.timetables import LEVELS, Timetable, edges
from qsim.model.fields.trees import value_tree
from qsim.model.fields.validators import (
    NAME,
    TEXT,
    RecordField,
    Validator,
    expected,
    fold,
    is_list,
    listing,
    record,
    table,
)
from qsim.model.fields.values import FORM_KEYS, value_of
from qsim.model.limits import MAX_MAGNITUDE, MAX_VARIABLE_ENTRIES

_LONE = {type_: Shape(type_) for type_ in Type}


class Declared(NamedTuple):
    shape: Shape
    initial: tuple[Expr, ...]
    """For each entry."""
    timetable: Timetable | None = None


class HasVariables(Protocol):
    @property
    def _declared(self) -> Mapping[str, Declared]: ...


def variables_of(model: HasVariables) -> Mapping[str, Declared]:
    return model._declared


def declare(variable: Any) -> Declared:
    if isinstance(variable, Mapping) and "timetable" in variable:
        timetable = variable["timetable"]
        return Declared(_LONE[Type.NUMBER], (Number(edges(timetable).values[0]),), timetable)
    initial: list[Expr] = []
    return Declared(_shape(variable, initial), tuple(initial))


def _shape(variable: Any, initial: list[Expr]) -> Shape:
    """Adds the trees of the entries to `initial`."""
    if isinstance(variable, tuple):
        return Shape(Type.COLLECTION, tuple(_shape(item, initial) for item in variable))
    if isinstance(variable, Mapping) and "table" in variable:
        items = variable["table"]
        shapes = tuple(_shape(item, initial) for item in items.values())
        return Shape(Type.COLLECTION, shapes, tuple(items))
    initial.append(tree := value_tree(variable))
    is_numeral = all(isinstance(end, Label) and end.is_numeral for end in tree.outcomes())
    return _LONE[Type.NUMBER if is_numeral else tree.type]


def _read_item(data: Any) -> Any:
    if type(data) is int:  # the commonest entry of a long list
        return QUANTITY.read(data)
    if is_list(data):
        return _LIST.read(data)
    if isinstance(data, bool | np.bool_):
        return bool(data)
    if isinstance(data, Mapping):
        keys = set(map(fold, data))
        if "table" in keys:
            return _TABLE.read(data)
        if "timetable" in keys:
            raise ModelError("a timetable cannot be an entry of a list or table")
        if not keys & FORM_KEYS and None not in data.values():
            raise expected("a number, a draw, a list, {label: ...} or {table: {...}}", data)
    return _INITIAL.read(data)


def _filled(entries: Mapping[str, Any]) -> Iterator[Mistake]:
    if not entries:
        yield Mistake("the table cannot be empty")


_INITIAL = value_of("initial", or_infinite(QUANTITY), (-MAX_MAGNITUDE, math.inf), labels=True)
_ITEM = Validator(_read_item, {}, "variable")
_LIST = listing(_ITEM)
_TABLE = record(
    table=RecordField(table(_ITEM, TEXT).with_check(_filled), "The entry for each key.")
)
_ITEM.schema = {"anyOf": [_INITIAL, {"type": "boolean"}, _LIST, _TABLE]}
_TIMETABLE = record(timetable=RecordField(LEVELS, "The value at each time."))


def _read_variable(data: object) -> Any:
    is_timetable = isinstance(data, Mapping) and "timetable" in map(fold, data)
    return (_TIMETABLE if is_timetable else _ITEM).read(data)


def _variable_name(name: str) -> str:
    if not re.fullmatch(rf"{PARAMETER}(\.{PARAMETER})*", name) or name in KEYWORDS:
        raise expected("a variable's name of letters, digits and _, starting with a letter", name)
    if name in ("wip", "run"):
        raise ModelError(f"{shown(name)} is reserved for the figures of the whole model")
    return name


def _entry_count(data: Any) -> int:
    """Of data as it is written, so that too many are refused before they are read."""
    if isinstance(data, Mapping):
        tables = [entries for key, entries in data.items() if fold(key) == "table"]
        data = [*tables[0].values()] if tables and isinstance(tables[0], Mapping) else None
    if not is_list(data):
        return 1
    return len(data) + sum(_entry_count(item) - 1 for item in data if type(item) not in SCALARS)


def _read_variables(data: object) -> Any:
    if (count := _entry_count({"table": data})) > MAX_VARIABLE_ENTRIES:
        raise ModelError(
            f"variables may have {MAX_VARIABLE_ENTRIES:,} entries in all, not {count:,}"
        )
    return _VARIABLES.read(data)


_VARIABLES = table(
    Validator(_read_variable, {"anyOf": [_ITEM, _TIMETABLE]}), NAME.then(_variable_name)
)
VARIABLES = _VARIABLES.around(_read_variables, _VARIABLES.schema)
