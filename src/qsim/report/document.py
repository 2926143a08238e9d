"""What a report says, apart from how it looks at a terminal or on a page."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from qsim.study.requirement import Status

Tone = Literal["normal", "strong", "faint", "good", "bad"]

_TONES: dict[Status, Tone] = {"met": "good", "missed": "bad", "unclear": "strong"}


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


class Verdict(NamedTuple):
    """How one target fared: its `subject` came to `value`, where `wanted` was asked for."""

    status: Status
    subject: str
    value: str
    wanted: str
    detail: str = ""

    def as_finding(self, scenario: str = "") -> Finding:
        text = f"{self.subject}: {self.value}; the target is {self.wanted}. {self.detail}"
        label = f"Target {self.status}" + f" in {scenario}" * bool(scenario)
        return Finding(label, text.rstrip(), _TONES[self.status])


class Tile(NamedTuple):
    """A figure in large type, or a value that was chosen."""

    label: str
    value: str
    detail: str = ""
    is_choice: bool = False


class Effect(NamedTuple):
    """What a change did to one figure. `change` is in words, such as "up 12%"."""

    label: str
    value: str
    change: str = ""
    is_clear: bool = True


class Option(NamedTuple):
    """One of several scenarios: what was changed, and what that did."""

    name: str
    changes: Sequence[str]
    verdicts: Sequence[Verdict]
    effects: Sequence[Effect]


class Answer(NamedTuple):
    """The first screen of a page, in the words of someone who runs the place.

    `plots` names those of the result's plots that follow at once. A terminal shows the verdicts
    alone, since the findings and tables say the rest.
    """

    headline: str = ""
    verdicts: Sequence[Verdict] = ()
    tiles: Sequence[Tile] = ()
    options: Sequence[Option] = ()
    plots: Sequence[str] = ()


class Document(NamedTuple):
    title: str
    subtitle: str
    findings: Sequence[Finding] = ()
    tables: Sequence[Table] = ()
    notes: Sequence[str] = ()
    snippet: str = ""
    """Lines to paste into a model, which are never wrapped."""
    answer: Answer = Answer()

    def all_findings(self) -> list[Finding]:
        """The verdicts on targets, and then the findings."""
        own = (verdict.as_finding() for verdict in self.answer.verdicts)
        options = (v.as_finding(each.name) for each in self.answer.options for v in each.verdicts)
        return [*own, *options, *self.findings]
