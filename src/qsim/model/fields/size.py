"""The guard that data passes before the validators recurse into it and copy it."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

import numpy as np

from qsim.model.errors import ModelError
from qsim.model.limits import MAX_ENTRIES, MAX_NESTING

TOO_DEEP = f"the data is nested more than {MAX_NESTING} levels deep"
TOO_LARGE = f"a model may hold at most {MAX_ENTRIES:,} entries"

SCALARS = frozenset((str, int, float, bool, type(None)))
_CONTAINERS = (dict, list, tuple, range, np.ndarray, Mapping)


def check_size(data: object, exempt: Container[int] = ()) -> None:
    """Refuse data that is too deep or too large, counting what is shared each time it is used.

    Containers whose id is in `exempt` are not looked into.
    """
    level: list[Any] = [[data]]
    entries = 0
    for _ in range(MAX_NESTING + 1):
        level = [
            entry
            for container in level
            for entry in _entries(container)
            if type(entry) not in SCALARS
            and isinstance(entry, _CONTAINERS)
            and id(entry) not in exempt
        ]
        if not level:
            return
        entries += sum(map(_length, level))
        if entries > MAX_ENTRIES:
            raise ModelError(TOO_LARGE)
    raise ModelError(TOO_DEEP)


def _length(container: Any) -> int:
    if isinstance(container, range):
        return len(container[: MAX_ENTRIES + 1])
    return int(container.size) if isinstance(container, np.ndarray) else len(container)


def _entries(container: Any) -> Iterable[Any]:
    if isinstance(container, list | tuple):
        return container
    if isinstance(container, np.ndarray):
        return container.flat if container.dtype == object else ()
    return () if isinstance(container, range) else container.values()
