"""Read cells by a `strptime` pattern."""

import re
from contextlib import suppress
from datetime import datetime

from qsim.model.table.columns import TextColumn

_WIDTHS = {"Y": 4, "j": 3} | dict.fromkeys("dHImMSy", 2)
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d")
_ANY_YEAR = "2001"
_HALF_A_YEAR = 182


def has_day(pattern: str) -> bool:
    return not {"d", "j"}.isdisjoint(re.findall("%(.)", pattern))


def seconds_of_day(moment: datetime) -> float:
    return 3600 * moment.hour + 60 * moment.minute + moment.second + moment.microsecond / 1e6


def parse_all(column: TextColumn, pattern: str) -> dict[str, datetime]:
    """What each cell that is not empty stands for."""
    directives = re.findall("%(.)", pattern)
    is_packed = len(pattern) == 2 * len(directives) and _WIDTHS.keys() >= {*directives}
    # A spreadsheet drops the zeros before 0130, which strptime would then take for 13:00.
    width = sum(map(_WIDTHS.__getitem__, directives)) if is_packed else 0
    lacks_year = has_day(pattern) and {"y", "Y"}.isdisjoint(directives)
    year, whole = (f"{_ANY_YEAR} ", f"%Y {pattern}") if lacks_year else ("", pattern)
    parsed = {}
    for cell in filter(None, dict.fromkeys(column.cells)):
        try:
            parsed[cell] = datetime.strptime(year + cell.zfill(width), whole)
        except ValueError:
            if column.is_typed and _ISO.match(cell):  # a cell that was a date or a time already
                with suppress(ValueError):
                    parsed[cell] = datetime.fromisoformat("2000-01-01 " * (cell[2] == ":") + cell)
            if cell not in parsed:
                raise column.error(cell, f"does not fit the pattern {pattern}") from None
    if lacks_year and parsed:
        first, last = (end(parsed, key=parsed.__getitem__) for end in (min, max))
        if (parsed[last] - parsed[first]).days > _HALF_A_YEAR:
            raise column.error(last, f"may lie before or after {first}, since neither has a year")
    return parsed
