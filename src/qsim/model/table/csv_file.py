"""Find the table in the text of a CSV file."""

import csv
import io
import re
from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from qsim.model.table import columns
from qsim.model.table.columns import Table, check_limit
from qsim.model.table.header import MAX_TITLE_ROWS, IsHeader, Row, header_position
from qsim.model.table.options import Options
from qsim.model.table.rows import Body, gathered, numbered, table_of, tidy

# The semicolon comes first, so that a file of one column is not split at a decimal comma.
_SEPARATORS = ";,\t|"
_LINES_OF_A_HEADER = 20
_OPEN_QUOTE = re.compile(r'(?:^|[;,\t|]) *"(?:[^"]|"")*+$')


def read_csv(text: str, path: str, tests: Sequence[IsHeader], options: Options) -> Table | None:
    """None if no row passes any of the tests for a header."""
    check_limit(path, text.count("\n"), columns.MAX_ROWS, "rows")
    content = tidy(text).encode(errors="replace")
    lines = [line.decode() for line in islice(io.BytesIO(content), 2 * MAX_TITLE_ROWS)]
    split = {each: _rows(lines, each) for each in options.separator or _SEPARATORS}
    if not options.header:
        widths = {each: max(map(len, rows), default=0) for each, rows in split.items()}
        separator = next((each for each in widths if widths[each] > 1), next(iter(widths)))
        return _table(path, content, numbered(widths[separator]), 0, separator, options)
    for is_header in tests:
        found = {each: header_position(rows, is_header) for each, rows in split.items()}
        places = [(at, each) for each, at in found.items() if at is not None]
        if places:
            at, separator = max(places, key=lambda it: len(split[it[1]][it[0]]))
            taken = at + _record(lines, at).count("\n", 0, -1) + 1
            body = content[len("".join(lines[:taken]).encode()) :]
            return _table(path, body, split[separator][at], at + 1, separator, options)
    return None


def _rows(lines: Sequence[str], separator: str) -> list[Row]:
    """The cells of the row that would start at each line. A title may have a stray quote, so each
    is read by itself."""
    rows: list[Row] = []
    while len(rows) < len(lines):
        record = _record(lines, len(rows))
        start = record[: csv.field_size_limit()].rstrip("\n").replace("\n", " ")
        rows.append(next(csv.reader([start], delimiter=separator, skipinitialspace=True)))
        rows += [[]] * record.count("\n", 0, -1)
    return rows


def _record(lines: Sequence[str], at: int) -> str:
    """A line, with those that a quoted cell in it runs on to."""
    record = ""
    for line in lines[at : at + _LINES_OF_A_HEADER]:
        record += line
        if record.count('"') % 2 == 0 or not _OPEN_QUOTE.search(lines[at][:10_000]):
            return record
    return lines[at]


def _table(
    path: str, body: bytes, header: Row, header_row: int, separator: str, options: Options
) -> Table:
    width = len(header)
    found = _split_evenly(body, separator, width, header_row + 1)
    if found is None:
        lines = io.TextIOWrapper(io.BytesIO(body), "utf-8")
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        found = gathered(path, rows, width, header_row + 1)
    mark = "," if separator == ";" and width > 1 else "."
    return table_of(path, header, header_row, found, options, decimal_mark=mark)


def _split_evenly(body: bytes, separator: str, width: int, first_row: int) -> Body | None:
    """A table with no quotes and no odd or blank rows, which most long logs are. Any other takes
    the csv module, at several times the cost."""
    body = b"\n" + body.rstrip(b"\n") + b"\n"
    blank = rb"\n[%s \t]*\n" % re.escape(separator.encode())
    if b'"' in body or separator == " " or re.search(blank, body):
        return None
    codes = np.frombuffer(body, np.uint8)
    ends = np.flatnonzero((codes == ord(separator)) | (codes == ord("\n"))).astype(np.int32)
    line_ends = np.flatnonzero(codes[ends] == ord("\n"))
    is_even = width > 0 and np.array_equal(line_ends, np.arange(0, len(ends), width))
    too_long = np.diff(ends).max() >= csv.field_size_limit()
    if not is_even or too_long or len(ends) > columns.MAX_CELLS:
        return None
    cuts = [partial(_cut, codes, ends[at:-1:width], ends[at + 1 :: width]) for at in range(width)]
    return Body(range(first_row, first_row + len(line_ends) - 1), cuts)


def _cut(
    codes: NDArray[np.uint8], before: NDArray[np.int32], ends: NDArray[np.int32], count: int
) -> list[str]:
    """The cells that lie between these positions, gathered as bytes and then split."""
    before, ends = before[:count], ends[:count]
    stops = np.cumsum(ends - before, dtype=np.int32)
    picked = codes[
        np.repeat(ends + 1 - stops, ends - before) + np.arange(stops[-1], dtype=np.int32)
    ]
    picked[stops - 1] = ord("\n")
    cells = picked[:-1].tobytes().decode().split("\n")
    rims = codes[np.concatenate([before + 1, ends - 1])[np.tile(ends - before > 1, 2)]]
    return [*map(str.strip, cells)] if ((rims <= ord(" ")) | (rims > 127)).any() else cells
