"""Results as an Excel workbook, in which every text is stored as text and never as a formula."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from xlsxwriter import Workbook

from qsim.report.content import describe
from qsim.report.document import Document
from qsim.report.text import printable, shortened
from qsim.report.tidy import Reportable, series, tidy
from qsim.study.errors import StudyError
from qsim.study.study import Study

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_576, 16_384, 32_767  # those of Excel
_WIDEST = 60

Line = tuple[Sequence[Any], bool]
"""The cells of a row, and whether it is a heading."""


def as_workbook(thing: Reportable) -> bytes:
    """The report as it is printed, then the figures in full precision, and any series."""
    sheets = {"Figures": tidy(thing)}
    if isinstance(thing, Study) and thing.series:
        sheets["Series"] = series(thing.series)
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        summary = book.add_worksheet("Summary")
        _fill(summary, _summary(describe(thing)), bold)
        summary.set_column(0, 0, 38)
        summary.set_column(1, 30, 18)
        for name, (header, rows) in sheets.items():
            if len(rows) >= _MOST_ROWS or len(header) > _MOST_COLUMNS:
                raise StudyError(
                    f"a sheet holds {_MOST_ROWS:,} rows, and this has {len(rows):,}; "
                    "write a .csv file, or keep fewer figures with --metrics"
                )
            sheet = book.add_worksheet(name)
            _fill(sheet, [(header, True), *((row, False) for row in rows)], bold)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(header) - 1)
            for at, column in enumerate(zip(header, *rows[:1000], strict=True)):
                longest = max(len(each) for each in column if isinstance(each, str))
                sheet.set_column(at, at, min(max(longest + 3, 12), _WIDEST))
    return data.getvalue()


def _summary(document: Document) -> Iterator[Line]:
    yield [document.title], True
    yield [document.subtitle], False
    yield [], False
    for label, text, _ in document.all_findings():
        yield [label, text], False
    for table in document.tables:
        yield from (([], False), ([table.title], True), (table.header, True))
        for row in table.rows:
            yield [" ".join(filter(None, cell)) for cell in row.cells], False
        yield from (([note], False) for note in (*table.notes, *table.caveats))
    yield [], False
    yield from (([note], False) for note in (*document.notes, *document.snippet.splitlines()))


def _fill(sheet: Any, lines: Iterable[Line], bold: Any) -> None:
    for row, (cells, is_heading) in enumerate(lines):
        for column, value in enumerate(cells):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float) and math.isfinite(value):
                sheet.write_number(row, column, value)
            elif value is not None and value == value:
                text = shortened(printable(str(value)), _LONGEST_TEXT)
                sheet.write_string(row, column, text, bold if is_heading else None)
