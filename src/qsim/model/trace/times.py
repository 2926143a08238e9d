"""Read the times of a trace: numbers, durations, times of day or dates."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from qsim.expr.units import SECONDS
from qsim.model.errors import ModelError
from qsim.model.fields.numbers import evaluate
from qsim.model.limits import MAX_MAGNITUDE
from qsim.model.trace.numbers import Floats, read_numbers, read_plain_numbers
from qsim.model.trace.table import TextColumn

# Narrower than what `evaluate` takes, to which the date 2026-03-02 is a subtraction. A comma
# before three digits is left out because it may group thousands.
_DURATION = re.compile(r"(?:\d+(?:\.\d+|,\d\d?)? ?[^\W\d]++ ?)+")
_CLOCK = re.compile(r"(\d{1,9}):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,18}))?)?")
_TIME_OF_DAY = re.compile(r"\d\d?(?::| ?[ap]\.?m)", re.IGNORECASE)
_DATE_AND_CLOCK = re.compile(r"\d+[-/.]\d+[-/.]\d+[ T]\d\d?:\d\d")
_SERIAL_DATES = 36_526, 55_153  # the years 2000 to 2050, as spreadsheets count days


def read_durations(cells: Iterable[str], time_unit: str | None) -> dict[str, float]:
    """The value of each cell such as `90 s` or `8:30`."""
    if time_unit not in SECONDS:
        return {}
    per, every = SECONDS[time_unit].as_integer_ratio()
    durations = {}
    for cell in cells:
        if clock := _CLOCK.fullmatch(cell):  # a log may have a million, too many for `evaluate`
            hours, minutes, seconds, decimals = clock.groups("")
            whole = 3600 * int(hours) + 60 * int(minutes) + int(seconds or 0)
            durations[cell] = int(f"{whole}{decimals}") * every / (per * 10 ** len(decimals))
        elif _DURATION.fullmatch(cell):
            with suppress(ModelError):
                durations[cell] = evaluate(cell.replace(",", "."), time_unit)
    return durations


def read_times(column: TextColumn, days: TextColumn | None, time_unit: str | None) -> Floats:
    """The time of each row in the model's unit. Times of day are joined to their `days`."""
    if "" in column.cells:
        raise column.error("", "is not a time")
    if days is not None and _TIME_OF_DAY.match(column.cells[0]):
        if "" in days.cells:
            raise days.error("", "is not a date")
        joined = [f"{day} {time}" for day, time in zip(days.cells, column.cells, strict=True)]
        column = replace(column, cells=joined)

    times, are_numbers = _read_cells(column, time_unit)
    if are_numbers and _are_serial_dates(times):
        reason = "looks like a spreadsheet's number for a date; format the column as dates"
        raise column.error(column.cells[0], reason)
    if are_numbers and days is not None and _start_again(days, times):
        reason = "needs its date, so write it as a time of day such as 8:15"
        raise column.error(column.cells[0], f"{reason}, or else rename the column {days.header!r}")
    for row in np.flatnonzero((times < 0) | (times > MAX_MAGNITUDE))[:1].tolist():
        reason = "is before time 0" if times[row] < 0 else "is too large"
        raise column.error(column.cells[row], reason)
    return times


def _read_cells(column: TextColumn, time_unit: str | None) -> tuple[Floats, bool]:
    """The times, and whether all were numbers."""
    if (numbers := read_plain_numbers(column)) is not None:
        return numbers, True
    if time_unit in SECONDS and _DATE_AND_CLOCK.match(column.cells[0]):
        from qsim.model.trace.dates import read_aligned_dates

        if (seconds := read_aligned_dates(column)) is not None:
            per, every = SECONDS[time_unit].as_integer_ratio()
            return seconds * every / per, False
    times = read_numbers(column)
    if texts := [cell for cell in dict.fromkeys(column.cells) if cell not in times]:
        times |= _read_texts(column, texts, time_unit, beside_numbers=bool(times))
    return np.array([times[cell] for cell in column.cells], dtype=np.float64), not texts


def _read_texts(
    column: TextColumn, texts: list[str], time_unit: str | None, beside_numbers: bool
) -> dict[str, float]:
    unit = time_unit if time_unit in SECONDS else "s"  # a bad cell is the first thing to report
    times = read_durations(texts, unit)
    unread = [cell for cell in texts if cell not in times]
    if unread and (beside_numbers or 2 * len(unread) <= len(texts)):
        raise column.error(unread[0], "is not a number or a duration, as other rows are")
    if unread:
        from qsim.model.trace.dates import read_dates

        per, every = SECONDS[unit].as_integer_ratio()
        times = {cell: seconds * every / per for cell, seconds in read_dates(column).items()}
    if unit != time_unit:
        raise column.error(texts[0], f"needs the model's time_unit, one of {', '.join(SECONDS)}")
    return times


def _start_again(days: TextColumn, times: Floats) -> bool:
    """Whether the numbers of two dates overlap, as 0815 or 8.15 for a time of day would."""
    by_day = defaultdict(list)
    for day, time in zip(days.cells, times.tolist(), strict=True):
        by_day[day].append(time)
    by_day.pop("", None)
    spans = sorted((min(numbers), max(numbers)) for numbers in by_day.values())
    return any(start < end for (_, end), (start, _) in pairwise(spans))


def _are_serial_dates(days: Floats) -> bool:
    """Whether the numbers are whole seconds of recent days, in more decimals than anyone types."""
    if days.min() < _SERIAL_DATES[0] or days.max() > _SERIAL_DATES[1]:
        return False
    seconds = days * int(SECONDS["d"])
    return bool((abs(seconds - seconds.round()) < 1e-3).all() and (days != days.round(5)).any())
