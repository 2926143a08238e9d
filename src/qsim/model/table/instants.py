"""Read columns of instants: numbers, durations, times of day or dates."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from qsim.expr.units import SECONDS
from qsim.model.limits import MAX_MAGNITUDE
from qsim.model.table import doubts
from qsim.model.table.columns import Table, TextColumn
from qsim.model.table.dates import DAY, EPOCH, Moments, read_moments
from qsim.model.table.durations import MISSING, NEEDS_UNIT, converted, in_unit, read_durations
from qsim.model.table.numbers import Floats, read_numbers, read_plain_numbers
from qsim.model.table.zones import day_starts, elapsed, stated_origin

_DATE_AND_CLOCK = re.compile(r"\d+[-/.]\d+[-/.]\d+[ T]\d\d?:\d\d")
_DOTTED = re.compile(r"(\d\d?)\.([0-5]\d)\.([0-5]\d)")
_UNIX = 1e8  # seconds; later numbers can be taken as counted from 1970


class Instants(NamedTuple):
    times: list[Floats]
    """For each column, in the model's unit, with nan where there is none."""
    form: str
    """number, clock (a time of day or a duration) or date."""
    origin: datetime | None = None
    """What the clock showed at time 0."""
    drifts: Sequence[Floats] = ()
    """By how much the clock has been put forward since then, if that is known."""


class _Spans(NamedTuple):
    """Times that have no date."""

    values: list[Floats]
    are_bare: bool
    """Bare numbers are as they were written, and the others in seconds."""


def read_instants(
    table: Table,
    columns: Sequence[TextColumn],
    time_unit: str | None,
    days: TextColumn | None = None,
    *,
    days_are_named: bool = False,
    may_be_empty: Collection[TextColumn] = (),
) -> Instants:
    """Times of day are joined to their `days`."""
    unit = table.options.unit
    if unit and time_unit not in SECONDS:
        raise ValueError(f"{table.path}: the option 'unit' {NEEDS_UNIT}")
    for column in columns:
        if column not in may_be_empty and "" in column.cells:
            raise column.error("", "is not a time")
    given = [_without_missing(each) if each in may_be_empty else each for each in columns]
    read = _read(given, time_unit, beside_days=days is not None)
    if days is not None:
        read = _with_days(read, given, days, time_unit, is_named=days_are_named)
    if not (isinstance(read, _Spans) and read.are_bare) and time_unit not in SECONDS:
        column = next(each for each in given if any(each.cells))
        raise column.error(next(filter(None, column.cells)), NEEDS_UNIT)
    if isinstance(read, _Spans):
        found = _from_spans(table, read, time_unit)
    else:
        seconds, origin, drifts = elapsed(table, given, read)
        times, drifts = ([in_unit(it, str(time_unit)) for it in each] for each in (seconds, drifts))
        found = Instants(times, "date", origin, drifts)
    for column, values in zip(columns, found.times, strict=True):
        for at in np.flatnonzero((values < 0) | (values > MAX_MAGNITUDE))[:1].tolist():
            reason = (
                "is before time 0; see the option 'origin'" if values[at] < 0 else "is too large"
            )
            raise column.error_at(at, reason)
    return found


def _without_missing(column: TextColumn) -> TextColumn:
    """With an empty cell for each word such as NULL."""
    words = {cell for cell in column.cells if 0 < len(cell) < 5 and cell.casefold() in MISSING}
    if not words:
        return column
    cells = ["" if cell in words else cell for cell in column.cells]
    return replace(column, cut=lambda count: cells[:count])


def _read(
    columns: Sequence[TextColumn], time_unit: str | None, *, beside_days: bool
) -> _Spans | list[Moments]:
    pattern = columns[0].options.format
    if not pattern:
        numbers = [read_plain_numbers(column) for column in columns]
        if all(each is not None for each in numbers):
            return _bare(columns, [each for each in numbers if each is not None])
        if not any(_DATE_AND_CLOCK.match(cell) for each in columns for cell in each.sample[:1]):
            spans = [_spans(each, time_unit, beside_days) for each in columns]
            if all(each is not None for each in spans):
                return _joined(columns, [each for each in spans if each is not None], time_unit)
    moments = read_moments(columns, pattern)
    if moments[0].is_dated:
        return moments
    ahead = np.concatenate([np.nan_to_num(each.offset[~np.isnan(each.whole)]) for each in moments])
    return _Spans(
        [it.whole + it.part - np.nan_to_num(it.offset) + ahead[0] for it in moments], False
    )


def _bare(columns: Sequence[TextColumn], numbers: list[Floats]) -> _Spans:
    for column, values in zip(columns, numbers, strict=True):
        doubts.check_numbers(column, values)
    return _Spans(numbers, are_bare=True)


Mixed = tuple[Floats, Floats]
"""A column's bare numbers and its seconds, each with nan where the row has the other."""


def _spans(column: TextColumn, time_unit: str | None, beside_days: bool) -> Mixed | None:
    """None if the column is for the parser of dates."""
    codes, cells = column.codes()
    numbers = read_numbers(column)
    texts = [cell for cell in cells if cell and cell not in numbers]
    doubts.check_texts(column, texts)
    dotted = [found for found in map(_DOTTED.fullmatch, texts) if found]
    if dotted and len(dotted) == len(texts) and (beside_days or any(map(_is_no_date, dotted))):
        seconds = {it[0]: 3600 * int(it[1]) + 60 * int(it[2]) + float(it[3]) for it in dotted}
    else:
        seconds = read_durations(texts, "s")
    unread = [cell for cell in texts if cell not in seconds]
    if unread and (numbers or 2 * len(unread) <= len(texts)):
        raise column.error(unread[0], "is not a number or a duration, as other rows are")
    if unread:
        return None
    bare, timed = (np.array([it.get(cell, np.nan) for cell in cells]) for it in (numbers, seconds))
    return bare[codes], timed[codes]


def _is_no_date(dotted: re.Match[str]) -> bool:
    lower, higher = sorted(map(int, dotted.groups()[:2]))
    return not (1 <= lower <= 12 and higher <= 31)


def _joined(columns: Sequence[TextColumn], spans: Sequence[Mixed], time_unit: str | None) -> _Spans:
    if all(np.isnan(seconds).all() for _, seconds in spans):
        return _bare(columns, [bare for bare, _ in spans])
    unit = columns[0].options.unit or (time_unit if time_unit in SECONDS else "s")
    return _Spans([np.fmax(converted(bare, unit, "s"), timed) for bare, timed in spans], False)


def _with_days(
    read: _Spans | list[Moments],
    columns: Sequence[TextColumn],
    days: TextColumn,
    time_unit: str | None,
    *,
    is_named: bool,
) -> _Spans | list[Moments]:
    """The days count unless the times have their own, or run on from one day to the next."""
    stated = days.options.unit is not None or is_named
    if not isinstance(read, _Spans):
        own = np.concatenate([day_starts(each) for each in read])
        is_dummy = np.nanmin(own) == np.nanmax(own)  # as exports put before each time of day
        if not (is_dummy and (is_named or np.nanmin(own) <= 0 or doubts.holds_dates(days))):
            return read
        starts = _day_starts(days)
        return [it._replace(whole=starts + it.whole - np.nanmin(own)) for it in read]
    if read.are_bare and not stated:
        doubts.check_numbers_beside_days(columns[0], read.values[0], days, time_unit)
        return read
    starts = _day_starts(days)
    unit = days.options.unit or (time_unit if time_unit in SECONDS else "s")
    seconds = [converted(it, unit, "s") for it in read.values] if read.are_bare else read.values
    of_day = seconds[0] - (starts - starts.min())
    if np.ptp(starts) > 0 and np.nanmin(of_day) >= 0 and np.nanmax(seconds[0]) >= DAY:
        return read
    return [Moments(starts + 0 * it, np.nan_to_num(it), it * np.nan, True) for it in seconds]


def _day_starts(days: TextColumn) -> Floats:
    if "" in days.cells:
        raise days.error("", "is not a date")
    doubts.check_dates(days)
    [moments] = read_moments([days], days.options.date_format)
    if not moments.is_dated:
        raise days.error_at(0, "is not a date")
    return day_starts(moments)


def _from_spans(table: Table, spans: _Spans, time_unit: str | None) -> Instants:
    options, form = table.options, "number" if spans.are_bare else "clock"
    unit = options.unit if spans.are_bare else "s"
    first = float(np.nanmin(np.concatenate(spans.values)))
    start, origin = 0.0, None
    if (options.origin or "").casefold() == "first":
        start = first
    elif options.origin and (unit or time_unit) in SECONDS:
        length = float(SECONDS[str(unit or time_unit)])
        clock = EPOCH + timedelta(seconds=min(max(first * length, 0), 2e11))
        origin = stated_origin(table, clock).replace(tzinfo=None)
        if first * length < _UNIX and origin.date() != clock.date():
            raise ValueError(f"{table.path}: the times have no date, as the option 'origin' has")
        start = (origin - EPOCH).total_seconds() / length
        origin = origin if first * length >= _UNIX else None
    elif options.origin:
        raise ValueError(f"{table.path}: the option 'origin' {NEEDS_UNIT}")
    return Instants([converted(it - start, unit, time_unit) for it in spans.values], form, origin)
