"""What a column looks like, and the spellings of time that are refused as having two readings."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from qsim.expr.units import SECONDS
from qsim.model.errors import shown
from qsim.model.table.columns import Table, TextColumn, listed
from qsim.model.table.durations import STOPWATCH
from qsim.model.table.numbers import Floats

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.]) ?\d\d?\1 ?\d{{1,4}}\b|\d{{4}}-\d\d-\d\dT|(?:19|20)\d\d[01]\d[0-3]\d(?:T|$)"
    rf"|.{{0,12}}\b(?:{_MONTHS})[a-z]{{0,6}}\b.{{0,8}}\d\d",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(?<![\d:])(\d\d?)(?:[:h][0-5]\d| ?[ap]\.?m\b)", re.IGNORECASE)
_PACKED = re.compile(r"(?:[01]?\d|2[0-3])[.,]?[0-5]\d(?:[0-5]\d)?|[0-5]?\d")
_DAYS = re.compile(r"\b(?:week)?day\b|date|datum")
_TOTAL = re.compile(r"(?:grand |sub)?(?:total|sum|summe|average|mean)s?:?", re.IGNORECASE)
_SERIAL_DATES = 36_526, 55_153  # the years 2000 to 2050, as spreadsheets count days
_AS_DATES = "looks like a spreadsheet's number for a date; format the column as dates"
_SETTLE = "give the option 'format', such as %H%M, or for a plain number the option 'unit'"


def _mostly(column: TextColumn, is_like: Sequence[object]) -> bool:
    return 2 * sum(map(bool, is_like)) > len(column.sample)


def holds_dates(column: TextColumn) -> bool:
    return _mostly(column, [_DATE.match(cell) for cell in column.sample])


def holds_clocks(column: TextColumn) -> bool:
    """Clocks that never show an hour are durations."""
    clocks = [_CLOCK.search(cell[:40]) for cell in column.sample]
    return _mostly(column, clocks) and any(each and int(each[1]) for each in clocks)


def only_instants(
    table: Table, others: Sequence[TextColumn | None], days: TextColumn | None, line: str
) -> TextColumn:
    """The one column of instants, apart from the `others` and the `days` that go with it.
    `line` says how to name one, with the words FILE and COLUMN."""
    rest = [each for each in table.columns if each not in (*others, days)]
    found = [each for each in rest if holds_dates(each) or holds_clocks(each)]
    found = found or ([days] if days else rest * (len(rest) == 1 and not table.options.header))
    if len(found) == 1:
        return found[0]
    names = {each: each.header or str(at) for at, each in enumerate(table.columns, 1)}
    among = listed(names[each] for each in found or table.columns)
    problem = f"{among} all hold instants" if found else f"none of {among} holds dates or times"
    guess = next((each for each in found if holds_clocks(each)), (found or table.columns)[0])
    words = {"FILE": table.path, "COLUMN": names[guess]}
    raise ValueError(
        f"{table.path}: {problem}; {re.sub('FILE|COLUMN', lambda it: words[it[0]], line)}"
    )


def header_words(column: TextColumn) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", column.header).casefold()


def days_elsewhere(table: Table, clock: TextColumn) -> Iterator[str]:
    """For times of day that no column `date` stands beside."""
    for column in table.columns:
        is_like = column is not clock and (
            holds_dates(column) or _DAYS.search(header_words(column))
        )
        if is_like and len({*filter(None, column.borrowed().cells)}) > 1:
            yield (
                f"{table.path}: the column {shown(column.header)} looks like days, but all times "
                f"are taken as those of one day; give the option `date: {column.header}`"
            )
            return


def check_numbers(column: TextColumn, numbers: Floats) -> None:
    """Bare numbers that are probably something else."""
    filled = numbers[~np.isnan(numbers)]
    if len(filled) and column.options.unit != "d" and _are_serial_dates(filled):
        raise column.error(next(filter(None, column.cells)), _AS_DATES)
    if column.options.unit or not len(filled):
        return
    padded = (cell for cell in column.cells if cell[:1] == "0" and len(cell) in (4, 6))
    cell = (
        next((each for each in padded if each.isdecimal()), None) if filled.max() < 24e4 else None
    )
    if cell and _are_packed_clocks(column, filled):
        raise column.error(cell, f"may be a number or a time of day; {_SETTLE}")


def _are_serial_dates(days: Floats) -> bool:
    """Whether the numbers are whole seconds of recent days, in more decimals than anyone types."""
    if days.min() < _SERIAL_DATES[0] or days.max() > _SERIAL_DATES[1]:
        return False
    seconds = days * int(SECONDS["d"])
    return bool((abs(seconds - seconds.round()) < 1e-3).all() and (days != days.round(5)).any())


def _are_packed_clocks(column: TextColumn, numbers: Floats) -> bool:
    """Whether all could be times of day such as 0850, 850 or 8.50, and would then mean another."""
    is_other = numbers.max() >= 100 or (numbers % 1).any()
    return bool(is_other) and all(map(_PACKED.fullmatch, filter(None, column.cells)))


def check_numbers_beside_days(
    column: TextColumn, numbers: Floats, days: TextColumn, time_unit: str | None
) -> None:
    """Numbers must run on from day to day. Those that may be times of day are refused."""
    codes, cells = days.codes()
    known = ~np.isnan(numbers) & np.array([*map(bool, cells)])[codes]
    if not known.any():
        return
    lowest, highest = np.full(len(cells), np.inf), np.full(len(cells), -np.inf)
    np.minimum.at(lowest, codes[known], numbers[known])
    np.maximum.at(highest, codes[known], numbers[known])
    order = np.lexsort((highest, lowest))
    start_again = (lowest[order][1:] < highest[order][:-1]).any()
    day = float(SECONDS["d"] / SECONDS[time_unit]) if time_unit in SECONDS else np.inf
    starts = lowest[np.isfinite(lowest)] // day
    is_elapsed = len(starts) > 1 and len(set(starts.tolist())) == len(starts)
    if start_again or (not is_elapsed and _are_packed_clocks(column, numbers[known])):
        reason = f"needs its date, or runs on from day to day; {_SETTLE}"
        raise column.error(next(filter(None, column.cells)), reason)


def check_texts(column: TextColumn, texts: Sequence[str]) -> None:
    """A spreadsheet drops the hour from a time that it writes as 06:30.0."""
    for cell in filter(STOPWATCH.fullmatch, texts[:1]):
        reason = "may be minutes and seconds, or have lost its hour"
        raise column.error(cell, f"{reason}; give the option 'format', such as %M:%S.%f")


def check_no_total(table: Table, column: TextColumn) -> None:
    """The last row of a column of values may sum up the others."""
    for other in table.columns[:2]:
        word = "" if other is column else other.borrowed().cells[-1]
        if _TOTAL.fullmatch(word) and word not in other.sample[:-1]:
            raise column.error_at(len(column.rows) - 1, f"stands in a row {shown(word)}; remove it")


def check_dates(days: TextColumn) -> None:
    first = days.cells[0]
    if not days.options.date_format and re.fullmatch(r"\d{1,5}(?:\.\d+)?", first):
        is_serial = _SERIAL_DATES[0] < float(first) < _SERIAL_DATES[1]
        reason = "is not a whole date; for a count of days, give the option 'date_format' as %j"
        raise days.error(first, _AS_DATES if is_serial else reason)
