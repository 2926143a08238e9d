"""A log of arrivals, loaded: when each job comes, and what it carries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import NoneType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from qsim.model.errors import shown
from qsim.model.limits import MAX_COUNT, MAX_MAGNITUDE

TraceValue = float | str | None


def cell_error(path: str, row: int, header: str, reason: str) -> ValueError:
    return ValueError(f"{path}, row {row}, column {shown(header)}: {reason}")


@dataclass(frozen=True, eq=False)
class Column:
    """One value for each arrival: a number, a label or nothing."""

    numbers: NDArray[np.float64]
    """The numbers, with nan where the cell is text or empty."""
    codes: NDArray[np.int32]
    """Positions in `labels`, with -1 where the cell is not text."""
    labels: tuple[str, ...]

    @classmethod
    def from_cells(cls, cells: Sequence[TraceValue]) -> Self:
        labels = tuple(cell for cell in dict.fromkeys(cells) if isinstance(cell, str))
        code_of: dict[TraceValue, int] = {label: code for code, label in enumerate(labels)}
        numbers = np.array([None if cell in code_of else cell for cell in cells], dtype=np.float64)
        codes = np.array([code_of.get(cell, -1) for cell in cells], dtype=np.int32)
        return cls(numbers, codes, labels)

    def at(self, positions: NDArray[np.intp]) -> "Column":
        """The cells at these positions, with the labels in the order in which they then occur."""
        codes = self.codes[positions]
        first = np.full(len(self.labels) + 1, len(codes))
        np.minimum.at(first, codes, np.arange(len(codes)))
        order = first[:-1].argsort(kind="stable")
        renumbered = np.append(order.argsort(), -1).astype(np.int32)
        labels = tuple(self.labels[code] for code in order.tolist())
        return Column(self.numbers[positions], renumbered[codes], labels)

    def cells(self) -> list[TraceValue]:
        cells = self.numbers.astype(object)
        cells[np.isnan(self.numbers)] = None
        is_text = self.codes >= 0
        cells[is_text] = np.array(self.labels, dtype=object)[self.codes[is_text]]
        return list(cells)


def _is_list_of(cells: Any, *types: type) -> bool:
    """Whether it is a list of only these types, in which every number is finite."""
    return isinstance(cells, list | tuple) and all(
        (
            isinstance(cell, str | None)
            or (isinstance(cell, int | float) and abs(cell) <= MAX_MAGNITUDE)
        )
        and isinstance(cell, types)
        for cell in cells
    )


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Arrivals in the order of time; those of one instant keep the order of the file."""

    path: str
    """The file's name as the model writes it."""
    times: NDArray[np.float64]
    """In the model's unit."""
    columns: Mapping[str, Column]
    """By case-folded header. `kind` holds only labels and `priority` only numbers."""
    rows: NDArray[np.int64]
    """Each arrival's row in the file, for messages."""

    @classmethod
    def from_cells(
        cls,
        path: str,
        times: Sequence[float],
        columns: Mapping[str, Sequence[TraceValue]],
        rows: Sequence[int],
    ) -> Self:
        read = {name: Column.from_cells(cells) for name, cells in columns.items()}
        return cls.from_columns(path, np.array(times, dtype=np.float64), read, rows)

    @classmethod
    def from_columns(
        cls,
        path: str,
        times: NDArray[np.float64],
        columns: Mapping[str, Column],
        rows: Sequence[int],
    ) -> Self:
        """Sort the rows of a log by time."""
        if {len(rows), *(len(column.codes) for column in columns.values())} != {len(times)}:
            raise ValueError("the columns of a trace must be of one length")
        if np.any(times < 0):
            raise ValueError("the times of a trace cannot be negative")
        order = np.argsort(times, kind="stable")
        ordered = {name.casefold(): column.at(order) for name, column in columns.items()}
        if isinstance(rows, range):
            return cls(path, times[order], ordered, rows.start + rows.step * order)
        return cls(path, times[order], ordered, np.array(rows, dtype=np.int64)[order])

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Read what `to_data` wrote. Raises ValueError for anything else."""
        if not (
            data.keys() == {"path", "times", "columns", "rows"}
            and isinstance(data["path"], str)
            and _is_list_of(data["times"], int, float)
            and _is_list_of(data["rows"], int)
            and max(map(abs, data["rows"]), default=0) <= MAX_COUNT
            and isinstance(columns := data["columns"], Mapping)
            and _is_list_of(list(columns), str)
            and all(_is_list_of(cells, int, float, str, NoneType) for cells in columns.values())
        ):
            raise ValueError(
                "expected a file's name, or the path, times, columns and rows of a log"
            )
        return cls.from_cells(data["path"], data["times"], columns, data["rows"])

    def to_data(self) -> dict[str, Any]:
        """The whole trace as JSON can hold it, so that a stored study needs no other file."""
        return {
            "path": self.path,
            "times": self.times.tolist(),
            "columns": {name: column.cells() for name, column in self.columns.items()},
            "rows": self.rows.tolist(),
        }

    def column(self, attribute: str) -> Column | None:
        """The column that gives an attribute, whose header matches in any letter case."""
        return self.columns.get(attribute.casefold())

    def check_numbers(self, attribute: str, least: float = 0.0) -> None:
        """Raise ValueError at the first cell of an attribute that is text or below `least`."""
        column = self.column(attribute)
        if column is None:
            return
        wrong = np.flatnonzero((column.codes >= 0) | (column.numbers < least))
        if wrong.size:
            first = wrong[self.rows[wrong].argmin()]
            code = column.codes[first]
            if code >= 0:
                reason = f"{shown(column.labels[code])} is not a number"
            else:
                reason = f"{column.numbers[first]:g} is below {least:g}"
            raise cell_error(self.path, self.rows[first], attribute, reason)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and (self is other or self.to_data() == other.to_data())

    def __hash__(self) -> int:
        return hash((self.path, len(self.times)))

    def __repr__(self) -> str:
        return f"Trace({self.path!r}, {len(self.times):,} arrivals)"
