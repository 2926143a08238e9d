"""What a report says, apart from how it looks at a terminal or on a page."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Tone = Literal["normal", "strong", "faint", "good", "bad"]


class Finding(NamedTuple):
    """A sentence that the reader should not miss, after a word or two that say what it is."""

    label: str
    text: str
    tone: Tone = "strong"


class Cell(NamedTuple):
    text: str
    margin: str = ""


class Row(NamedTuple):
    cells: Sequence[Cell]
    tone: Tone = "normal"


class Table(NamedTuple):
    """The first `labels` columns hold words that identify a row; the rest hold figures.

    `notes` are about this table alone. `caveats` hold for later tables too, and are said once.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    caveats: Sequence[str] = ()
    labels: int = 1


class Document(NamedTuple):
    title: str
    subtitle: str
    findings: Sequence[Finding] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    snippet: str = ""
    """Lines to paste into a model, which are never wrapped."""
