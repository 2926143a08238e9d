"""The report on a comparison: a verdict on each scenario, then the figures that differ."""

import math
from collections.abc import Iterator, Mapping

from qsim.report.content import answer, method
from qsim.report.content.cells import caveats, cell, cell_like, figure_of, phrase, signed, with_unit
from qsim.report.content.changes import changes
from qsim.report.content.columns import key_metrics
from qsim.report.content.headline import headline_metrics
from qsim.report.document import Answer, Cell, Document, Effect, Finding, Option, Row, Table
from qsim.report.json_file import Json, estimate_data, outcome_data, settings_data
from qsim.report.text import counted
from qsim.report.tidy import PARTS, Tidy, Values, estimate_rows
from qsim.study.comparison import Comparison, Difference

_DIFFERENCE = ("difference", "difference_half_width", "difference_low", "difference_high")
_MOST_ROWS = 20
_MOST_VERDICTS = 3
_MOST_EFFECTS = 5


def describe(comparison: Comparison) -> Document:
    studies = comparison.scenarios
    base = studies[comparison.base]
    headlines = headline_metrics(*studies.values())
    tabled = key_metrics(*studies.values())
    findings = [
        *method.problems(studies.items(), "scenario"),
        *method.note_findings(comparison.notes),
    ]
    tables = []
    for name, differences in comparison.differences.items():
        gaps = {m: differences[m] for m in (*headlines, *tabled) if m in differences}
        findings.append(Finding(name, _verdict(comparison, name, gaps)))
        tables.append(_table(comparison, name, gaps, headlines))
    return Document(
        method.title(base.model, f"{len(studies)} scenarios"),
        method.conditions(base.settings, base.model),
        findings,
        tables,
        [method.how_to_read(*studies.values()), *_pairing(comparison)],
        answer=_answer(comparison),
    )


def _verdict(comparison: Comparison, name: str, gaps: Mapping[str, Difference]) -> str:
    base, study = comparison.scenarios[comparison.base], comparison.scenarios[name]
    clear = [metric for metric, gap in gaps.items() if gap.verdict in ("higher", "lower")]
    if not clear:
        same = all(gap.verdict == "same" or not gap.n for gap in gaps.values())
        return (
            f"no {'' if same else 'clear '}difference from {comparison.base} in the main figures."
        )
    changes = (
        f"{metric} {'rises' if gaps[metric].mean > 0 else 'falls'} from "
        f"{cell(base, metric).text} to {phrase(study, metric, margin=False)}"
        for metric in clear[:_MOST_VERDICTS]
    )
    return "; ".join(changes) + "."


def _table(
    comparison: Comparison, name: str, gaps: Mapping[str, Difference], headlines: list[str]
) -> Table:
    base, study = comparison.scenarios[comparison.base], comparison.scenarios[name]
    differing = [metric for metric, gap in gaps.items() if gap.verdict != "same" and gap.n]

    def weight(metric: str) -> tuple[bool, bool, float]:
        size = abs(gaps[metric].mean) / (abs(base[metric].mean) + abs(study[metric].mean) or 1)
        return metric in headlines, gaps[metric].verdict != "unclear", size

    kept = set(sorted(differing, key=weight, reverse=True)[:_MOST_ROWS])
    shown = [metric for metric in gaps if metric in kept or metric in headlines]
    rows = [
        Row(
            [
                Cell(with_unit(metric, base, metric)),
                # Their own intervals overlap even where the paired difference is clear.
                Cell(cell(base, metric).text),
                Cell(cell(study, metric).text),
                signed(cell_like(base, metric, gaps[metric])),
                Cell(gaps[metric].verdict),
            ],
            "normal" if gaps[metric].verdict in ("higher", "lower") else "faint",
        )
        for metric in shown
    ]
    notes = method.left_out(len(differing) - len(kept), "difference", "of less weight")
    limits = caveats((each, metric) for each in (base, study) for metric in shown)
    if any(figure_of(base, metric).unit == "share" for metric in shown):
        limits.append("The difference of two shares is in percentage points.")
    if same := sum(gap.verdict == "same" for m, gap in gaps.items() if m not in headlines):
        notes.insert(0, f"The same in every replication: {counted(same, 'more figure')}.")
    header = ["", comparison.base, name, "difference", "verdict"]
    return Table(f"{name} against {comparison.base}", header, rows, notes, limits)


def _answer(comparison: Comparison) -> Answer:
    """The base as it is, and then what each scenario changes and what that does."""
    studies = comparison.scenarios
    base, metrics = studies[comparison.base], answer.main_metrics(*studies.values())[:_MOST_EFFECTS]
    as_it_is = [Effect(tile.label, tile.value) for tile in answer.tiles(base, metrics)]
    options = [Option(comparison.base, ["as it is"], answer.verdicts(base), as_it_is)]
    for name, gaps in comparison.differences.items():
        study = studies[name]
        effects = [answer.effect(base, study, metric, gaps[metric]) for metric in metrics]
        changed = changes(base.model, study.model) or ["nothing is changed"]
        options.append(Option(name, changed, answer.verdicts(study), effects))
    return Answer(options=options)


def _pairing(comparison: Comparison) -> Iterator[str]:
    yield (
        "Differences are paired, on the same random numbers. A verdict is unclear if the "
        "interval of the difference holds zero."
    )
    if len(comparison.differences) > 1:
        asked = comparison.scenarios[comparison.base].settings.confidence
        yield (
            f"Those intervals are at {method.percent(comparison.confidence)}, so that a figure's "
            f"verdicts hold together at {method.percent(asked)}."
        )


def as_data(comparison: Comparison) -> Json:
    base = comparison.scenarios[comparison.base]
    return {
        "time_unit": base.model.time_unit,
        "settings": settings_data(base.settings) | {"difference_confidence": comparison.confidence},
        "base": comparison.base,
        "scenarios": {name: outcome_data(study) for name, study in comparison.scenarios.items()},
        "differences": {
            name: {m: estimate_data(gaps[m]) for m in (*gaps, *base.model._synonyms) if m in gaps}
            for name, gaps in comparison.differences.items()
        },
        "notes": comparison.notes,
    }


def as_rows(comparison: Comparison) -> Tidy:
    rows = []
    for scenario, study in comparison.scenarios.items():
        differences = comparison.differences.get(scenario, {})
        for row in estimate_rows(study):
            gap: Values = (*[math.nan] * len(_DIFFERENCE), None)
            if row[0] in differences:
                found = differences[row[0]]
                gap = (found.mean, found.half_width, found.low, found.high, found.verdict)
            rows.append((scenario, *row, *gap))
    return Tidy(("scenario", "metric", *PARTS, *_DIFFERENCE, "verdict"), rows)
