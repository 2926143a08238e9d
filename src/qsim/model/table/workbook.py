"""Find the table in a workbook."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from qsim.model.errors import did_you_mean, shown
from qsim.model.table import columns
from qsim.model.table.columns import Table, check_limit, listed
from qsim.model.table.header import MAX_TITLE_ROWS, IsHeader, Row, first_filled, header_position
from qsim.model.table.options import Options
from qsim.model.table.rows import gathered, numbered, table_of
from qsim.model.table.typed import as_text

_UNCOMPUTED = "\ue000"  # a character for private use, which stands for such a formula
_ERROR_TYPE = re.compile(rb'(<(?:\w+:)?c [^<>]*?\bt=)"e"')
_HUGE_STYLED = re.compile(
    rb'(<c [^<>]*?) s="\d+"([^<>]*><v>-?(?:\d{8}|[\d.]+[eE]\+?(?:[7-9]|\d\d)))'
)
_FORMULA = rb'<c ((?![^<>]*\bt="str")r="\w+")[^<>]*><f\b[^<>]*+(?:(?<=/)>|>[^<>]*+</f>)(?:%s)</c>'
_NO_VALUE = rb"<v ?/>|<v></v>|"
_DAY_ZERO = {1900: datetime.datetime(1899, 12, 31), 1904: datetime.datetime(1904, 1, 1)}


def read_workbook(
    file: Path, path: str, tests: Sequence[IsHeader], options: Options
) -> Table | None:
    """None if no row of any sheet passes any of the tests for a header."""
    sheets = {sheet.name: sheet for sheet in _sheets(file, path, options.sheet)}
    rows = {name: _rows(sheet, path) for name, sheet in sheets.items()}
    tops = {name: list(islice(rows[name], 2 * MAX_TITLE_ROWS)) for name in sheets}
    for is_header in tests if options.header else [first_filled]:
        found = {name: header_position(tops[name], is_header) for name in sheets}
        places = [(name, at) for name, at in found.items() if at is not None]
        if len(places) > 1:
            names = listed(name for name, _ in places)
            problem = f"the sheets {names} all have such a table; give the option 'sheet'"
            raise ValueError(f"{path}: {problem}")
        for name, at in places:
            header = tops[name][at] if options.header else numbered(len(tops[name][at]))
            start = at + 1 if options.header else 0
            return _table(path, header, start, chain(tops[name][start:], rows[name]), options)
    return None


def _sheets(file: Path, path: str, wanted: str | None) -> list[CalamineSheet]:
    """The one that is `wanted`, or else all that are visible."""
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
            check_limit(path, size, columns.MAX_BYTES, "bytes once unpacked")
            content = _mended(archive)
        with CalamineWorkbook.from_filelike(content) as workbook:
            shown_sheets = (
                it.name for it in workbook.sheets_metadata if it.visible == SheetVisibleEnum.Visible
            )
            names = shown_sheets if wanted is None else [_named(workbook.sheet_names, wanted, path)]
            return [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        reason = "it may be damaged, locked by a password or of another format"
        raise ValueError(f"{path}: cannot be read as a workbook; {reason} ({error})") from None


def _named(names: Sequence[str], wanted: str, path: str) -> str:
    by_key = {str(at): name for at, name in enumerate(names)}
    by_key |= {name.casefold(): name for name in names}
    if wanted.casefold() not in by_key:
        hint = did_you_mean(wanted, names) or f"; the sheets are {listed(names)}"
        raise ValueError(f"{path}: there is no sheet {shown(wanted)}{hint}")
    return by_key[wanted.casefold()]


def _mended(archive: zipfile.ZipFile) -> io.BytesIO:
    """A copy of a workbook, without what calamine gets wrong. It gives #N/A and a formula with no
    stored value as empty cells, which would pass unnoticed, and fails on a huge date or duration.

    A program that cannot work out formulas stores 0 for them, and asks for a calculation.
    """
    parts = {name: archive.read(name) for name in archive.namelist()}
    is_stale = b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
    uncomputed = re.compile(_FORMULA % (b"<v>0</v>|" * is_stale + _NO_VALUE))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name, part in parts.items():
            if b't="e"' in part:
                part = _ERROR_TYPE.sub(rb'\1"str"', part)
            if b"<f" in part:
                part = uncomputed.sub(rb'<c \1 t="str"><v>%s</v></c>' % _UNCOMPUTED.encode(), part)
            copy.writestr(name, _HUGE_STYLED.sub(rb"\1\2", part))
    content.seek(0)
    return content


def _rows(sheet: CalamineSheet, path: str) -> Iterator[Row]:
    last_row, last_column = sheet.end or (0, 0)
    check_limit(path, (last_row + 1) * (last_column + 1), columns.MAX_CELLS, "cells")
    try:
        rows = sheet.to_python(skip_empty_area=False)
    except OverflowError:
        raise ValueError(
            f"{path}: a date or a duration in {shown(sheet.name)} is too large"
        ) from None
    return ([*map(_cell_text, row)] for row in rows)


def _cell_text(cell: object) -> str:
    """A cell in the format h:mm that runs past 24 hours comes as one of the first days."""
    if isinstance(cell, datetime.date) and cell.year in _DAY_ZERO and cell.month < 3:
        moment = datetime.datetime.fromisoformat(cell.isoformat())
        return as_text(moment - _DAY_ZERO[cell.year])
    return as_text(cell)


def _table(
    path: str, header: Row, header_row: int, lines: Iterator[Row], options: Options
) -> Table:
    uncomputed: list[list[int]] = [[] for _ in header]

    def emptied() -> Iterator[Row]:
        for row, line in enumerate(lines, start=header_row + 1):
            if _UNCOMPUTED in line:
                for rows, cell in zip(uncomputed, line, strict=True):
                    rows += [row] * (cell == _UNCOMPUTED)
                line = [cell.replace(_UNCOMPUTED, "") for cell in line]
            yield line

    body = gathered(path, emptied(), len(header), header_row + 1)
    table = table_of(path, header, header_row, body, options, is_typed=True)
    marked = zip(table.columns, uncomputed, strict=True)
    return replace(table, columns=[replace(column, uncomputed=rows) for column, rows in marked])
