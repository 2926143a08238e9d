"""A log of arrivals, loaded: when each job comes, and what it carries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, TypeAdapter

from qsim.model.errors import shown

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

    def cells(self) -> list[TraceValue]:
        cells = self.numbers.astype(object)
        cells[np.isnan(self.numbers)] = None
        is_text = self.codes >= 0
        cells[is_text] = np.array(self.labels, dtype=object)[self.codes[is_text]]
        return list(cells)


@dataclass(frozen=True)
class _Inline:
    """The plain-data form of a trace, in the order of its rows."""

    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)

    path: str
    times: list[float]
    columns: dict[str, list[TraceValue]]
    rows: list[int]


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
        """Sort the rows of a log by time."""
        if any(len(cells) != len(times) for cells in (rows, *columns.values())):
            raise ValueError("the columns of a trace must be of one length")
        instants = np.array(times, dtype=np.float64)
        if np.any(instants < 0):
            raise ValueError("the times of a trace cannot be negative")
        order = np.argsort(instants, kind="stable")
        positions = order.tolist()
        ordered = {
            name.casefold(): Column.from_cells([cells[position] for position in positions])
            for name, cells in columns.items()
        }
        return cls(path, instants[order], ordered, np.array(rows, dtype=np.int64)[order])

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Read what `to_data` wrote. Raises ValueError for anything else."""
        inline = TypeAdapter(_Inline).validate_python(data)
        return cls.from_cells(inline.path, inline.times, inline.columns, inline.rows)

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
        faulty = np.flatnonzero((column.codes >= 0) | (column.numbers < least))
        if faulty.size:
            first = faulty[self.rows[faulty].argmin()]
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
