"""Read a from-to table: a row and a column for each place, or a row for each pair of places."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qsim.model.errors import shown
from qsim.model.limits import MAX_MAGNITUDE, MAX_STOPS
from qsim.model.table.columns import TextColumn, cell_error
from qsim.model.table.header import Row
from qsim.model.table.numbers import read_numbers
from qsim.model.table.opening import open_table

_NO_ENTRY = {"", "-", "--", "---", "–", "—", "x", "n/a"}

Entry = tuple[str, str, float | None, TextColumn, int]
"""From, to and the length, with the column and the row that hold it."""


def _is_header(cells: Row, below: Sequence[Row]) -> bool:
    """A title with a comma in it is narrower than the row of names below it."""
    names = [cell.strip() for row in below[:1] for cell in row[len(cells) :] if cell.strip()]
    is_title = bool(names) and not any(cell[0].isdigit() for cell in names)
    return sum(bool(cell.strip()) for cell in cells) > 1 and not is_title


def read_distances(path: str, folder: Path) -> dict[str, dict[str, float]]:
    """Raises ValueError with the file's name and, for a bad cell, its row and column."""
    demand = "a from-to table begins with a row of places"
    opened = open_table(path, folder, [_is_header], demand=demand)
    table = opened.by_header()
    first = opened.columns.index(opened.headed[0])
    if first and any(opened.columns[first - 1].cells):  # names below an empty corner
        table = {"": opened.columns[first - 1], **table}
    if len(table) > MAX_STOPS + 1:
        raise ValueError(f"{path}: a from-to table may have at most {MAX_STOPS:,} places")
    is_list = len(table) == 3 and table.keys() > {"from", "to"}
    distances: dict[str, dict[str, float | None]] = {}
    for start, end, length, column, row in _of_list(table) if is_list else _of_square(table):
        if distances.setdefault(start, {}).setdefault(end, length) != length:
            problem = f"the distance from {shown(start)} to {shown(end)} is given twice"
            raise cell_error(path, row, column.header, problem)
    return {
        start: {end: length for end, length in row.items() if length is not None}
        for start, row in distances.items()
    }


def _of_list(table: dict[str, TextColumn]) -> Iterator[Entry]:
    starts, ends = _names(table.pop("from")), _names(table.pop("to"))
    [column] = table.values()
    for start, end, length, row in zip(starts, ends, _lengths(column), column.rows, strict=True):
        yield start, end, length, column, row


def _of_square(table: dict[str, TextColumn]) -> Iterator[Entry]:
    """A header in other capitals than its row is the same place."""
    first, *columns = table.values()
    starts = _names(first)
    spelt = {start.casefold(): start for start in starts}
    for column in columns:
        end = spelt.get(column.header.casefold(), column.header)
        for start, length, row in zip(starts, _lengths(column), column.rows, strict=True):
            yield start, end, length, column, row


def _names(column: TextColumn) -> list[str]:
    if not all(column.cells):
        raise column.error("", "stands where the name of a place must")
    return list(column.cells)


def _lengths(column: TextColumn) -> list[float | None]:
    numbers = read_numbers(column)
    for cell in dict.fromkeys(column.cells):
        if cell.casefold() not in _NO_ENTRY and not 0 <= numbers.get(cell, -1) <= MAX_MAGNITUDE:
            raise column.error(cell, "is not a distance: a number from 0 up, with no unit")
    return [numbers.get(cell) for cell in column.cells]
