"""Read from a table the values or the instants that are to be fitted."""

from typing import NamedTuple

import numpy as np

from qsim.expr.units import SECONDS
from qsim.model.errors import ModelError, shown
from qsim.model.fields.validators import FLAG
from qsim.model.fitting.sample import Flags, Floats
from qsim.model.table.columns import Table, TextColumn
from qsim.model.table.doubts import check_no_total, days_elsewhere, only_instants
from qsim.model.table.durations import has_durations, read_counts, read_values
from qsim.model.table.instants import Instants, read_instants
from qsim.model.table.numbers import read_numbers

_SPOKEN = {"s": 180, "min": 180, "h": 72, "d": np.inf}  # each unit, up to so many of it


class Observations(NamedTuple):
    values: Floats
    """For each row; nan where it has none."""
    censored: Flags
    unit: str | None
    """What the values count in, if the table or an option says so."""
    notes: list[str]


def read_observations(table: Table, column: TextColumn, censored: str | None) -> Observations:
    check_no_total(table, column)
    unit = table.options.unit
    if unit is None and has_durations(column):
        if not column.options.format and any(read_numbers(column).values()):
            problem = "has bare numbers beside durations; give the option 'unit'"
            raise ValueError(f"{table.path}: the column {shown(column.header)} {problem}")
        unit = spoken_unit(float(np.nanmedian(read_values(column, "s"))))
    values = read_values(column, unit)
    is_missing, notes = np.isnan(values), column.warnings()
    if is_missing.any():
        count, row = np.count_nonzero(is_missing), table.rows[int(is_missing.argmax())]
        notes.append(f"Left out for having no value: {count:,} of the rows, such as row {row}.")
    flags = np.zeros(len(values), bool)
    if censored is not None:
        flags = _flags(table.column(censored, "censored"), is_missing)
    return Observations(values, flags, unit, notes)


def spoken_unit(seconds: float) -> str:
    """The unit in which people would give a time of this size."""
    return next(unit for unit, most in _SPOKEN.items() if not seconds >= most * SECONDS[unit])


def _flags(column: TextColumn, is_ignored: Flags) -> Flags:
    codes, cells = column.codes()
    flags = np.zeros(len(cells), bool)
    for code in np.unique(codes[~is_ignored]).tolist():
        word = cells[code].removesuffix(".0").casefold()
        try:
            flags[code] = FLAG.read({"y": "yes", "n": "no"}.get(word, word))
        except ModelError:
            raise column.error(cells[code], "is not 1 or 0, true or false") from None
    return flags[codes]


def read_arrivals(
    table: Table, time: str | None, date: str | None, count: str | None, time_unit: str | None
) -> tuple[Floats, Instants]:
    """The instants by the clock on the wall, so that a change of the clocks moves no rush hour."""
    days = table.find("date") if date is None else table.column(date, "date")
    counts = None if count is None else table.column(count, "count")
    clock = table.find("time") if time is None else table.column(time, "time")
    clock = clock or only_instants(table, [counts], days, "give the option `time: COLUMN`")
    days = None if days is clock else days
    found = read_instants(table, [clock], time_unit, days, days_are_named=date is not None)
    if found.form == "clock" and days is None:
        table.warnings.extend(days_elsewhere(table, clock))
    times = found.times[0] + sum(found.drifts)
    return times if counts is None else times.repeat(read_counts(counts)), found
