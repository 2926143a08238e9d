"""Dictionaries that cannot change."""

from collections.abc import Collection
from typing import Any, NoReturn


class FrozenDict(dict[str, Any]):
    """A table whose keys the user chose, such as `attrs`."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("a model cannot be changed; with_values makes a changed copy")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),), vars(self)


class Record(FrozenDict):
    """Fixed keys, such as those of a `breakdown`. All are present; absent values are None."""

    written: Collection[str]
    """The keys that are not there by default, which are the ones to save."""

    def __missing__(self, key: str) -> None:
        """A pickle from an earlier release lacks the keys that have been added since."""


EMPTY = FrozenDict()
