"""Reports that need no run: a model's parts, its offered loads and its closed forms."""

import math
from collections import defaultdict

from qsim.model import Model
from qsim.report.content import method
from qsim.report.content.run import MOST_NODES
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.text import as_data, as_typed, counted, shortened
from qsim.study.analysis.rounding import UNDEFINED, format_number
from qsim.study.solution import Solution
from qsim.theory import Load, Loads

_MOST_WARNINGS = 10
_LONGEST_FIELD = 60
_LONGEST_LINE = 2000


def model(described: Model) -> Document:
    rows = []
    for node in described.nodes[: 2 * MOST_NODES]:
        written = as_data(node)
        fields = (
            f"{key}: {shortened(as_typed(value), _LONGEST_FIELD)}"
            for key, value in written.items()
            if key not in ("name", "type")
        )
        rows.append(Row([Cell(node.name), Cell(node.type), Cell(", ".join(fields))]))
    hidden = len(described.nodes) - len(rows)
    notes = [f"And {counted(hidden, 'more node')}."] * (hidden > 0)
    return Document(
        method.title(described),
        method.description(described) or counted(len(described.nodes), "node"),
        [
            Finding(label, shortened(as_typed(values)[1:-1], _LONGEST_LINE), "normal")
            for label, values in (
                ("Parameters", described.params),
                ("Variables", described.variables),
            )
            if values
        ],
        [Table("Nodes", ["", "type", "fields"], rows, notes, labels=3)],
    )


def loads(offered: Loads) -> Document:
    findings = [Finding("Warning", text, "bad") for text in offered.warnings[:_MOST_WARNINGS]]
    if more := offered.warnings[_MOST_WARNINGS:]:
        findings.append(Finding("More warnings", f"{len(more):,}, in the JSON report.", "bad"))
    if busiest := offered.bottleneck:
        findings.append(Finding("Bottleneck", f"{busiest.node}, at a load of {_load(busiest)}."))
    if offered.engine_field:
        findings.append(Finding("Engine", f"The event loop, because of {offered.engine_field}."))
    elif offered.engine:
        findings.append(Finding("Engine", "The block engine."))
    stations = offered.stations
    if len(stations) > MOST_NODES:
        known = (station for station in stations if station.load >= 0)
        stations = tuple(sorted(known, key=lambda station: -station.load)[:MOST_NODES])
    rows = [
        Row(
            [Cell(each.node), Cell(each.type), Cell(format_number(each.rate)), Cell(_load(each))],
            "bad" if each.load >= 1 else "normal",
        )
        for each in stations
    ]
    notes = method.left_out(len(offered.stations) - len(stations), "station", "with less load")
    if not all(station.exact or math.isnan(station.load) for station in stations):
        notes.append("~ Rests on an assumption, stated below.")
    per = offered.model.time_unit or "unit of time"
    table = Table("Offered load", ["", "type", f"jobs per {per}", "load"], rows, notes)
    return Document(
        method.title(offered.model, "check"),
        f"The model is valid. It has {counted(len(offered.model.nodes), 'node')}.",
        findings,
        [table] * bool(offered.stations),
        offered.notes[:_MOST_WARNINGS],
    )


def _load(station: Load) -> str:
    if math.isnan(station.load):
        return UNDEFINED
    return f"{'' if station.exact else '~'}{station.load:,.1%}"


def solution(solved: Solution) -> Document:
    """A table for each type of node, with a column for each figure that has a formula."""
    types = {node.name: f"{node.type.capitalize()}s" for node in solved.model.nodes}
    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for metric, value in solved.items():
        owner = metric.rpartition(".")[0]
        while owner not in types and "." in owner:
            owner = owner.rpartition(".")[0]
        if metric in solved.model.measures:
            tables["Formulas"][metric]["value"] = value
        else:
            tables[types.get(owner, "Overall")][owner][metric[len(owner) + 1 :]] = value
    unit = solved.model.time_unit
    return Document(
        method.title(solved.model, "closed forms"),
        "Exact figures for the long run, from queueing theory."
        + f" Times are in {unit}." * bool(unit),
        findings=list(method.note_findings(solved.model._warnings)),
        tables=[_solved_table(title, owners) for title, owners in tables.items()],
    )


def _solved_table(title: str, owners: dict[str, dict[str, float]]) -> Table:
    shown = sorted(owners, key=lambda owner: -owners[owner].get("utilization", 0))[:MOST_NODES]
    figures = list(dict.fromkeys(figure for owner in shown for figure in owners[owner]))
    rows = [
        Row(
            [
                Cell(owner),
                *(Cell(format_number(values.get(figure, math.nan))) for figure in figures),
            ]
        )
        for owner, values in owners.items()
        if owner in shown
    ]
    return Table(title, ["", *figures], rows, method.left_out(len(owners) - len(rows), "row"))
