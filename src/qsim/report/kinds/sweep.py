"""The report on a sweep: the first point that is good enough, then a row for each point."""

from collections.abc import Iterator

from qsim.report.content import method
from qsim.report.content.cells import caveats, cell, phrase, with_unit
from qsim.report.content.headline import MOST_HEADLINES, headline_metrics
from qsim.report.document import Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json, outcome_data, settings_data
from qsim.report.text import as_data as as_written
from qsim.report.text import as_typed, counted
from qsim.report.tidy import PARTS, Tidy, Values, estimate_rows
from qsim.study.sweeps import Point, Sweep

_MOST_POINTS = 100
_MOST_LABELS = 4  # further paths would leave no room for figures, and are set among them


def describe(sweep: Sweep) -> Document:
    first = sweep.points[0].metrics
    return Document(
        method.title(sweep.model, f"sweep of {counted(len(sweep.points), 'point')}"),
        f"Each point: {method.conditions(first.settings, first.model)}",
        [
            *_verdict(sweep),
            *method.problems(((_where(point), point.metrics) for point in sweep.points), "point"),
            *method.note_findings(sweep.notes),
        ],
        [_table(sweep)],
        [method.how_to_read(*(point.metrics for point in sweep.points))],
    )


def swept_metrics(sweep: Sweep) -> list[str]:
    """What is required, then the headline figures."""
    required = dict.fromkeys(requirement.metric for requirement in sweep.requirements)
    headlines = headline_metrics(*(point.metrics for point in sweep.points))
    return list(required | dict.fromkeys(headlines))[: max(MOST_HEADLINES, len(required))]


def _where(point: Point) -> str:
    return ", ".join(f"{path} = {as_typed(value)}" for path, value in point.values.items())


def _verdict(sweep: Sweep) -> Iterator[Finding]:
    wanted = " and ".join(map(str, sweep.requirements))
    if best := sweep.best:
        metrics = dict.fromkeys(requirement.metric for requirement in sweep.requirements)
        reached = " and ".join(phrase(best.metrics, metric) for metric in metrics)
        text = f"{_where(best)} is the first point that meets {wanted}, with {reached}."
        yield Finding("Best", text, "good")
    elif wanted:
        yield Finding("No best point", f"none meets {wanted} with its whole interval.", "bad")


def _table(sweep: Sweep) -> Table:
    metrics = swept_metrics(sweep)
    points = sweep.points[:_MOST_POINTS]
    if sweep.best and sweep.best not in points:
        points = (*points[:-1], sweep.best)
    paths = list(points[0].values)
    header = [*paths, *["meets"] * bool(sweep.requirements)]
    header += [with_unit(metric, points[0].metrics, metric) for metric in metrics]
    rows = []
    for point in points:
        words = [as_typed(value) for value in point.values.values()]
        if sweep.requirements:
            words.append("best" if point is sweep.best else "yes" if sweep._meets(point) else "no")
        cells = [*map(Cell, words), *(cell(point.metrics, metric) for metric in metrics)]
        rows.append(Row(cells, "good" if point is sweep.best else "normal"))
    notes = method.left_out(len(sweep.points) - len(points), "point")
    limits = caveats((point.metrics, metric) for point in points for metric in metrics)
    if sweep.requirements:
        notes.append("A point meets a requirement only if its whole interval does.")
    return Table("Points", header, rows, notes, limits, labels=min(len(paths), _MOST_LABELS))


def as_data(sweep: Sweep) -> Json:
    def described(point: Point) -> Json:
        meets = {"meets": sweep._meets(point)} if sweep.requirements else {}
        return {"values": as_written(dict(point.values)), **meets, **outcome_data(point.metrics)}

    return {
        "time_unit": sweep.model.time_unit,
        "settings": settings_data(sweep.points[0].metrics.settings),
        "requirements": [str(requirement) for requirement in sweep.requirements],
        "points": (described(point) for point in sweep.points),
        "best": None if sweep.best is None else described(sweep.best),
        "notes": sweep.notes,
    }


def as_rows(sweep: Sweep) -> Tidy:
    fixed = ("metric", *PARTS, *(["meets"] if sweep.requirements else []))
    # A parameter may well be called n or mean; it is then written as a model refers to it.
    paths = [f"${path}" if path in fixed else path for path in sweep.points[0].values]
    rows: list[Values] = []
    for point in sweep.points:
        meets = [sweep._meets(point)] if sweep.requirements else []
        values = [v if isinstance(v, int | float) else as_typed(v) for v in point.values.values()]
        rows += [(*values, *row, *meets) for row in estimate_rows(point.metrics)]
    return Tidy((*paths, *fixed), rows)
