"""From a model's parts back to the data of a file."""

from collections.abc import Callable
from os import PathLike
from typing import Any

from qsim.model.frozen import Record
from qsim.model.numbers import Formula
from qsim.model.part import Part
from qsim.model.size import SCALARS
from qsim.model.trace import Trace


def to_plain(value: Any, write_trace: Callable[[Trace], Any] = lambda trace: trace) -> Any:
    """Dicts, lists, text and numbers that read back as `value`, with formulas as their text."""
    if isinstance(value, Formula):
        return value.text
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Part):
        value = value._written()
    elif isinstance(value, Record):
        value = {key: value[key] for key in value.written}
    if isinstance(value, dict):
        return {key: to_plain(entry, write_trace) for key, entry in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(entry, write_trace) for entry in value]
    return write_trace(value) if isinstance(value, Trace) else value


def depends_on_scope(value: object) -> bool:
    """Whether a part holds a formula or a trace still to be read, and so belongs to one model."""
    if isinstance(value, Part):
        value = vars(value)
    if isinstance(value, dict | tuple):
        entries = value.values() if isinstance(value, dict) else value
        return any(depends_on_scope(entry) for entry in entries if type(entry) not in SCALARS)
    return isinstance(value, Formula | PathLike)
