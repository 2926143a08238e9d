"""A read-only mapping from metric names, which helps with a mistyped one."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from qsim.lowering import unknown_metric
from qsim.model.measures import Synonyms

Value = TypeVar("Value", covariant=True)


class Metrics(Mapping[str, Value]):
    """Values by metric name, each worked out from its column when it is asked for."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    @abstractmethod
    def _value(self, column: int) -> Value: ...

    @cached_property
    def _columns(self) -> dict[str, int]:
        return _positions(tuple(self._names))

    def _synonyms(self) -> Synonyms:
        return Synonyms({})

    def _find(self, name: Any) -> int | None:
        columns = self._columns
        if name in columns:
            return columns[name]
        return next((columns[n] for n in self._synonyms().of(name) if n in columns), None)

    def _column(self, name: str) -> int:
        if (column := self._find(name)) is None:
            raise unknown_metric(name, self._names)
        return column

    def __getitem__(self, name: str) -> Value:
        return self._value(self._column(name))

    def __contains__(self, name: object) -> bool:
        return self._find(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} metrics>"


@lru_cache(maxsize=2)  # the points of a sweep share one
def _positions(names: tuple[str, ...]) -> dict[str, int]:
    return {name: column for column, name in enumerate(names)}
