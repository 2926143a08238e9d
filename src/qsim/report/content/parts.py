"""The figures of measures by period and by label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qsim.report.content import method
from qsim.report.content.cells import caveats, cell, with_unit
from qsim.report.content.columns import measure_metrics
from qsim.report.content.wording import measure_title, period_title
from qsim.report.document import Cell, Row, Table
from qsim.report.tidy import Simulated

_MOST_ROWS = 50


class Parts(NamedTuple):
    """`keys` are the numbers of a measure's periods, or its labels, and `figures` what each has."""

    measure: str
    way: str
    keys: list[str]
    figures: list[str]

    def metric(self, key: str, figure: str) -> str:
        return f"{self.measure}.{self.way}.{key}.{figure}"


def parts_of(outcome: Simulated, way: str) -> Iterator[Parts]:
    """`way` is "period" or "by"."""
    figure = r"(?:count_)?within\..+|(?:[a-z]+|p[\d.e-]+)(?:\.pooled)?"
    for name, measure in outcome.model.measures.items():
        if measure.get("every" if way == "period" else way) is not None:
            pattern = re.compile(rf"{re.escape(name)}\.{way}\.(.+?)\.({figure})", re.DOTALL)
            found = [match.groups() for match in map(pattern.fullmatch, outcome) if match]
            kept = list(dict.fromkeys(each for _, each in found))
            shown = {"n", *(m.removeprefix(f"{name}.") for m in measure_metrics(outcome))}
            chosen = (
                [f for f in kept if f in shown or f.endswith(".pooled")] if "sd" in kept else kept
            )
            if found:
                yield Parts(name, way, list(dict.fromkeys(key for key, _ in found)), chosen)


def part_tables(outcome: Simulated) -> Iterator[Table]:
    model = outcome.model
    for parts in (*parts_of(outcome, "period"), *parts_of(outcome, "by")):
        name, keys = parts.measure, parts.keys[:_MOST_ROWS]
        is_timed = parts.way == "period"
        rows = [
            Row(
                [
                    Cell(period_title(model, name, int(key)) if is_timed else key),
                    *(cell(outcome, parts.metric(key, figure)) for figure in parts.figures),
                ]
            )
            for key in keys
        ]
        known = {
            f: parts.metric(k, f)
            for k in keys
            for f in parts.figures
            if parts.metric(k, f) in outcome
        }
        header = [with_unit(f, outcome, known[f]) if f in known else f for f in parts.figures]
        way = "period" if is_timed else model.measures[name]["by"]
        yield Table(
            f"{measure_title(model, name)}, by {way}",
            ["", *header],
            rows,
            method.left_out(len(parts.keys) - len(keys), "row"),
            caveats((outcome, parts.metric(key, f)) for key in keys for f in parts.figures),
        )
