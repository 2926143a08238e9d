"""Warnings of columns that look as if they should count."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from qsim.model.errors import shown
from qsim.model.table.columns import TextColumn
from qsim.model.table.doubts import header_words, holds_clocks
from qsim.model.table.durations import read_durations
from qsim.model.table.numbers import Floats

_COUNTS = re.compile(
    r"\b(?:counts?|quantity|qty|n|num|volume|arrivals|calls|orders|jobs|items|pieces|units|batch"
    r"|customers|visitors|patients|passengers|people|persons|offered|(?:number|no) of|party)\b"
)
_SERVICE = re.compile(
    r"\b(?:service|duration|talk|handl(?:e|ing)|aht|process(?:ing)?|treatment|length|los|time"
    r"|sec(?:ond)?s?|min(?:ute)?s?|hours)\b"
)
_NOT_SERVICE = re.compile(r"wait|queue|hold|patience|due|arriv|start|end\b|delay")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e0)?")


def advice_if_ignored(
    texts: Mapping[str, TextColumn],
    taken: Sequence[TextColumn],
    times: Floats,
    has_counts: bool,
    has_service: bool,
) -> dict[str, str]:
    """By attribute. Rows at even steps, as of hours, are counts whatever the header says."""
    steps = np.diff(times[:200])
    is_even = len(steps) > 3 and steps[0] > 0 and np.isclose(steps, steps[0]).mean() > 0.8
    advice = {}
    for name, column in texts.items():
        if column in taken or not column.sample:
            continue
        if not has_counts and _is_like_counts(column, is_even):
            option, what = "count", "counts, but each row is taken as one job"
        elif not has_service and _is_like_service(column):
            option, what = "service", "service times, but the model ignores it"
        else:
            continue
        advice[name] = (
            f"{column.path}: the column {shown(column.header)} looks like {what}; to use it, give "
            f"the option `{option}: {column.header}`"
        )
    return advice


def _is_like_counts(column: TextColumn, is_even: bool) -> bool:
    cells, words = column.sample, header_words(column)
    if not all(cell.isdecimal() and len(cell) < 7 for cell in cells) or {*cells} == {"1"}:
        return False
    numbers_rows = len(cells) > 2 and (np.diff([*map(int, cells)]) == 1).all()
    is_named = _COUNTS.search(words) or (is_even and not _SERVICE.search(words))
    return bool(is_named) and not numbers_rows


def _is_like_service(column: TextColumn) -> bool:
    cells, words = column.sample, header_words(column)
    durations = read_durations(cells, "s")
    is_timed = all(cell in durations or _NUMBER.fullmatch(cell) for cell in cells)
    is_named = _SERVICE.search(words) or (":" in cells[0] and not holds_clocks(column))
    return is_timed and bool(is_named) and not _NOT_SERVICE.search(words)
