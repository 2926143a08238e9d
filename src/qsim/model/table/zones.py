"""From what a clock showed to the time that has passed since time 0."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from dateutil import parser

from qsim.model.errors import shown
from qsim.model.table.columns import Table, TextColumn
from qsim.model.table.dates import DAY, EPOCH, Moments
from qsim.model.table.numbers import Floats

_QUARTER = 900  # seconds; clocks change only on a quarter of an hour
_YEARS = -6e10, 2.5e11  # within those that `datetime` has


class Elapsed(NamedTuple):
    seconds: list[Floats]
    origin: datetime
    """What the clock showed at time 0."""
    drifts: list[Floats]
    """By how much the clock has been put forward since then."""


def elapsed(table: Table, columns: Sequence[TextColumn], read: Sequence[Moments]) -> Elapsed:
    zone = ZoneInfo(table.options.timezone) if table.options.timezone else None
    pairs = [_universal(table, *each, zone) for each in zip(columns, read, strict=True)]
    utcs, offsets = zip(*pairs, strict=True)
    parts = [each.part for each in read]
    utc, part, offset = (np.concatenate(each) for each in (utcs, parts, offsets))
    first = int(np.nanargmin(utc + part))
    whole, rest, ahead = utc[first], part[first], offset[first]
    clock = EPOCH + timedelta(seconds=whole + rest + ahead)
    word = table.options.origin or "midnight"
    if word.casefold() != "first":
        clock = stated_origin(table, clock)
        stated = clock.utcoffset() if clock.tzinfo else zone.utcoffset(clock) if zone else None
        clock, ahead = (
            clock.replace(tzinfo=None),
            ahead if stated is None else stated.total_seconds(),
        )
        whole, rest = (clock - EPOCH).total_seconds() - ahead, 0
    seconds = [(each - whole) + (more - rest) for each, more in zip(utcs, parts, strict=True)]
    return Elapsed(seconds, clock, [each - ahead for each in offsets])


def stated_origin(table: Table, first: datetime) -> datetime:
    """A time of day alone lies on the day of the `first` instant."""
    word = table.options.origin or "midnight"
    midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
    if word.casefold() == "midnight":
        return midnight
    try:
        one, other = (parser.parse(word, dayfirst=it, default=midnight) for it in (False, True))
        if not word.isdecimal() and (one == other or word[:4].isdecimal()):
            return one
    except (ValueError, ArithmeticError):
        pass
    raise ValueError(
        f"{table.path}: the option 'origin' takes midnight, first, or a date and time such as "
        f"2026-03-02 08:00, not {shown(word)}"
    )


def _universal(
    table: Table, column: TextColumn, moments: Moments, zone: ZoneInfo | None
) -> tuple[Floats, Floats]:
    """The `whole` of each row in UTC, and the offset of the clock that counts then."""
    whole, part, offset, _ = moments
    for position in np.flatnonzero((whole < _YEARS[0]) | (whole + part > _YEARS[1]))[:1].tolist():
        raise column.error_at(position, "is not a date of our era")
    if zone is None:
        return whole - np.nan_to_num(offset), np.nan_to_num(offset)
    shown_ = np.where(np.isnan(offset), whole + part, np.nan)
    early = _by_quarter(shown_, zone.utcoffset)
    late = _by_quarter(shown_, lambda clock: zone.utcoffset(clock.replace(fold=1)))
    for position in np.flatnonzero(early < late)[:1].tolist():
        reason = f"was skipped when the clocks of {zone.key} went forward"
        raise column.error_at(position, f"{reason}; check the option 'timezone'")
    for position in np.flatnonzero(early > late)[:1].tolist():
        reason = f"came twice as the clocks of {zone.key} went back, and counts as the first"
        table.warnings.append(str(column.error_at(position, reason)))
    utc = whole - np.where(np.isnan(offset), early, offset)
    return utc, _by_quarter(
        utc + part, lambda it: it.replace(tzinfo=UTC).astimezone(zone).utcoffset()
    )


def _by_quarter(seconds: Floats, offset_at: Callable[[datetime], timedelta | None]) -> Floats:
    quarters, places = np.unique(seconds // _QUARTER, return_inverse=True)
    known = quarters[~np.isnan(quarters)].tolist()
    found = (offset_at(EPOCH + timedelta(seconds=_QUARTER * each)) for each in known)
    return np.array([*((each or timedelta()).total_seconds() for each in found), np.nan])[places]


def day_starts(moments: Moments) -> Floats:
    starts: Floats = (moments.whole + moments.part) // DAY * DAY
    return starts
