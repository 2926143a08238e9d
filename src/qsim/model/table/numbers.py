"""Read numbers with a decimal point or a decimal comma, in groups of three digits or not."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from qsim.model.table.columns import TextColumn

Floats = NDArray[np.float64]

_OTHER_MARK = {".": ",", ",": "."}
_PLAIN = re.compile(r"[-+−]?(?:\d+[.,]?+\d*+|[.,]\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(
    r"[-+−]?[1-9]\d{0,2}(?P<group>[.,' ])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))[.,]\d+)?"
)


def read_plain_numbers(column: TextColumn) -> Floats | None:
    """A whole column at once, with nan for an empty cell, if it holds only numbers that
    `read_numbers` would read with no groups of digits."""
    text, cells = "".join(column.cells), column.cells
    mark = "," if "," in text else "."
    if not text.isascii() or text.encode().translate(None, f"0123456789+-eE{mark}".encode()):
        return None
    stated = column.options.decimal
    is_unusual = mark != (stated or column.decimal_mark) and mark in text
    if is_unusual and (stated or all(_GROUPED.fullmatch(cell) for cell in cells if mark in cell)):
        return None
    if mark == "," or not all(cells):
        cells = [cell.replace(",", ".") or "nan" for cell in cells]
    try:
        numbers = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else numbers


def read_numbers(column: TextColumn) -> dict[str, float]:
    """The value of each cell that is a number.

    `1,500` and `1.500` have two readings. The option `decimal` decides between them, or the
    column's other cells, or else the file's separator, in favour of its usual decimal mark only.
    """
    numbers: dict[str, float] = {}
    doubtful: list[str] = []
    shown: set[str] = set()  # the decimal marks that cells with one reading imply
    for cell in dict.fromkeys(column.cells):
        plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
        if plain and grouped:
            doubtful.append(cell)
        elif plain:
            numbers[cell] = _value(cell)
            shown.add("." if "." in cell else "," if "," in cell else "")
        elif grouped:
            digits = cell.replace(grouped["group"], "")
            numbers[cell] = _value(digits)
            shown.add(_OTHER_MARK.get(grouped["group"], "".join({*digits} & {".", ","})))
    shown.discard("")
    if stated := column.options.decimal:
        shown = {stated}

    for cell in doubtful:
        mark = cell[-4]
        as_fraction, as_whole = _value(cell), _value(cell.replace(mark, ""))
        if shown == {_OTHER_MARK[mark]}:
            numbers[cell] = as_whole
        elif shown == {mark} or mark == column.decimal_mark:
            numbers[cell] = as_fraction
        else:
            reason = f"may mean {as_fraction:g} or {as_whole:g}; give the option 'decimal'"
            raise column.error(cell, reason)
    return {cell: number for cell, number in numbers.items() if math.isfinite(number)}


def _value(digits: str) -> float:
    return float(digits.replace(",", ".").replace("−", "-"))
