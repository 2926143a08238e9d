"""From a model's parts back to the data of a file."""

import copy
import math
from collections.abc import Iterator
from typing import Any, TypeVar, cast

from qsim.model.errors import Path
from qsim.model.fields.expressions import Expression
from qsim.model.fields.frozen import Record
from qsim.model.fields.loaded import Loaded, Write, as_it_is
from qsim.model.fields.numbers import Formula
from qsim.model.fields.part import Part
from qsim.model.fields.size import SCALARS

T = TypeVar("T")


def to_data(value: Any, write: Write = as_it_is, *, trees: bool = False) -> Any:
    """Dicts, lists, text and numbers that read back as `value`, with formulas as their text.
    With `trees`, expressions stay as they are, and so stay resolved when they are read back."""
    if isinstance(value, Formula):
        value = value.text
    if isinstance(value, Expression) and not trees:
        return str.__str__(value) if value._lines is None else list(value._lines)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Loaded):
        return write(value)
    if isinstance(value, Part):
        value = value._written()
    elif isinstance(value, Record):
        value = {key: value[key] for key in value.written}
    if isinstance(value, dict):
        return {key: to_data(entry, write, trees=trees) for key, entry in value.items()}
    if isinstance(value, tuple | list):
        return [to_data(entry, write, trees=trees) for entry in value]
    return value


def replaced(held: T, path: Path, value: object) -> T:
    """A copy of a part, record, table or tuple with `value` at `path`, which is not checked."""
    step: Any = path[0]
    copied: Any = copy.copy(held)
    entries = vars(copied) if isinstance(held, Part) else copied
    entry = replaced(entries[step], path[1:], value) if path[1:] else value
    if isinstance(held, tuple):
        return cast(T, (*held[:step], entry, *held[step + 1 :]))
    dict.__setitem__(entries, step, entry)
    return cast(T, copied)


def _unsettled(value: object) -> Iterator[object]:
    """The formulas in a part, and the fits and profiles, which count in the model's unit."""
    if isinstance(value, Part):
        value = vars(value)
    if isinstance(value, Loaded) and hasattr(value, "time_unit"):
        yield value
    elif isinstance(value, dict | tuple):
        for entry in value.values() if isinstance(value, dict) else value:
            if type(entry) not in SCALARS:
                yield from _unsettled(entry)
    elif isinstance(value, Formula) or (isinstance(value, Expression) and "$" in value):
        yield value


def depends_on_scope(value: object) -> bool:
    """Whether a part must be read again for other parameters or another time unit."""
    return next(_unsettled(value), None) is not None


def is_pending(value: object) -> bool:
    """Whether a part holds a formula that could not be worked out yet."""
    return any(isinstance(entry, float) and math.isnan(entry) for entry in _unsettled(value))
