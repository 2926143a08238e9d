"""Read dates as seconds since midnight of the first day.

dateutil reads some 30,000 dates a second, too few for a long log. So each cell is cut into its
whole hour, which is parsed once however often it occurs, and its minutes and seconds.
"""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta, timezone

import numpy as np
from dateutil import parser

from qsim.model.trace.numbers import Floats
from qsim.model.trace.table import TextColumn

_MAX_LENGTH = 100
_CLOCK = re.compile(r"(?<=\d):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?![\d:])")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{2,4})")
_ISO_HOUR = re.compile(r"[12]\d{3}-(?:0\d|1[0-2])-\d\d[ T]\d\d:00:00", re.ASCII)
# dateutil fills what a cell leaves out from a default. Two that share nothing show what that was.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


def read_dates(column: TextColumn) -> dict[str, float]:
    """The seconds for each cell of a column that holds only dates, or only times of day."""
    parts = {cell: _cut(cell) for cell in dict.fromkeys(column.cells)}
    first_cells: dict[str, str] = {}
    for cell, (hour, _) in parts.items():
        first_cells.setdefault(hour, cell)
    hours = _read_hours(column, first_cells)
    return {cell: hours[hour] + seconds for cell, (hour, seconds) in parts.items()}


def read_aligned_dates(column: TextColumn) -> Floats | None:
    """The seconds for each row, if all cells differ only in their digits, as a program writes
    them. They are then cut as a table of characters, at a tenth of the cost."""
    cells, text = column.cells, "\n".join(column.cells) + "\n"
    width, clock = len(cells[0]) + 1, _CLOCK.search(cells[0])
    if clock is None or len(clock[0]) > 18 or not text.isascii() or len(text) != width * len(cells):
        return None
    table = np.frombuffer(text.encode(), np.uint8).reshape(-1, width)
    digits = table - np.uint8(ord("0"))
    is_digit = digits[0] < 10
    if digits[:, is_digit].max() > 9 or (table[:, ~is_digit] != table[0, ~is_digit]).any():
        return None
    if any(digits[:, clock.start(part)].max() > 5 for part in (1, 2) if clock[part]):
        return None

    def number(part: int) -> Floats:
        places = [at for at in range(*clock.span(part)) if is_digit[at]]
        return digits[:, places] @ 10.0 ** np.arange(len(places))[::-1]

    seconds = 60 * number(1) + number(2) / 10.0 ** max(len(clock[2] or "") - 3, 0)
    rest = np.delete(table, range(*clock.span()), axis=1).copy(order="C")
    _, rows, which = np.unique(rest.view(f"S{rest.shape[1]}").ravel(), True, True)
    hour_in = {row: _cut(cells[row])[0] for row in rows.tolist()}
    hours = _read_hours(column, {hour_in[row]: cells[row] for row in sorted(hour_in)})
    times: Floats = np.array([hours[hour] for hour in hour_in.values()])[which] + seconds
    return times


def _read_hours(column: TextColumn, first_cells: dict[str, str]) -> dict[str, float]:
    """The seconds for each whole hour, which is given with the first cell that lies in it."""
    readings = [
        _since_midnight(column, first_cells, day_first)
        for day_first in _orders(column, first_cells.values())
    ]
    if readings[0] != readings[-1]:
        cell = next(cell for cell in first_cells.values() if _YEAR_LAST.search(cell))
        reason = "may have its day or its month first, and no date of the column settles which"
        raise column.error(cell, f"{reason}; write dates as 2026-01-31")
    return readings[0]


def _cut(cell: str) -> tuple[str, float]:
    """The cell with its clock set back to the whole hour, and the seconds taken off."""
    clock = _CLOCK.search(cell)
    if clock is None:
        return cell, 0.0
    minutes, seconds = clock.groups("0")
    hour = f"{cell[: clock.start()]}:00:00{cell[clock.end() :]}"
    return hour, 60 * int(minutes) + float(seconds.replace(",", "."))


def _orders(column: TextColumn, cells: Iterable[str]) -> list[bool]:
    """The values of "the day comes before the month" that every cell allows."""
    dates = {cell: date.groups() for cell in cells if (date := _YEAR_LAST.search(cell))}
    short_years = {year for *_, year in dates.values() if len(year) == 2}
    if len(short_years) > 1 and len({first for first, *_ in dates.values()}) == 1:
        reason = "may have its year first or last; write dates as 2026-01-31"
        raise column.error(next(iter(dates)), reason)
    orders = {True, False}
    for cell, (first, mark, second, _) in dates.items():
        if int(first) > 12 or (mark == "." and int(second) <= 12 and True in orders):
            orders.discard(False)
        elif int(second) > 12:
            orders.discard(True)
        if not orders:
            raise column.error(cell, "has day and month the other way round than a date above")
    return sorted(orders)


def _since_midnight(
    column: TextColumn, first_cells: dict[str, str], day_first: bool
) -> dict[str, float]:
    moments: dict[str, datetime] = {}
    forms = set()
    for hour, cell in first_cells.items():
        one, other = (_parse(hour, day_first, default) for default in _DEFAULTS)
        if one is None or other is None:
            raise column.error(cell, "is not a number, a duration, a time of day or a date")
        dated = one == other
        if not dated and (one.date(), other.date()) != tuple(day.date() for day in _DEFAULTS):
            raise column.error(cell, "is not a whole date, with day, month and year")
        forms.add((dated, one.tzinfo is None))
        if len(forms) > 1:
            raise column.error(cell, "differs from the rows above in having a date or a time zone")
        moments[hour] = one
    first = min(moments.values())
    midnight = datetime.combine(first, time(), first.tzinfo)
    return {hour: (moment - midnight).total_seconds() for hour, moment in moments.items()}


def _parse(text: str, day_first: bool, default: datetime) -> datetime | None:
    if len(text) > _MAX_LENGTH:
        return None
    # dateutil would also put the day first in 2026-03-02.
    day_first = day_first and _YEAR_LAST.search(text) is not None
    try:
        if _ISO_HOUR.fullmatch(text):
            return datetime.fromisoformat(text)
        return parser.parse(text, dayfirst=day_first, default=default, tzinfos=_zone)
    except (ValueError, ArithmeticError):
        return None


def _zone(name: str | None, offset: int | None) -> timezone | None:
    """Only offsets count, since what a name such as CST means depends on the reader's machine."""
    return None if offset is None else timezone(timedelta(seconds=offset))
