"""The report of `solve`: a model's closed forms."""

import math
from collections import defaultdict

from qsim.report.content import method
from qsim.report.content.columns import MOST_NODES
from qsim.report.document import Cell, Document, Row, Table
from qsim.report.json_file import Json, metrics_data
from qsim.report.tidy import figure_rows
from qsim.study.analysis.rounding import format_number
from qsim.study.solution import Solution


def describe(solved: Solution) -> Document:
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


def as_data(solved: Solution) -> Json:
    found = {"metrics": metrics_data(solved), "problems": [], "notes": solved.model._warnings}
    return {"time_unit": solved.model.time_unit, **found}


as_rows = figure_rows
