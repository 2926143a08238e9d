"""The report of `check`: the loads that a model offers its stations."""

import math
from operator import attrgetter

from qsim.report.content import method
from qsim.report.content.columns import MOST_NODES
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json
from qsim.report.text import counted
from qsim.report.tidy import Tidy
from qsim.study.analysis.rounding import UNDEFINED, format_number
from qsim.theory import Load, Loads

_MOST_WARNINGS = 10
_COLUMNS = ("node", "type", "rate", "load", "exact")


def describe(offered: Loads) -> Document:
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
        offered.notes[: 2 * _MOST_WARNINGS],
    )


def _load(station: Load) -> str:
    if math.isnan(station.load):
        return UNDEFINED
    return f"{'' if station.exact else '~'}{station.load:,.1%}"


def as_data(loads: Loads) -> Json:
    return {
        "time_unit": loads.model.time_unit,
        "stations": loads.stations,
        "flows": [
            {"from": start, "to": end, "rate": rate} for (start, end), rate in loads.flows.items()
        ],
        "bottleneck": loads.bottleneck and loads.bottleneck.node,
        "warnings": loads.warnings,
        "notes": loads.notes,
        "engine": loads.engine,
        "engine_field": loads.engine_field,
    }


def as_rows(loads: Loads) -> Tidy:
    return Tidy(_COLUMNS, [attrgetter(*_COLUMNS)(station) for station in loads.stations])
