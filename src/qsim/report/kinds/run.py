"""The report on a run or a study: problems, the bottleneck, then a table for each node type."""

import math
from collections.abc import Iterator, Mapping, Sequence

from qsim.model import ModelError
from qsim.report.content import answer, method
from qsim.report.content.bottleneck import bottleneck_words, longest_wait_words
from qsim.report.content.cells import accuracy, caveats, cell, cell_like, mean_of, phrase, with_unit
from qsim.report.content.columns import (
    MOST_NODES,
    TableSpec,
    has_all_figures,
    highest,
    key_metrics,
    measure_metrics,
    table_specs,
)
from qsim.report.content.inputs import input_findings, input_table
from qsim.report.content.parts import part_tables
from qsim.report.content.series import series_table
from qsim.report.document import Answer, Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json, outcome_data
from qsim.report.tidy import Simulated, estimate_of, figure_rows
from qsim.study.result import Result
from qsim.study.study import Study
from qsim.theory import closed_forms

_MOST_METRICS = 200

_REFERENCES = {
    "theory": "Theory is the exact value in the long run, from a closed form.",
    "pooled": "Pooled is the figure over the jobs of all replications together. "
    "It is shown where it lies outside the interval of their mean.",
}

References = Mapping[str, Mapping[str, float]]
"""Values to set beside the estimates, by the word that they are shown under and by metric."""


def describe(outcome: Simulated) -> Document:
    exact = _closed_forms(outcome)
    notes = outcome.notes if isinstance(outcome, Study) else outcome.model._warnings
    findings = [*method.problems([("", outcome)]), *method.note_findings(notes)]
    if has_all_figures(outcome):
        findings += _headlines(outcome)
        tables = [_node_table(outcome, spec, exact) for spec in table_specs(outcome)]
        tables[:0] = part_tables(outcome)
        if measures := measure_metrics(outcome):
            tables.insert(0, _metric_table("Measures", outcome, measures, exact))
        if named := _asked_by_name(outcome):
            tables.insert(0, _metric_table("Asked for", outcome, named, exact))
    else:
        tables = [_metric_table("Figures", outcome, list(outcome), exact)]
    if isinstance(outcome, Study) and outcome._inputs:
        findings += input_findings(outcome)
        tables.insert(0, input_table(outcome))
    if isinstance(outcome, Study) and outcome.series:
        tables.append(series_table(outcome))
    for metric, target in (outcome.settings.precision or {}).items():
        text = f"{metric} is {phrase(outcome, metric)}; the target was ±{method.percent(target)}."
        if pooled := _references(outcome, [metric], {}).get("pooled"):
            text += (
                f" The pooled figure, over the jobs of all replications, is "
                f"{_reference(outcome, metric, pooled).text}, outside that interval; for the long "
                "run, use longer replications."
            )
        findings.append(Finding("Precision", text, "normal"))
    return Document(
        method.title(outcome.model),
        method.conditions(outcome.settings, outcome.model),
        findings,
        tables,
        [method.how_to_read(outcome), *outcome.model._readings],
        answer=Answer("", answer.verdicts(outcome), answer.tiles(outcome), plots=["periods"]),
    )


def _asked_by_name(outcome: Simulated) -> list[str]:
    """Those that the other tables lack."""
    named = [name for name in outcome._asked if name in outcome]
    tabled = {*key_metrics(outcome)} if named else ()
    return [name for name in named if outcome.model._synonyms.reported(name) not in tabled]


def _closed_forms(outcome: Simulated) -> Mapping[str, float]:
    if isinstance(outcome, Result) and outcome._stepped:  # its model may have changed on the way
        return {}
    try:
        return closed_forms(outcome.model)
    except ModelError:
        return {}


def _headlines(outcome: Simulated) -> Iterator[Finding]:
    if outcome.settings.warmup and math.isnan(mean_of(outcome, "wip.average")):
        yield Finding("Too short", "the run ended in its warm-up, where nothing counts.", "bad")
    if words := bottleneck_words(outcome):
        yield Finding("Bottleneck", words)
    if words := longest_wait_words(outcome):
        yield Finding("Longest wait", words, "normal")
    average, left = phrase(outcome, "wip.average"), phrase(outcome, "wip.now")
    end = "the end of a batch" if outcome.settings.batches else "the end"
    yield Finding("Jobs inside", f"{average} on average, {left} unfinished at {end}.", "normal")
    if isinstance(outcome.settings.until, str | Mapping | None):
        yield Finding("End of the run", f"at {phrase(outcome, 'run.time')}.", "normal")


def _node_table(outcome: Simulated, spec: TableSpec, exact: Mapping[str, float]) -> Table:
    owners = highest(outcome, spec.owners, spec.columns[0].figure, MOST_NODES)
    notes = method.left_out(
        len(spec.owners) - len(owners), "row", f"lower in '{spec.columns[0].title}'"
    )
    metrics = [metric for owner in owners for metric in spec.metrics(owner)]
    references = _references(outcome, metrics, exact)
    rows = []
    for owner in owners:
        own = spec.metrics(owner)
        label = owner.replace(".kinds.", ": ", 1) if spec.by_kind else owner
        rows.append(Row([Cell(label), *(cell(outcome, metric) for metric in own)]))
        rows += [
            Row([Cell(f"  {word}"), *(_reference(outcome, m, values) for m in own)], "faint")
            for word, values in references.items()
            if any(metric in values for metric in own)
        ]
    header = [
        with_unit(column.title, outcome, metric) if metric in outcome else column.title
        for column, metric in zip(spec.columns, metrics, strict=False)
    ]
    return Table(spec.title, ["", *header], rows, notes, _caveats(outcome, metrics, references))


def _metric_table(
    title: str, outcome: Simulated, metrics: Sequence[str], exact: Mapping[str, float]
) -> Table:
    shown = metrics[:_MOST_METRICS]
    references = _references(outcome, shown, exact)
    rows = [
        Row(
            [
                Cell(with_unit(metric, outcome, metric)),
                cell(outcome, metric),
                *(_reference(outcome, metric, values) for values in references.values()),
            ]
        )
        for metric in shown
    ]
    notes = method.left_out(len(metrics) - len(shown), "figure")
    return Table(
        title, ["", "value", *references], rows, notes, _caveats(outcome, shown, references)
    )


def _references(
    outcome: Simulated, metrics: Sequence[str], exact: Mapping[str, float]
) -> References:
    found = {metric: estimate_of(outcome, metric) for metric in metrics if metric in outcome}
    references = {
        "theory": {metric: exact[metric] for metric in found if metric in exact},
        "pooled": {
            metric: each.pooled
            for metric, each in found.items()
            if each.pooled is not None
            and abs(each.pooled - each.mean) > each.half_width
            and not math.isclose(each.pooled, each.mean, rel_tol=accuracy(outcome, metric))
        },
    }
    return {word: values for word, values in references.items() if values}


def _reference(outcome: Simulated, metric: str, values: Mapping[str, float]) -> Cell:
    return cell_like(outcome, metric, values[metric]) if metric in values else Cell("")


def _caveats(outcome: Simulated, metrics: Sequence[str], references: References) -> list[str]:
    return [
        *caveats((outcome, metric) for metric in metrics),
        *map(_REFERENCES.__getitem__, references),
    ]


def as_data(outcome: Simulated) -> Json:
    return {"time_unit": outcome.model.time_unit, **outcome_data(outcome)}


as_rows = figure_rows
