"""The report on a sweep: the first point that is good enough, then a row for each point."""

from collections.abc import Iterator

from qsim.report.content import answer, method
from qsim.report.content.cells import caveats, cell, cell_like, phrase, with_unit
from qsim.report.content.headline import MOST_HEADLINES, headline_metrics
from qsim.report.document import Answer, Cell, Document, Finding, Row, Table
from qsim.report.json_file import Json, outcome_data, settings_data
from qsim.report.text import as_data as as_written
from qsim.report.text import as_number_or_typed, as_typed, counted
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
        answer=_answer(sweep),
    )


def swept_metrics(sweep: Sweep) -> list[str]:
    """What is required, then the headline figures."""
    required = dict.fromkeys([*_required(sweep), *sweep.points[0].metrics._asked])
    headlines = headline_metrics(*(point.metrics for point in sweep.points))
    return list(required | dict.fromkeys(headlines))[: max(MOST_HEADLINES, len(required))]


def _required(sweep: Sweep) -> list[str]:
    """Of the matches of a `*`, the one that fares worst at the best point, or else the last."""
    study = (sweep.best or sweep.points[-1]).metrics
    found = (r._judge(study).metric if "*" in r.metric else r.metric for r in sweep.requirements)
    return list(dict.fromkeys(found))


def _answer(sweep: Sweep) -> Answer:
    if (best := sweep.best) is None:
        return Answer()
    chosen = answer.choices(sweep.model, {p: as_typed(value) for p, value in best.values.items()})
    verdicts = answer.verdicts(best.metrics, sweep._requirements_at(best))
    return Answer("The first choice that is enough", verdicts, chosen + answer.tiles(best.metrics))


def _where(point: Point) -> str:
    return ", ".join(f"{path} = {as_typed(value)}" for path, value in point.values.items())


def _verdict(sweep: Sweep) -> Iterator[Finding]:
    wanted = " and ".join(map(str, sweep.requirements))
    if best := sweep.best:
        reached = " and ".join(phrase(best.metrics, metric) for metric in _required(sweep))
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
    first = points[0].metrics
    pooled = [m for m in _required(sweep) if m in first and first[m].pooled is not None]
    for metric in metrics:
        header.append(with_unit(metric, first, metric) if metric in first else metric)
        header += ["pooled"] * (metric in pooled)
    rows = []
    for point in points:
        words = [as_typed(value) for value in point.values.values()]
        if sweep.requirements:
            words.append("best" if point is sweep.best else "yes" if sweep._meets(point) else "no")
        cells = [*map(Cell, words)]
        for metric in metrics:
            cells.append(cell(point.metrics, metric))
            cells += [_pooled(point, metric)] if metric in pooled else []
        rows.append(Row(cells, "good" if point is sweep.best else "normal"))
    notes = method.left_out(len(sweep.points) - len(points), "point")
    limits = caveats((point.metrics, metric) for point in points for metric in metrics)
    if sweep.requirements:
        notes.append("A point meets a requirement only if its whole interval does.")
    if pooled:
        notes.append("Pooled is the figure to its left over the jobs of all replications together.")
    return Table("Points", header, rows, notes, limits, labels=min(len(paths), _MOST_LABELS))


def _pooled(point: Point, metric: str) -> Cell:
    value = point.metrics[metric].pooled if metric in point.metrics else None
    return Cell("") if value is None else cell_like(point.metrics, metric, value)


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
        values = [*map(as_number_or_typed, point.values.values())]
        rows += [(*values, *row, *meets) for row in estimate_rows(point.metrics)]
    return Tidy((*paths, *fixed), rows)
