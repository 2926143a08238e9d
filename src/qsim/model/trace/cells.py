"""The columns of a trace, each parsed when the model first asks for it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qsim.model.table.columns import TextColumn
from qsim.model.table.durations import converted, read_by_pattern, read_durations
from qsim.model.table.numbers import read_numbers, read_plain_numbers
from qsim.model.trace import Column, TraceValue

_WHOLE_WITH_DECIMALS = re.compile(r"(\d+)[.,]0+")


@dataclass(frozen=True, eq=False)
class ParsedColumns(Mapping[str, Column]):
    texts: Mapping[str, TextColumn]
    order: NDArray[np.intp]
    """Each arrival's position in the file."""
    time_unit: str | None
    patterns: Mapping[str, str]
    """How the times in some columns are written."""
    doubts: Mapping[str, str]
    typed: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The cells that stay labels, because the model names them as they are typed."""
    times: Collection[str] = frozenset()
    """The attributes that are used as times, to whose bare numbers `unit` applies."""
    _parsed: dict[object, Column] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Column:
        text, typed = self.texts[name], self.typed.get(name, frozenset())
        unit = text.options.unit if name in self.times else None
        if (key := (name, typed, unit)) not in self._parsed:
            column = self._parse(name, text.borrowed(), typed, unit).at(self.order)
            self._parsed[key] = replace(column, doubt=column.doubt or self.doubts.get(name))
        return self._parsed[key]

    def __contains__(self, name: object) -> bool:
        return name in self.texts

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __len__(self) -> int:
        return len(self.texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ([*self.items()],)

    def _parse(
        self, name: str, text: TextColumn, typed: Collection[str], unit: str | None
    ) -> Column:
        is_plain = name != "kind" and not typed and name not in self.patterns
        if is_plain and (numbers := read_plain_numbers(text)) is not None:
            numbers = converted(numbers, unit, self.time_unit)
            return Column(numbers, np.full(len(numbers), -1, np.int32), ())
        codes, cells = text.codes()
        try:
            meanings, doubt = self._meanings(name, text, [*filter(None, cells)], unit), None
        except ValueError as error:
            meanings, doubt = {}, str(error)
        meanings |= {"": None, **{cell: cell for cell in typed}}
        distinct = Column.from_cells([meanings.get(cell, cell) for cell in cells])
        return replace(distinct, doubt=doubt).at(codes)

    def _meanings(
        self, name: str, text: TextColumn, cells: list[str], unit: str | None
    ) -> dict[str, TraceValue]:
        """What the column's distinct `cells` stand for, where that is not their own text."""
        if name == "kind":
            return {cell: it[1] for cell in cells if (it := _WHOLE_WITH_DECIMALS.fullmatch(cell))}
        if name in self.patterns:
            return {**read_by_pattern(text, self.patterns[name], self.time_unit)}
        bare = read_numbers(text)
        numbers = converted(np.array([*bare.values()]), unit, self.time_unit).tolist()
        words = [cell for cell in cells if cell not in bare]
        durations = read_durations(words, self.time_unit) if name != "priority" else {}
        if 2 * (len(bare) + len(durations)) < len(cells):
            durations = {}  # among the wards 2A, 2B and 2D, the last is not two days
        flags = {cell: cell.lower() for cell in words if cell.lower() in ("true", "false")}
        return {**dict(zip(bare, numbers, strict=True)), **durations, **flags}
