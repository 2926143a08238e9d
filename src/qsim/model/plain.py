"""From a model's parts back to the data of a file."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

import numpy as np

from qsim.model.errors import ModelError
from qsim.model.frozen import Record
from qsim.model.limits import MAX_ENTRIES, MAX_NESTING
from qsim.model.numbers import Formula
from qsim.model.part import Part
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
        return any(depends_on_scope(entry) for entry in entries if type(entry) not in _SETTLED)
    return isinstance(value, Formula | PathLike)


_SETTLED = frozenset((str, int, float, bool, type(None)))


def check_size(data: object) -> None:
    """Refuse data that is too deep or too large, counting what is shared each time it is used.

    The forms recurse into data and copy it, so this comes first. It visits each container once.
    """
    measured: dict[int, tuple[int, int, object]] = {}

    def measure(container: Any, depth: int) -> tuple[int, int]:
        """How many entries the container holds in all, and in how many levels."""
        if depth <= MAX_NESTING and id(container) not in measured:
            if isinstance(container, np.ndarray) and container.dtype != object:
                return container.size, container.ndim
            size, levels = _length(container), 1
            for entry in _entries(container):
                if type(entry) not in _SETTLED and isinstance(entry, _CONTAINERS):
                    inner_size, inner_levels = measure(entry, depth + 1)
                    size, levels = size + inner_size, max(levels, inner_levels + 1)
            measured[id(container)] = size, levels, container  # held, so that its id is not reused
        size, levels, _ = measured.get(id(container), (0, 1, None))
        if depth + levels - 1 > MAX_NESTING:
            raise ModelError(f"the data is nested more than {MAX_NESTING} levels deep")
        return size, levels

    if isinstance(data, _CONTAINERS) and measure(data, 1)[0] > MAX_ENTRIES:
        raise ModelError(f"a model may hold at most {MAX_ENTRIES:,} entries")


_CONTAINERS = (dict, list, tuple, range, np.ndarray, Mapping)


def _length(container: Any) -> int:
    if isinstance(container, range):
        return len(container[: MAX_ENTRIES + 1])
    return int(container.size) if isinstance(container, np.ndarray) else len(container)


def _entries(container: Any) -> Iterable[Any]:
    if isinstance(container, list | tuple):
        return container
    if isinstance(container, np.ndarray):
        return container.flat
    return () if isinstance(container, range) else container.values()
