"""A log of arrivals, loaded: when each job comes, and what it carries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qsim.model.errors import shown
from qsim.model.fields.frozen import EMPTY
from qsim.model.fields.loaded import Loaded
from qsim.model.limits import MAX_COUNT, MAX_MAGNITUDE
from qsim.model.table.columns import cell_error

TraceValue = float | str | None


def service_at(server: str) -> str:
    """The attribute in which a trace gives the service time for one server alone."""
    return f"service.{server}".casefold()


class Account(NamedTuple):
    """How a trace was read from its file."""

    rows: int
    first: str
    last: str
    """The earliest and the latest instant, as they are written."""
    timing: tuple[str, ...]
    """The headers of the columns that say when jobs come, and how many."""
    headers: Mapping[str, str]
    """That of the column of each attribute."""
    worded: Mapping[str, str]
    """For `priority` or `service`, if its column holds words: why that is not taken as such."""
    advice: Mapping[str, str]
    """By attribute, the warning for a column if the model ignores it."""
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Column:
    """One value for each arrival: a number, a label or nothing."""

    numbers: NDArray[np.float64]
    """The numbers, with nan where the cell is text or empty."""
    codes: NDArray[np.int32]
    """Positions in `labels`, with -1 where the cell is not text."""
    labels: tuple[str, ...]
    doubt: str | None = None
    """Why it cannot be read for sure. That is an error only for a model that uses it."""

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
        return Column(self.numbers[positions], renumbered[codes], labels, self.doubt)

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
class Trace(Loaded):
    """Arrivals in the order of time; those of one instant keep the order of the file."""

    path: str
    """The file's name as the model writes it."""
    times: NDArray[np.float64]
    """In the model's unit."""
    columns: Mapping[str, Column]
    """By case-folded header. `kind` holds only labels and `priority` only numbers."""
    rows: NDArray[np.int64]
    """Each arrival's row in the file, for messages."""
    options: Mapping[str, Any] = EMPTY
    """The long form that it was read by, if it was."""
    account: Account | None = None
    """None if it was read from a stored model."""

    @property
    def written(self) -> Any:
        return dict(self.options) or self.path

    @property
    def file(self) -> str | None:
        return self.path if isinstance(self.options.get("file", ""), str) else None

    @classmethod
    def from_cells(
        cls,
        path: str,
        times: Sequence[float],
        columns: Mapping[str, Sequence[TraceValue]],
        rows: Sequence[int],
    ) -> Self:
        """Sort the rows of a log by time."""
        if {len(rows), *map(len, columns.values())} != {len(times)}:
            raise ValueError("the columns of a trace must be of one length")
        if min(times, default=0) < 0:
            raise ValueError("the times of a trace cannot be negative")
        order = np.argsort(times, kind="stable")
        read = {name.casefold(): Column.from_cells(it).at(order) for name, it in columns.items()}
        return cls(path, np.array(times, np.float64)[order], read, np.array(rows, np.int64)[order])

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Read what `to_data` wrote. Raises ValueError for anything else."""
        if not (
            data.keys() - {"options"} == {"path", "times", "columns", "rows"}
            and isinstance(data.get("options", {}), Mapping)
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
        trace = cls.from_cells(data["path"], data["times"], columns, data["rows"])
        return replace(trace, options=data.get("options", EMPTY))

    def to_data(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "times": self.times.tolist(),
            "columns": {name: column.cells() for name, column in self.columns.items()},
            "rows": self.rows.tolist(),
            **({"options": self.written} if self.options and self.file else {}),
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
            header = self.account.headers[attribute.casefold()] if self.account else attribute
            raise cell_error(self.path, self.rows[first], header, reason)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trace) and (self is other or self.to_data() == other.to_data())

    def __hash__(self) -> int:
        return hash((self.path, len(self.times)))

    def __repr__(self) -> str:
        return f"Trace({self.path!r}, {len(self.times):,} arrivals)"
