"""The report on a fitted distribution."""

from collections.abc import Iterator
from dataclasses import asdict

from qsim.data.fits import Fit, FitCandidate
from qsim.formats.flow import as_flow
from qsim.report.content.method import note_findings
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json
from qsim.report.text import counted
from qsim.report.tidy import Tidy
from qsim.study.analysis.rounding import format_number

_MOST_CANDIDATES = 8
_COLUMNS = ("name", "value", "bic", "ks")


def describe(fit: Fit) -> Document:
    unit = f" {fit.unit}" if fit.unit else ""
    censored = round(fit._found.sample.censored.counts.sum())
    findings = [
        Finding(
            "Best",
            f"{_name(fit.best)}, over all the values." if fit.groups else f"{_name(fit.best)}.",
        )
    ]
    findings += note_findings(fit.notes)
    for name, group in fit.groups.items():
        findings += note_findings(
            f"{name}: {note}" for note in group.notes if note not in fit.notes
        )
    return Document(
        f"Fit to {fit._title}",
        f"{counted(fit.n, 'value')}{f', {censored:,} of them censored' * bool(censored)}: mean "
        f"{format_number(fit.mean)}{unit}, sd {format_number(fit.sd)}{unit}",
        findings,
        list(_tables(fit)),
        [
            "The lowest BIC is the likeliest, and a gap under 2 means nothing. KS is the largest "
            "gap between the fitted distribution and that of the values."
        ]
        * bool(fit.candidates),
        snippet=as_flow(fit.value),
    )


def _name(candidate: FitCandidate) -> str:
    return (
        candidate.name
        + ", shifted" * bool(candidate.shift)
        + ", with zeros" * bool(candidate.zeros)
    )


def _tables(fit: Fit) -> Iterator[Table]:
    if fit.groups:
        rows = [
            Row(
                [
                    Cell(name),
                    Cell(_name(it.best)),
                    *(Cell(format_number(x)) for x in (it.n, it.mean, it.sd)),
                ]
            )
            for name, it in fit.groups.items()
        ]
        yield Table("Groups", ["", "best", "values", "mean", "sd"], rows, labels=2)
    shown = zip(fit.candidates[:_MOST_CANDIDATES], fit._found.candidates, strict=False)
    rows = [
        Row(
            [
                Cell(_name(each)),
                Cell(f"{each.bic - fit.candidates[0].bic:+,.1f}"),
                Cell(f"{each.ks:.1%}"),
                *(Cell(format_number(x)) for x in (found.law().mean, found.law().variance ** 0.5)),
            ],
            "good" if each == fit.best else "normal",
        )
        for each, found in shown
    ]
    if rows:
        yield Table("Candidates", ["", "BIC", "KS", "mean", "sd"], rows)


def as_data(fit: Fit) -> Json:
    data = {name: getattr(fit, name) for name in ("n", "mean", "sd", "unit", "value")}
    data |= {"best": asdict(fit.best), "candidates": [*map(asdict, fit.candidates)]}
    groups = {name: as_data(group) for name, group in fit.groups.items()}
    return data | {"notes": fit.notes} | ({"groups": groups} if groups else {})


def as_rows(fit: Fit) -> Tidy:
    """With `by`, the rows without a group are those of all the values."""
    rows = [
        (label, each.name, as_flow(each.value), each.bic, each.ks, each == group.best)
        for label, group in ((None, fit), *fit.groups.items())
        for each in (group.best, *(it for it in group.candidates if it != group.best))
    ]
    skipped = 0 if fit.groups else 1
    return Tidy(("group", *_COLUMNS, "best")[skipped:], [row[skipped:] for row in rows])
