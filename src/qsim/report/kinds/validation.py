"""The report on a model beside its log."""

import math
from dataclasses import asdict, astuple

from qsim.data.validation import Check, Validation
from qsim.report.content import method
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json, settings_data
from qsim.report.text import counted
from qsim.report.tidy import Tidy
from qsim.study.analysis.rounding import format_number

_MOST_FINDINGS = 5
_MOST_ROWS = 100


def number(check: Check, value: float) -> str:
    if check.unit == "share" and not math.isnan(value):
        return f"{value:.1%}"
    return format_number(value, 3 if check.unit == "time" else 4)


def distance(check: Check) -> float:
    """How far the log lies from the model's mean: 1 at the top of the range, and -1 at its foot."""
    gap = check.log - check.mean
    room = check.high - check.mean if gap > 0 else check.mean - check.low
    return gap / room if room > 0 else math.copysign(math.inf, gap) if check.outside else 0


def furthest(validation: Validation, most: int) -> list[str]:
    """The figures that fit worst, in the model's order."""
    figures = validation.figures
    kept = set(sorted(figures, key=lambda name: -abs(distance(figures[name])))[:most])
    return [name for name in figures if name in kept]


def describe(validation: Validation) -> Document:
    figures, outside, model = validation.figures, validation.outside, validation.model
    if outside:
        text = (
            f"the log lies outside the model's range in {len(outside)} of {len(figures)} figures."
        )
        findings = [Finding("Does not match", text, "bad")]
    else:
        text = f"the log lies within the model's range in all {len(figures)} figures."
        findings = [Finding("Matches", text, "good")]
    worst = (name for name in furthest(validation, _MOST_FINDINGS) if name in outside)
    findings += (Finding(name, _gap(figures[name], model.time_unit), "normal") for name in worst)
    shown = furthest(validation, _MOST_ROWS)
    rows = [_row(name, figures[name], model.time_unit) for name in shown]
    each = (
        f"{counted(validation._runs, 'run')} of the model"
        if validation._runs > 1
        else "single runs"
    )
    level = method.percent(validation.settings.confidence)
    return Document(
        method.title(model, f"beside {validation._log}"),
        method.conditions(validation.settings, model),
        [*findings, *method.note_findings(validation.notes)],
        [
            Table(
                "The log and the model",
                ["", "log", "model", "from", "to", ""],
                rows,
                method.left_out(len(figures) - len(rows), "figure", "that fit better"),
            )
        ],
        [
            f"The ranges are those of {each}, as long as the log and from empty. A right "
            f"model's log lies within them all {level} of the time."
            + " Counts are for one day or run."
            * (validation._runs > 1),
            "A model that was fitted to this log matches its counts and service times by design. "
            "The waits are the test, and another log is a better one.",
        ],
    )


def _gap(check: Check, time_unit: str | None) -> str:
    unit = f" {time_unit}" if time_unit and check.unit == "time" else ""
    log = f"the log has {number(check, check.log)}{unit}"
    if math.isnan(check.low):
        return f"{log}, and the model has none."
    side = "above" if check.log > check.mean else "below"
    share = f"{abs(check.log / check.mean - 1):.0%} " if check.mean else ""
    return f"{log}, {share}{side} the model's {number(check, check.mean)}."


def _row(name: str, check: Check, time_unit: str | None) -> Row:
    title = f"{name} ({time_unit})" if time_unit and check.unit == "time" else name
    numbers = (number(check, value) for value in astuple(check)[:4])
    verdict = ("above" if check.log > check.mean else "below") if check.outside else ""
    return Row([*map(Cell, (title, *numbers, verdict))], "bad" if check.outside else "normal")


def as_data(validation: Validation) -> Json:
    return {
        "time_unit": validation.model.time_unit,
        "settings": settings_data(validation.settings),
        "passed": validation.passed,
        "outside": validation.outside,
        "figures": {name: asdict(check) for name, check in validation.figures.items()},
        "notes": validation.notes,
    }


def as_rows(validation: Validation) -> Tidy:
    rows = [(name, *astuple(check)[:5]) for name, check in validation.figures.items()]
    return Tidy(("metric", "log", "mean", "low", "high", "outside"), rows)
