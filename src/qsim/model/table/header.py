"""Telling a table's header from the title rows above it."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from qsim.expr.units import UNITS
from qsim.model.table.columns import folded

MAX_TITLE_ROWS = 100

Row = Sequence[str]
IsHeader = Callable[[Row, Sequence[Row]], bool]
"""From the cells of a row, and some of the rows below it that are not blank."""

_CLOCK = re.compile(r"\s*\d\d?:\d\d")
_FIGURE = re.compile(r"\s*[-+−]?[.,]?\d|.*\d:\d\d")
_LOOKED_AT = 5


def header_position(rows: Sequence[Row], is_header: IsHeader) -> int | None:
    filled = [at for at, row in enumerate(rows) if any(map(str.strip, row))]
    for place, at in enumerate(filled):
        below = [rows[each] for each in islice(filled, place + 1, place + 1 + _LOOKED_AT)]
        if at <= MAX_TITLE_ROWS and is_header(rows[at], below):
            return at
    return None


def naming(headers: Iterable[str]) -> IsHeader:
    """The row has one of these headers. A title such as `Time, 08:00` says when the file was
    made, and one may repeat a word of the wider header below it."""
    wanted = set(map(folded, headers))

    def has_wanted(row: Row) -> bool:
        return not wanted.isdisjoint(map(folded, row)) and not any(map(_CLOCK.match, row))

    def is_header(row: Row, below: Sequence[Row]) -> bool:
        is_title = any(has_wanted(each) and _extent(each) > _extent(row) for each in below)
        return has_wanted(row) and not is_title

    return is_header


def above_figures(row: Row, below: Sequence[Row]) -> bool:
    """The row is all words, the next has a number or a time, and none below is wider. A row of
    units is no header, and may stand between."""
    below = below[1:] if below and _holds_units(below[0]) else below
    return (
        bool(below)
        and not _holds_units(row)
        and not any(map(_FIGURE.match, row))
        and any(map(_FIGURE.match, below[0]))
        and max(map(_extent, below)) <= _extent(row)
    )


def _holds_units(row: Row) -> bool:
    words = (folded(cell).strip("-–()[]") for cell in row)
    return any(cell.strip()[:1] in ("-", "–", "(", "[") for cell in row) and all(
        len(word) < 4 or word in UNITS or word == "units" for word in words
    )


def first_filled(row: Row, below: Sequence[Row]) -> bool:
    return True


def _extent(row: Row) -> int:
    """Up to its last cell that is not empty."""
    return next((at + 1 for at in reversed(range(len(row))) if row[at].strip()), 0)
