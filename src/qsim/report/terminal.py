"""A document as lines of at most 80 columns."""

import sys
from collections.abc import Iterator, Sequence
from io import TextIOWrapper
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from qsim.report.document import Cell, Document, Table, Tone
from qsim.report.text import printable

WIDTH = 80

_GAP = "  "
_LABELS_WIDTH = 36  # longer names go on over several lines, to leave room for figures
_NARROWEST_LABEL = 6
_FIGURE_WIDTH = 32  # so that one column always fits beside the labels
_STYLES = {"normal": "", "strong": "bold", "faint": "dim", "good": "bold green", "bad": "bold red"}

Line = tuple[str, Tone]
ColumnLines = list[list[str]]
"""For the header and each row, the lines of its cell, all of one width."""


def as_text(document: Document) -> str:
    return "".join(f"{text}\n" for text, _ in _lines(document))


def print_document(document: Document) -> None:
    """Write to standard output, in colour only if that is a terminal."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every encoding has every name
    if not sys.stdout.isatty():
        sys.stdout.write(as_text(document))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for text, tone in _lines(document):
        console.print(Text(text, _STYLES[tone]))


def _lines(document: Document) -> Iterator[Line]:
    yield from _paragraph(document.title, "strong")
    yield from _paragraph(document.subtitle, "normal")
    if findings := document.all_findings():
        yield "", "normal"
    for label, text, tone in findings:
        yield from _paragraph(f"{label}: {text}", tone, _GAP)
    if document.snippet:
        yield from (("", "normal"), ("To paste into a model", "strong"))
        yield from ((_GAP + printable(line), "normal") for line in document.snippet.split("\n"))
    for table in document.tables:
        yield from _table(table)
    if document.notes:
        yield "", "normal"
    for note in document.notes:
        yield from _paragraph(note, "faint")


def _paragraph(text: str, tone: Tone, indent: str = "") -> Iterator[Line]:
    first, *rest = _wrap(text, WIDTH - len(indent))
    yield first, tone
    yield from ((indent + line, tone) for line in rest)


def _wrap(text: str, width: int) -> list[str]:
    """Like `textwrap`, but counts the columns that characters take and keeps ± with its figure."""
    lines: list[str] = []
    for word in printable(text).replace(" ±", "\0±").split(" "):
        word = word.replace("\0", " ")
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width) or [""]
    return lines


def _table(table: Table) -> Iterator[Line]:
    cells = [[row.cells[index] for row in table.rows] for index in range(len(table.header))]
    label_width = max(_NARROWEST_LABEL, _LABELS_WIDTH // table.labels)
    columns = [
        _words(title, column, label_width) if index < table.labels else _figures(title, column)
        for index, (title, column) in enumerate(zip(table.header, cells, strict=True))
    ]
    tones: list[Tone] = ["faint", *(row.tone for row in table.rows)]
    yield "", "normal"
    yield from _paragraph(table.title, "strong")
    for index, panel in enumerate(_panels(columns[: table.labels], columns[table.labels :])):
        if index:
            yield "", "normal"
        blanks = [" " * _width(column) for column in panel]
        for tone, *row in zip(tones, *panel, strict=True):
            figures = row[table.labels :]
            if figures and not any(line.strip() for lines in figures for line in lines):
                continue  # this row's figures are all in other panels
            for parts in zip_longest(*row):
                filled = (part or blank for part, blank in zip(parts, blanks, strict=True))
                yield (_GAP + _GAP.join(filled)).rstrip(), tone
    for note in (*table.notes, *table.caveats):
        yield from ((_GAP + line, "faint") for line in _wrap(note, WIDTH - len(_GAP)))


def _panels(labels: list[ColumnLines], figures: list[ColumnLines]) -> Iterator[list[ColumnLines]]:
    """As many columns as fit side by side, each time after the labels."""
    panel = list(labels)
    for column in figures:
        needed = sum(len(_GAP) + _width(each) for each in (*panel, column))
        if needed > WIDTH and len(panel) > len(labels):
            yield panel
            panel = list(labels)
        panel.append(column)
    yield panel


def _words(title: str, cells: Sequence[Cell], most: int) -> ColumnLines:
    texts = [_wrap(text, most) for text in (title, *(cell.text for cell in cells))]
    width = max(cell_len(line) for lines in texts for line in lines)
    return [[line + " " * (width - cell_len(line)) for line in lines] for lines in texts]


def _figures(title: str, cells: Sequence[Cell]) -> ColumnLines:
    """A column of figures, aligned right, with the ± signs one above the other."""
    margin = max((len(cell.margin) + 1 for cell in cells if cell.margin), default=0)
    figures = (cell.text + f" {cell.margin}".rstrip().ljust(margin) for cell in cells)
    name, bracket, unit = title.partition(" (")  # a unit goes below, to keep the column narrow
    heading = _wrap(name, _FIGURE_WIDTH) + _wrap(f"({unit}", _FIGURE_WIDTH) * bool(bracket)
    texts = [heading, *(chop_cells(printable(figure), _FIGURE_WIDTH) for figure in figures)]
    width = max(cell_len(line) for lines in texts for line in lines)
    return [[" " * (width - cell_len(line)) + line for line in lines] for lines in texts]


def _width(column: ColumnLines) -> int:
    return cell_len(column[0][0])
