"""A table as columns of text, each cut from the file when it is first asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from qsim.model.errors import did_you_mean, shown
from qsim.model.table.options import Options

MAX_BYTES = 500_000_000
"""Of a CSV file, or of a workbook once unpacked."""
MAX_ROWS = 5_000_000
MAX_CELLS = 30_000_000

_SAMPLE = 200
_MOST_LISTED = 20

Cut = Callable[[int], Sequence[str]]
"""Gives so many of a column's first cells."""


def cell_error(path: str, row: int, header: str, reason: str) -> ValueError:
    return ValueError(f"{path}, row {row}, column {shown(header)}: {reason}")


def check_limit(path: str, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise ValueError(f"{path}: a table may have at most {limit:,} {what}")


def listed(names: Iterable[str]) -> str:
    words = [*map(shown, names)]
    more = f" and {len(words) - _MOST_LISTED:,} more" * (len(words) > _MOST_LISTED)
    return ", ".join(words[:_MOST_LISTED]) + more


@dataclass(frozen=True, eq=False)
class TextColumn:
    """The cells below one header, without the spaces around them."""

    path: str
    header: str
    rows: Sequence[int]
    cut: Cut
    options: Options
    decimal_mark: str = "."
    """The one that files with this separator usually have."""
    is_typed: bool = False
    """Whether the file has types, so that qsim itself spelt its numbers and dates."""
    uncomputed: Sequence[int] = ()
    """The rows of the formulas that have no stored value. Their cells are empty."""

    @cached_property
    def cells(self) -> Sequence[str]:
        return self.cut(len(self.rows))

    @cached_property
    def sample(self) -> list[str]:
        """Some of the first cells that are not empty, to tell what sort of column it is."""
        return [*filter(None, self.cut(_SAMPLE))]

    def borrowed(self) -> "TextColumn":
        """A copy, whose cells are freed with it."""
        return replace(self)

    def error(self, cell: str, reason: str) -> ValueError:
        """An error at the first row that holds `cell`."""
        return self.error_at(self.cells.index(cell), reason)

    def error_at(self, position: int, reason: str) -> ValueError:
        cell, row = self.cells[position], self.rows[position]
        empty = "a formula with no stored value" if row in self.uncomputed else "an empty cell"
        return cell_error(self.path, row, self.header, f"{shown(cell) if cell else empty} {reason}")

    def codes(self) -> tuple[NDArray[np.intp], list[str]]:
        """Each row's position among the distinct cells, and those in the order of the file."""
        places = {cell: place for place, cell in enumerate(dict.fromkeys(self.cells))}
        return np.fromiter(map(places.__getitem__, self.cells), np.intp, len(self.cells)), [*places]

    def warnings(self) -> list[str]:
        if not self.uncomputed:
            return []
        return [
            f"{self.path}, column {shown(self.header)}: {len(self.uncomputed):,} of its cells, "
            f"from row {self.uncomputed[0]}, are formulas with no stored value, and count as "
            "empty; open the workbook in a spreadsheet and save it"
        ]


@dataclass(frozen=True, eq=False)
class Table:
    """With `header: false`, the columns are headed by their numbers."""

    path: str
    columns: Sequence[TextColumn]
    header_row: int
    warnings: list[str] = field(default_factory=list)
    """Those that have come up in reading it."""

    @property
    def rows(self) -> Sequence[int]:
        return self.columns[0].rows

    @property
    def options(self) -> Options:
        return self.columns[0].options

    @property
    def headed(self) -> list[TextColumn]:
        return [column for column in self.columns if column.header]

    def find(self, *headers: str) -> TextColumn | None:
        """The column with the first of these headers that the table has, in any letter case."""
        for header in headers:
            found = [each for each in self.columns if folded(each.header) == folded(header)]
            if len(found) > 1:
                reason = "two columns have this header; give the number of the one that is meant"
                raise cell_error(self.path, self.header_row, found[1].header, reason)
            if found:
                return found[0]
        return None

    def column(self, key: str, option: str) -> TextColumn:
        """By header, or else by number from 1. `option` is what names it."""
        if column := self.find(key):
            return column
        if key.isascii() and key.isdecimal() and len(key) < 9 and 0 < int(key) <= len(self.columns):
            return self.columns[int(key) - 1]
        headers = [each.header for each in self.headed]
        hint = did_you_mean(key, headers) or f"; the columns are {listed(headers)}"
        raise ValueError(
            f"{self.path}: there is no column {shown(key)} for the option {option!r}{hint}"
        )

    def by_header(self) -> dict[str, TextColumn]:
        """All that have a header, by its case-folded form. None may have the same as another."""
        found = {each.header.casefold(): each for each in self.headed}
        if len(found) < len(self.headed):
            twin = next(it for it in self.headed if found[it.header.casefold()] is not it)
            raise cell_error(
                self.path, self.header_row, twin.header, "two columns have this header"
            )
        return found


def folded(header: str) -> str:
    """A header as it is compared: a line break in it is a space."""
    return " ".join(header.split()).casefold()
