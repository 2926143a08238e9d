"""Read a log of arrivals from a CSV file or a workbook."""

import re
from pathlib import Path

import numpy as np

from qsim.model.trace import Column, Trace, TraceValue
from qsim.model.trace.numbers import read_numbers, read_plain_numbers
from qsim.model.trace.table import TextColumn, read_table
from qsim.model.trace.times import read_durations, read_times

_WHOLE_WITH_DECIMALS = re.compile(r"(\d+)[.,]0+")


def read_trace(path: str, time_unit: str | None, folder: Path = Path()) -> Trace:
    """Raises ValueError with the file's name and, for a bad cell, its row and column."""
    table = read_table(folder / path, path)
    clock = table.pop("time")
    times = read_times(clock, table.get("date"), time_unit)
    columns = {name: _read_column(name, column, time_unit) for name, column in table.items()}
    return Trace.from_columns(path, times, columns, clock.rows)


def _read_column(name: str, column: TextColumn, time_unit: str | None) -> Column:
    if name != "kind" and (numbers := read_plain_numbers(column)) is not None:
        return Column(numbers, np.full(len(numbers), -1, np.int32), ())
    places = {cell: place for place, cell in enumerate(dict.fromkeys(column.cells))}
    meanings = _meanings(name, column, [*filter(None, places)], time_unit) | {"": None}
    distinct = Column.from_cells([meanings.get(cell, cell) for cell in places])
    return distinct.at(np.fromiter(map(places.__getitem__, column.cells), np.intp))


def _meanings(
    name: str, column: TextColumn, cells: list[str], time_unit: str | None
) -> dict[str, TraceValue]:
    """What the column's distinct `cells` stand for, where that is not their own text."""
    if name == "kind":
        return {cell: whole[1] for cell in cells if (whole := _WHOLE_WITH_DECIMALS.fullmatch(cell))}
    numbers = read_numbers(column)
    texts = [cell for cell in cells if cell not in numbers]
    if name == "priority" and texts:
        raise column.error(texts[0], "is not a number")
    durations = read_durations(texts, time_unit)
    if 2 * (len(numbers) + len(durations)) < len(cells):
        durations = {}  # among the wards 2A, 2B and 2D, the last is not two days
    flags = {cell: cell.lower() for cell in texts if cell.lower() in ("true", "false")}
    return {**numbers, **durations, **flags}
