"""The report on sensitivity: for each figure, the inputs in the order in which they matter."""

import math
from collections.abc import Iterator

from qsim.report.content import answer, method
from qsim.report.content.cells import cell_like, phrase, signed
from qsim.report.content.wording import path_title, said
from qsim.report.document import Answer, Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json, estimate_data, outcome_data
from qsim.report.text import as_data as as_written
from qsim.report.text import as_number_or_typed, as_typed, counted
from qsim.report.tidy import Tidy
from qsim.study.comparison import Difference
from qsim.study.sensitivity import Effect, Sensitivity

MOST_METRICS = 12
_MOST_INPUTS = 40


def shown_metrics(result: Sensitivity) -> list[str]:
    """Those asked for by name, or else all of a few, or else the main ones."""
    base = result.base
    named = [base._names[base._column(name)] for name in base._asked]
    return named or (list(base) if len(base) <= MOST_METRICS else answer.main_metrics(base))


def sides(effect: Effect) -> tuple[Difference | None, Difference | None]:
    return effect.low, effect.high


def ranked(result: Sensitivity, metric: str) -> list[str]:
    """The inputs, from the one with the widest swing."""

    def swing(path: str) -> float:
        ends = [0, *(gap.mean for gap in sides(result.effects[path][metric]) if gap and gap.n)]
        return max(ends) - min(ends)

    return sorted(result.inputs, key=swing, reverse=True)


def is_clear(effect: Effect) -> bool:
    return any(gap and gap.verdict in ("higher", "lower") for gap in sides(effect))


def describe(result: Sensitivity) -> Document:
    base, metrics = result.base, shown_metrics(result)
    return Document(
        method.title(result.model, f"sensitivity to {counted(len(result.inputs), 'input')}"),
        f"Each move: {method.conditions(base.settings, base.model)}",
        [
            *(Finding(answer.short_title(base, m), _summary(result, m)) for m in metrics),
            *method.problems([("base", base)]),
            *method.note_findings(result.notes),
        ],
        [_table(result, metric) for metric in metrics],
        [
            method.how_to_read(base),
            "Each input moves alone, on the same random numbers, and the figures are differences "
            "from the base. Inputs that act together are not shown.",
        ],
        answer=Answer(verdicts=answer.verdicts(base), plots=["tornado"]),
    )


def _summary(result: Sensitivity, metric: str) -> str:
    base = result.base
    path = next((p for p in ranked(result, metric) if is_clear(result.effects[p][metric])), None)
    if path is None:
        return f"{said(base, metric)}; no input has a clear effect."
    ends = " and ".join(
        f"{said(base, metric, _moved(base[metric].mean, gap.mean))} at {as_typed(value)}"
        for value, gap in zip(result.inputs[path], sides(result.effects[path][metric]), strict=True)
        if gap
    )
    return f"{said(base, metric)}. It depends most on {path_title(base.model, path)}: {ends}."


def _moved(value: float, gap: float) -> float:
    return 0 if math.isclose(value, -gap) else value + gap


def _table(result: Sensitivity, metric: str) -> Table:
    paths, rows = ranked(result, metric), []
    for path in paths[:_MOST_INPUTS]:
        effect, cells = result.effects[path][metric], [Cell(path)]
        for value, gap in zip(result.inputs[path], sides(effect), strict=True):
            cells.append(Cell("" if value is None else as_typed(value)))
            cells.append(signed(cell_like(result.base, metric, gap)) if gap else Cell(""))
        rows.append(Row(cells, "normal" if is_clear(effect) else "faint"))
    notes = method.left_out(len(paths) - len(rows), "input", "of less effect")
    title = f"{metric}, which is {phrase(result.base, metric)}"
    return Table(title, ["", "low", "effect", "high", "effect"], rows, notes)


def as_data(result: Sensitivity) -> Json:
    def described(effect: Effect) -> Json:
        low, high = (gap and estimate_data(gap) for gap in sides(effect))
        return {"low": low, "high": high}

    return {
        "time_unit": result.model.time_unit,
        **outcome_data(result.base),
        "inputs": {
            path: {"low": as_written(low), "high": as_written(high)}
            for path, (low, high) in result.inputs.items()
        },
        "effects": {
            path: {metric: described(effect) for metric, effect in effects.items()}
            for path, effects in result.effects.items()
        },
        "notes": result.notes,
    }


def as_rows(result: Sensitivity) -> Tidy:
    def rows() -> Iterator[tuple[object, ...]]:
        for path, effects in result.effects.items():
            for metric, effect in effects.items():
                each = zip(("low", "high"), result.inputs[path], sides(effect), strict=True)
                for side, value, gap in each:
                    shown = as_number_or_typed(value)
                    found = (
                        (gap.mean, gap.half_width, gap.verdict)
                        if gap
                        else (math.nan,) * 2 + (None,)
                    )
                    yield path, metric, side, shown, result.base[metric].mean, *found

    header = ("input", "metric", "side", "value", "base", "effect", "half_width", "verdict")
    return Tidy(header, list(rows()))
