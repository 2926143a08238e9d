"""Find the table in a CSV file or a workbook, and give its cells as text."""

import csv
import datetime
import io
import itertools
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qsim.model.errors import shown
from qsim.model.text import decoded
from qsim.model.trace import cell_error

MAX_BYTES = 500_000_000
"""Of a CSV file, or of a workbook once unpacked."""
MAX_ROWS = 5_000_000
MAX_CELLS = 30_000_000
MAX_TITLE_ROWS = 100

# The semicolon comes first, so that a file of one column is not split at a decimal comma.
_SEPARATORS = ";,\t|"
_CLOCK = re.compile(r"\s*\d\d?:\d\d")
_ERROR_TYPE = re.compile(rb'(<(?:\w+:)?c [^<>]*?\bt=)"e"')


@dataclass(frozen=True)
class TextColumn:
    """The cells below one header, without the spaces around them."""

    path: str
    header: str
    cells: Sequence[str]
    rows: Sequence[int]
    decimal_mark: str
    """The one that files with this separator usually have."""

    def error(self, cell: str, reason: str) -> ValueError:
        """An error at the first row that holds `cell`."""
        row = self.rows[self.cells.index(cell)]
        quoted = shown(cell) if cell else "an empty cell"
        return cell_error(self.path, row, self.header, f"{quoted} {reason}")


class Heading(NamedTuple):
    """How the header of one sort of table is found, and what messages call its parts."""

    is_header: Callable[[list[str], list[str]], bool]
    """From the cells of a row, and those of the next row that is not blank."""
    demand: str
    mark: str
    """What a sheet has if it holds such a table."""
    rows: str = "rows"
    table: str = "a table"
    has_corner: bool = False
    """Whether a column without a header may come first. Its header is then ""."""


def _has_time(cells: list[str], _: list[str]) -> bool:
    """A title such as `Time, 08:00` says when the file was made."""
    has_time = any(cell.strip().casefold() == "time" for cell in cells)
    return has_time and not any(map(_CLOCK.match, cells))


TRACE = Heading(
    _has_time,
    "the column of arrival times must be headed 'time'",
    "a column 'time'",
    "arrivals",
    "a trace",
)


def read_table(file: Path, path: str, heading: Heading = TRACE) -> dict[str, TextColumn]:
    """The columns by case-folded header. Raises ValueError with the file's name."""
    try:
        if not file.is_file():
            raise ValueError(f"{path}: there is no such file (looked for {file.absolute()})")
        _check_limit(path, heading, file.stat().st_size, MAX_BYTES, "bytes")
        if file.suffix.lower() == ".xlsx":
            return _read_workbook(file, path, heading)
        return _read_csv(decoded(file.read_bytes()), path, heading)
    except UnicodeError:
        problem = 'cannot be read as text; save it as "CSV UTF-8" or as .xlsx'
        raise ValueError(f"{path}: {problem}") from None
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None


def _read_csv(text: str, path: str, heading: Heading) -> dict[str, TextColumn]:
    _check_limit(path, heading, text.count("\n"), MAX_ROWS, "rows")
    text = _tidy(text)
    stream = io.StringIO(text)

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)

    titles = list(itertools.islice(stream, MAX_TITLE_ROWS + 1))
    for row, line in enumerate(titles, start=1):
        headers = {separator: _split(line, separator) for separator in _SEPARATORS}
        below = next((each for each in titles[row:] if each.strip(_SEPARATORS + " \n")), "")
        fitting = [it for it in _SEPARATORS if heading.is_header(headers[it], _split(below, it))]
        if fitting:
            separator = max(fitting, key=lambda separator: len(headers[separator]))
            header = headers[separator]
            start = stream.seek(sum(map(len, titles[:row])))
            decimal_mark = "," if separator == ";" and len(header) > 1 else "."
            if cells := _split_evenly(text[start:], separator, len(header)):
                numbers = range(row + 1, row + 1 + len(cells[0]))
                return _named(path, heading, header, row, cells, numbers, decimal_mark)
            return _columns(path, heading, header, row, rows(separator), decimal_mark)
    raise _no_header(path, heading)


def _split_evenly(body: str, separator: str, width: int) -> list[list[str]] | None:
    """The columns of a table with no quotes and no odd or blank rows, which most long logs are.
    Any other takes the csv module, at several times the cost."""
    body = body.rstrip("\n")
    if '"' in body:
        return None
    codes = np.frombuffer(f"{body}\n".encode(errors="replace"), np.uint8)
    ends = np.flatnonzero((codes == ord(separator)) | (codes == ord("\n")))
    is_even = np.array_equal(
        np.flatnonzero(codes[ends] == ord("\n")), np.arange(width - 1, len(ends), width)
    )
    too_long = np.diff(ends, prepend=0).max() >= csv.field_size_limit()
    if not is_even or too_long or len(ends) > MAX_CELLS:
        return None
    cells = body.replace("\n", separator).split(separator)
    rims = codes[np.concatenate([[0], ends - 1, ends[:-1] + 1])]
    if ((rims <= ord(" ")) | (rims > 127)).any():  # a cell may have a space at one end
        columns = _stripped(cells, width)
    else:
        columns = [cells[position::width] for position in range(width)]
    return columns if any(map(all, columns)) else None


def _stripped(cells: list[str], width: int) -> list[list[str]]:
    return [list(map(str.strip, cells[position::width])) for position in range(width)]


def _split(line: str, separator: str) -> list[str]:
    start = line[: csv.field_size_limit()]
    return next(csv.reader([start], delimiter=separator, skipinitialspace=True))


def _read_workbook(file: Path, path: str, heading: Heading) -> dict[str, TextColumn]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
            _check_limit(path, heading, size, MAX_BYTES, "bytes once unpacked")
            content = _with_errors_as_text(archive)
        with CalamineWorkbook.from_filelike(content) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name)
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        reason = "it may be damaged, locked by a password or of another format"
        raise ValueError(f"{path}: cannot be read as a workbook; {reason} ({error})") from None

    found = []
    for sheet in sheets:
        last_row, last_column = sheet.end or (0, 0)
        _check_limit(path, heading, (last_row + 1) * (last_column + 1), MAX_CELLS, "cells")
        rows = ([_as_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
        titles = list(itertools.islice(rows, MAX_TITLE_ROWS + 1))
        for row, cells in enumerate(titles, start=1):
            if heading.is_header(cells, next(filter(any, titles[row:]), [])):
                body = itertools.chain(titles[row:], rows)
                found.append((sheet.name, _columns(path, heading, cells, row, body, ".")))
                break
    if len(found) > 1:
        names = ", ".join(shown(name) for name, _ in found)
        raise ValueError(f"{path}: the sheets {names} all have {heading.mark}; hide all but one")
    if not found:
        raise _no_header(path, heading)
    return found[0][1]


def _with_errors_as_text(archive: zipfile.ZipFile) -> io.BytesIO:
    """A copy of a workbook. calamine gives #N/A as an empty cell, which would pass unnoticed."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            copy.writestr(name, _ERROR_TYPE.sub(rb'\1"str"', part) if b't="e"' in part else part)
    content.seek(0)
    return content


def _as_text(cell: object) -> str:
    """A workbook's cell in a spelling that has one meaning."""
    if isinstance(cell, float):
        # With an exponent, 1.125 cannot be taken for a whole number in groups of three.
        text = repr(cell).removesuffix(".0")
        return f"{text}e0" if text[-4:-3] == "." else text
    if isinstance(cell, datetime.timedelta):
        return f"{cell.total_seconds()} s"
    return _tidy(str(cell))


def _tidy(text: str) -> str:
    """Undo differences that cannot be seen: decomposed accents and no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u202f", " ")


def _columns(
    path: str,
    heading: Heading,
    header: list[str],
    header_row: int,
    body: Iterable[list[str]],
    decimal_mark: str,
) -> dict[str, TextColumn]:
    width = len(header)
    cells: list[str] = []  # row after row: a list for each row would take twice the memory
    rows: list[int] = []
    row = header_row
    try:
        for row, line in enumerate(body, start=header_row + 1):
            if not "".join(line).strip():
                continue
            if len(line) != width:
                if "".join(line[width:]).strip():
                    raise ValueError(
                        f"{path}, row {row}: more cells than the header's {width}; "
                        "a cell that holds the separator needs quotes"
                    )
                line = line[:width] + [""] * (width - len(line))
            cells += line
            rows.append(row)
            _check_limit(path, heading, len(cells), MAX_CELLS, "cells")
    except csv.Error as error:
        raise ValueError(f"{path}, row {row + 1}: check the quotes ({error})") from None
    if not rows:
        raise ValueError(
            f"{path}: there are no {heading.rows} below the header in row {header_row}"
        )
    return _named(path, heading, header, header_row, _stripped(cells, width), rows, decimal_mark)


def _named(
    path: str,
    heading: Heading,
    header: list[str],
    header_row: int,
    cells: list[list[str]],
    rows: Sequence[int],
    decimal_mark: str,
) -> dict[str, TextColumn]:
    columns = {}
    names = list(map(str.strip, header))
    corner = names.index(next(filter(None, names))) - 1 if heading.has_corner else -1
    for position, (name, below) in enumerate(zip(names, cells, strict=True)):
        if name and name.casefold() in columns:
            raise cell_error(path, header_row, name, "two columns have this header")
        if name or position == corner:
            columns[name.casefold()] = TextColumn(path, name, below, rows, decimal_mark)
    return columns


def _check_limit(path: str, heading: Heading, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise ValueError(f"{path}: {heading.table} may have at most {limit:,} {what}")


def _no_header(path: str, heading: Heading) -> ValueError:
    return ValueError(
        f"{path}: no header was found; {heading.demand}, below at most {MAX_TITLE_ROWS} other rows"
    )
