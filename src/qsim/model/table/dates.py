"""Read dates and times of day, as they stand on the clock.

dateutil reads some 30,000 dates a second, too few for a long log. So each cell is cut into its
whole hour, which is parsed once however often it occurs, and its minutes and seconds.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta, timezone
from math import nan
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from dateutil import parser
from numpy.typing import NDArray

from qsim.model.table.columns import TextColumn
from qsim.model.table.numbers import Floats
from qsim.model.table.patterns import has_day, parse_all, seconds_of_day

DAY = 86_400
EPOCH = datetime(1970, 1, 1)

_MAX_LENGTH = 100
_CLOCK = re.compile(r"(?<=\d):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?![\d:])")
_DOTTED_CLOCK = re.compile(r"(?<=\d[ T])(\d\d?)[.hH]([0-5]\d)(?:\.([0-5]\d))?(?= ?[^\d.]*$)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{2,4})")
_ISO_HOUR = re.compile(r"[12]\d{3}-(?:0\d|1[0-2])-\d\d[ T]\d\d:00:00", re.ASCII)
# To dateutil, as to POSIX, GMT+2 is behind Greenwich. To everyone else it is ahead.
_BEFORE_OFFSET = re.compile(r"\b(?:GMT|UTC?) ?(?=[-+]\d)")
_PACKED_DATE = re.compile(r"\d{6}\b")
# dateutil fills what a cell leaves out from a default. Two that share nothing show what that was.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)
_SETTLE = "give the option 'date_format', such as %d/%m/%Y"

Place = tuple[TextColumn, str]
"""A cell, and its column."""


class Moments(NamedTuple):
    """What the clock showed in each row, in seconds, with nan for an empty cell."""

    whole: Floats
    """Since 1970, or since midnight where there is no date."""
    part: Floats
    """To be added. It is kept apart, since the sum would lose the digits of a fraction."""
    offset: Floats
    """By how much that clock is ahead of UTC; nan if the cell does not say."""
    is_dated: bool


class _Cut(NamedTuple):
    hours: dict[str, str]
    """The distinct cells with their clocks set back to the hour, each with the first such cell."""
    which: NDArray[np.intp]
    seconds: Floats


def read_moments(columns: Sequence[TextColumn], pattern: str | None) -> list[Moments]:
    """The columns are read together, so that one may settle whether days come first in all."""
    if pattern:
        return [_by_pattern(column, pattern) for column in columns]
    cuts = [_cut_aligned(column) or _cut_each(column) for column in columns]
    places: dict[str, Place] = {}
    for column, cut in zip(columns, cuts, strict=True):
        places = {hour: (column, cell) for hour, cell in cut.hours.items() if hour} | places
    hours, is_dated = _read_hours(places, columns[0])
    found = []
    for cut in cuts:
        whole, offset = np.array([hours.get(hour, (nan, nan)) for hour in cut.hours])[cut.which].T
        found.append(Moments(whole, cut.seconds, offset, is_dated))
    return found


def _by_pattern(column: TextColumn, pattern: str) -> Moments:
    parsed, is_dated = parse_all(column, pattern), has_day(pattern)
    read = {
        cell: (DAY * (it.date() - EPOCH.date()).days * is_dated, seconds_of_day(it), _offset(it))
        for cell, it in parsed.items()
    }
    codes, cells = column.codes()
    whole, part, offset = np.array([read.get(cell, (nan, 0, nan)) for cell in cells])[codes].T
    return Moments(whole, part, offset, is_dated)


def _offset(moment: datetime) -> float:
    return nan if (offset := moment.utcoffset()) is None else offset.total_seconds()


def _cut(cell: str) -> tuple[str, float]:
    """The cell with its clock set back to the whole hour, and the seconds taken off."""
    clock = _CLOCK.search(cell)
    if clock is None and (dotted := _DOTTED_CLOCK.search(cell)):
        cell = f"{cell[: dotted.start()]}{':'.join(dotted.groups('00'))}{cell[dotted.end() :]}"
        clock = _CLOCK.search(cell)
    if clock is None:
        return cell, 0.0
    minutes, seconds = clock.groups("0")
    hour = f"{cell[: clock.start()]}:00:00{cell[clock.end() :]}"
    return hour, 60 * int(minutes) + float(seconds.replace(",", "."))


def _cut_each(column: TextColumn) -> _Cut:
    codes, cells = column.codes()
    places: dict[str, int] = {}
    firsts, which, seconds = list[str](), np.empty(len(cells), np.intp), np.empty(len(cells))
    for at, cell in enumerate(cells):
        hour, seconds[at] = _cut(cell)
        which[at] = place = places.setdefault(hour, len(places))
        if place == len(firsts):
            firsts.append(cell)
    return _Cut(dict(zip(places, firsts, strict=True)), which[codes], seconds[codes])


def _cut_aligned(column: TextColumn) -> _Cut | None:
    """If all cells differ only in their digits, as a program writes them, they are cut as a table
    of characters, at a tenth of the cost."""
    cells = [*filter(None, column.cells)]
    text, clock = "\n".join(cells) + "\n", _CLOCK.search("".join(cells[:1]))
    if clock is None or len(clock[0]) > 18 or not text.isascii():
        return None
    if len(text) != (len(cells[0]) + 1) * len(cells):
        return None
    table = np.frombuffer(text.encode(), np.uint8).reshape(len(cells), -1)
    digits = table - np.uint8(ord("0"))
    is_digit = digits[0] < 10
    if digits[:, is_digit].max() > 9 or (table[:, ~is_digit] != table[0, ~is_digit]).any():
        return None
    if any(digits[:, clock.start(part)].max() > 5 for part in (1, 2) if clock[part]):
        return None

    def number(part: int) -> Floats:
        places = [at for at in range(*clock.span(part)) if is_digit[at]]
        return digits[:, places] @ 10.0 ** np.arange(len(places))[::-1]

    rest = np.delete(table, range(*clock.span()), axis=1).copy(order="C")
    _, rows, places = np.unique(rest.view(f"S{rest.shape[1]}").ravel(), True, True)
    hours = {"": ""} | {_cut(cells[row])[0]: cells[row] for row in sorted(rows.tolist())}
    is_filled = np.fromiter(map(bool, column.cells), bool, len(column.cells))
    which, seconds = np.zeros(len(is_filled), np.intp), np.zeros(len(is_filled))
    which[is_filled] = rows.argsort().argsort()[places] + 1
    seconds[is_filled] = 60 * number(1) + number(2) / 10.0 ** max(len(clock[2] or "") - 3, 0)
    return _Cut(hours, which, seconds)


Hours = dict[str, tuple[float, float]]
"""The `whole` and the `offset` of each."""


def _read_hours(places: Mapping[str, Place], any_column: TextColumn) -> tuple[Hours, bool]:
    """Also whether they have dates."""
    stated = re.findall("%([dmyY])", any_column.options.date_format or "")
    year_first = stated[:1] == ["y"]
    orders = [stated.index("d") < stated.index("m")] if {"d", "m"} <= {*stated} else None
    readings = [
        _parse_all(places, day_first, year_first)
        for day_first in orders or _orders(places.values())
    ]
    one, other = (
        np.array([whole for whole, _ in hours.values()]) for hours, _ in (readings[0], readings[-1])
    )
    is_placed = any_column.options.timezone or re.search(r"\d{4}", any_column.options.origin or "")
    if np.ptp(one - other) or (is_placed and (one - other).any()):
        column, cell = next(place for place in places.values() if _YEAR_LAST.search(place[1]))
        reason = "may have its day or its month first, and no date of the column settles which"
        raise column.error(cell, f"{reason}; {_SETTLE}")
    return readings[0]


def _orders(places: Iterable[Place]) -> list[bool]:
    """The values of "the day comes before the month" that every cell allows."""
    dates = {place: date.groups() for place in places if (date := _YEAR_LAST.search(place[1]))}
    short_years = {year for *_, year in dates.values() if len(year) == 2}
    if len(short_years) > 1 and len({first for first, *_ in dates.values()}) == 1:
        column, cell = next(iter(dates))
        raise column.error(cell, f"may have its year first or last; {_SETTLE}")
    orders = {True, False}
    for (column, cell), (first, mark, second, _) in dates.items():
        if int(first) > 12 or (mark == "." and int(second) <= 12 and True in orders):
            orders.discard(False)
        elif int(second) > 12:
            orders.discard(True)
        if not orders:
            raise column.error(cell, "has day and month the other way round than a date above")
    return sorted(orders)


def _parse_all(
    places: Mapping[str, Place], day_first: bool, year_first: bool
) -> tuple[Hours, bool]:
    hours: Hours = {}
    forms, names = set(), set()
    for hour, (column, cell) in places.items():
        if _PACKED_DATE.match(hour):
            raise column.error(cell, "can be read as several dates; give the option 'date_format'")
        one, other = (_parse(hour, day_first, year_first, default) for default in _DEFAULTS)
        if one is None or other is None:
            reason = "is not a number, a duration, a time of day or a date"
            raise column.error(
                cell, f"{reason}; the options 'format' and 'date_format' take others"
            )
        dated = one == other
        if not dated and (one.date(), other.date()) != tuple(day.date() for day in _DEFAULTS):
            raise column.error(cell, f"is not a whole date, with day, month and year; {_SETTLE}")
        offset, zone = _offset(one), column.options.timezone
        if one.tzinfo is not None and offset == _NAMED:
            offset = _named_offset(one, zone, (column, cell)) if zone else nan
            names.add(one.tzname())
        forms.add((dated, offset != offset and not zone))
        if len(names) > 1 and not zone:
            reason = "names another zone than the rows above; give the option 'timezone'"
            raise column.error(cell, f"{reason}, such as Europe/Paris")
        if len(forms) > 1:
            reason = "differs from the rows above in having a date or a time zone"
            raise column.error(cell, f"{reason}; for the zone, give the option 'timezone'")
        hours[hour] = (
            (one.replace(tzinfo=None) - (EPOCH if dated else _DEFAULTS[0])).total_seconds(),
            offset,
        )
    return hours, all(dated for dated, _ in forms)


def _parse(text: str, day_first: bool, year_first: bool, default: datetime) -> datetime | None:
    if len(text) > _MAX_LENGTH:
        return None
    # dateutil would also put the day first in 2026-03-02.
    day_first = day_first and _YEAR_LAST.search(text) is not None
    try:
        if _ISO_HOUR.fullmatch(text):
            return datetime.fromisoformat(text)
        text = _BEFORE_OFFSET.sub("", text)
        return parser.parse(
            text, dayfirst=day_first, yearfirst=year_first, default=default, tzinfos=_zone
        )
    except (ValueError, ArithmeticError):
        return None


_NAMED = 1.0
"""The offset, which no real zone has, of one that is known only by its name."""


def _zone(name: str | None, offset: int | None) -> timezone | None:
    """What a name such as CST means depends on where the log was kept."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return None if name is None else timezone(timedelta(seconds=_NAMED), name)


def _named_offset(moment: datetime, zone: str, place: Place) -> float:
    for month in (moment.month, 1, 7):
        known = datetime(moment.year, month, 15, tzinfo=UTC).astimezone(ZoneInfo(zone))
        if known.tzname() == moment.tzname():
            return _offset(known)
    raise place[0].error(place[1], f"names no time of the zone {zone}, in the option 'timezone'")
