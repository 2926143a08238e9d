"""Read lengths of time: bare numbers, `90 s`, `8:30`, or by a pattern."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from qsim.expr.units import SECONDS
from qsim.model.errors import ModelError, shown
from qsim.model.fields.numbers import evaluate
from qsim.model.table.columns import MAX_CELLS, TextColumn
from qsim.model.table.numbers import Floats, read_numbers, read_plain_numbers
from qsim.model.table.options import Options
from qsim.model.table.patterns import parse_all, seconds_of_day

# Narrower than what `evaluate` takes, to which the date 2026-03-02 is a subtraction. A comma
# before three digits is left out because it may group thousands.
_DURATION = re.compile(r"(?:\d+(?:\.\d+|,\d\d?)? ?[^\W\d]++ ?)+")
_CLOCK = re.compile(
    r"(?:(\d{1,6}) days?,? )?(\d{1,9})[:hH]([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,18}))?)?"
)
STOPWATCH = re.compile(r"(\d{1,9}):([0-5]\d)[.,](\d{1,18})")
"""Minutes, and seconds with a fraction."""
NEEDS_UNIT = f"needs the model's time_unit, one of {', '.join(SECONDS)}"
MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "—"))
"""What programs and people write where there is no value, case-folded."""


def in_unit(seconds: Floats, time_unit: str) -> Floats:
    per, every = SECONDS[time_unit].as_integer_ratio()
    return seconds * every / per


def converted(numbers: Floats, unit: str | None, time_unit: str | None) -> Floats:
    """Bare numbers that count in `unit`, if that is given."""
    if unit is None or time_unit not in SECONDS:
        return numbers
    times, over = (SECONDS[unit] / SECONDS[time_unit]).as_integer_ratio()
    return numbers * times / over


def read_durations(cells: Iterable[str], time_unit: str | None) -> dict[str, float]:
    """The value of each cell such as `90 s`, `8:30` or, as pandas writes it, `0 days 00:02:30`."""
    if time_unit not in SECONDS:
        return {}
    per, every = SECONDS[time_unit].as_integer_ratio()
    durations = {}
    for cell in cells:
        if clock := _clock(cell):  # a log may have a million, too many for `evaluate`
            seconds, decimals = clock
            durations[cell] = int(f"{seconds}{decimals}") * every / (per * 10 ** len(decimals))
        elif _DURATION.fullmatch(cell):
            with suppress(ModelError):
                durations[cell] = evaluate(cell.replace(",", "."), time_unit)
    return durations


def _clock(cell: str) -> tuple[int, str] | None:
    """The whole seconds, and the digits of their fraction."""
    if clock := _CLOCK.fullmatch(cell):
        days, hours, minutes, seconds, decimals = clock.groups("")
        whole_minutes = 60 * (24 * int(days or 0) + int(hours)) + int(minutes)
        return 60 * whole_minutes + int(seconds or 0), decimals
    lap = STOPWATCH.fullmatch(cell)
    return lap and (60 * int(lap[1]) + int(lap[2]), lap[3])


def read_by_pattern(column: TextColumn, pattern: str, time_unit: str | None) -> dict[str, float]:
    """The value of each cell that is not empty."""
    if time_unit not in SECONDS:
        raise ValueError(f"{column.path}: the pattern {pattern} {NEEDS_UNIT}")
    parsed = parse_all(column, pattern)
    seconds = np.array([*map(seconds_of_day, parsed.values())])
    return dict(zip(parsed, in_unit(seconds, time_unit).tolist(), strict=True))


def read_values(column: TextColumn, time_unit: str | None) -> Floats:
    """A column of numbers and durations, with nan for each cell that says it has no value."""
    options = column.options
    if options.unit and time_unit not in SECONDS:
        raise ValueError(f"{column.path}: the option 'unit' {NEEDS_UNIT}")
    if options.format:
        values = read_by_pattern(column, options.format, time_unit)
    elif (numbers := read_plain_numbers(column)) is not None:
        return converted(numbers, options.unit, time_unit)
    else:
        bare = read_numbers(column)
        scaled = converted(np.array([*bare.values()]), options.unit, time_unit)
        values = dict(zip(bare, scaled.tolist(), strict=True))
        values |= read_durations(set(column.cells) - values.keys(), time_unit)
    codes, cells = column.codes()
    for cell in cells:
        if cell not in values and cell.casefold() not in MISSING:
            reason = NEEDS_UNIT if read_durations([cell], "s") else "is not a number or a duration"
            raise column.error(cell, reason)
    return np.array([values.get(cell, np.nan) for cell in cells])[codes]


def has_durations(column: TextColumn) -> bool:
    if column.options.format or read_plain_numbers(column) is not None:
        return bool(column.options.format)
    return bool(read_durations(dict.fromkeys(column.cells), "s"))


def read_counts(column: TextColumn) -> NDArray[np.intp]:
    """How many jobs each row stands for."""
    plain = replace(column, options=Options(decimal=column.options.decimal))
    counts = read_values(plain, None)
    for position in np.flatnonzero(~(counts >= 0) | (counts % 1 > 0))[:1].tolist():
        raise plain.error_at(position, "is not a count: a whole number from 0 up")
    if not 0 < counts.sum() <= MAX_CELLS:
        problem = f"must add up to between 1 and {MAX_CELLS:,} jobs, not {counts.sum():,.0f}"
        raise ValueError(f"{column.path}: the column {shown(column.header)} {problem}")
    return counts.astype(np.intp)
