"""From a model's parts back to the data of a file."""

import math
from collections.abc import Callable, Iterator
from os import PathLike
from typing import Any

from qsim.model.frozen import Record
from qsim.model.numbers import Formula
from qsim.model.part import Part
from qsim.model.size import SCALARS
from qsim.model.trace import Trace


def to_data(value: Any, write_trace: Callable[[Trace], Any] = lambda trace: trace) -> Any:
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
        return {key: to_data(entry, write_trace) for key, entry in value.items()}
    if isinstance(value, tuple | list):
        return [to_data(entry, write_trace) for entry in value]
    return write_trace(value) if isinstance(value, Trace) else value


def _unsettled(value: object) -> Iterator[object]:
    """The formulas in a part, and the traces that are still to be read."""
    if isinstance(value, Part):
        value = vars(value)
    if isinstance(value, dict | tuple):
        for entry in value.values() if isinstance(value, dict) else value:
            if type(entry) not in SCALARS:
                yield from _unsettled(entry)
    elif isinstance(value, Formula | PathLike):
        yield value


def depends_on_scope(value: object) -> bool:
    """Whether a part must be read again for other parameters, time unit or folder."""
    return next(_unsettled(value), None) is not None


def is_pending(value: object) -> bool:
    """Whether a part holds a formula that could not be worked out yet."""
    return any(isinstance(entry, float) and math.isnan(entry) for entry in _unsettled(value))
