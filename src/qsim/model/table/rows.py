"""From the rows below a header to columns."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from qsim.model.table import columns
from qsim.model.table.columns import Cut, Table, TextColumn, check_limit
from qsim.model.table.header import Row
from qsim.model.table.options import Options

_BATCH = 20_000  # rows that are held as separate strings
_JOINT = "\0"


class Body(NamedTuple):
    rows: Sequence[int]
    """The number of each in the file."""
    cuts: Sequence[Cut]


def tidy(text: str) -> str:
    """Undo differences that cannot be seen: decomposed accents, no-break spaces and NULs."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u202f", " ")
    return text.replace(_JOINT, "")


def gathered(path: str, lines: Iterable[Row], width: int, first_row: int) -> Body:
    """Each column is kept as a few long strings, in a tenth of the memory of its cells."""
    rows: list[int] = []
    pieces: list[list[str]] = [[] for _ in range(width)]
    even = _even(path, lines, width, first_row, rows)
    while batch := list(islice(even, _BATCH)):
        check_limit(path, len(rows) * width, columns.MAX_CELLS, "cells")
        for column, cells in zip(pieces, zip(*batch, strict=True), strict=True):
            column.append(_JOINT.join(map(str.strip, cells)))
    return Body(rows, [partial(_cut, column) for column in pieces])


def _even(
    path: str, lines: Iterable[Row], width: int, first: int, rows: list[int]
) -> Iterator[Row]:
    """The lines that are not blank, all of one width. Their numbers are added to `rows`."""
    row = first - 1
    try:
        for row, line in enumerate(lines, start=first):
            if not "".join(line).strip():
                continue
            if len(line) != width:
                if "".join(line[width:]).strip():
                    raise ValueError(
                        f"{path}, row {row}: more cells than the header's {width}; a cell that "
                        "holds the separator needs quotes, or else give the option 'separator'"
                    )
                line = [*line[:width], *[""] * (width - len(line))]
            rows.append(row)
            yield line
    except csv.Error as error:
        raise ValueError(f"{path}, row {row + 1}: check the quotes ({error})") from None


def _cut(pieces: Sequence[str], count: int) -> list[str]:
    return _JOINT.join(pieces[: count // _BATCH + 1]).split(_JOINT, count)[:count]


def table_of(
    path: str,
    header: Row,
    header_row: int,
    body: Body,
    options: Options,
    *,
    decimal_mark: str = ".",
    is_typed: bool = False,
) -> Table:
    if not body.rows:
        raise ValueError(f"{path}: there are no rows below the header in row {header_row}")
    names = [name.replace("\n", " ").strip() for name in header]
    return Table(
        path,
        [
            TextColumn(path, name, body.rows, cut, options, decimal_mark, is_typed)
            for name, cut in zip(names, body.cuts, strict=True)
        ],
        header_row,
    )


def numbered(width: int) -> list[str]:
    """The header of a table that has none."""
    return [str(number) for number in range(1, width + 1)]
