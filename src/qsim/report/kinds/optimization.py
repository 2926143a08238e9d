"""The report on an optimisation: the best point, how it fares, and its closest rivals."""

from collections.abc import Iterator, Mapping
from typing import Any

from qsim.report.content import answer, method
from qsim.report.content.cells import caveats, cell, phrase, with_unit
from qsim.report.content.wording import give_or_take, said, title_of
from qsim.report.document import Answer, Cell, Document, Finding, Row, Table, Tile
from qsim.report.json_file import Json, estimate_data, outcome_data, settings_data
from qsim.report.text import as_data as as_written
from qsim.report.text import as_number_or_typed, as_typed, counted
from qsim.report.tidy import PARTS, Tidy, estimate_rows
from qsim.study.optimizing.result import Finalist, Optimization


def objective_title(result: Optimization) -> str:
    problem = result._course.problem
    return (
        problem.objective if problem.is_formula else title_of(result._shown.metrics, problem.metric)
    )


def settings_of(result: Optimization, values: Mapping[str, Any]) -> dict[str, str]:
    """The values as they are typed, with the entries of a list put together again."""
    model, found = result._shown.metrics.model, dict[str, str]()
    for path, value in values.items():
        name = path.partition(".")[0]
        if name != path and isinstance(model.params.get(name), tuple):
            own = {each: values[each] for each in values if each.startswith(f"{name}.")}
            found[name] = found.get(name) or as_typed(result.model.with_values(own).params[name])
        else:
            found[path] = as_typed(value)
    return found


def _where(result: Optimization, finalist: Finalist) -> str:
    return ", ".join(f"{k} = {v}" for k, v in settings_of(result, finalist.values).items())


def describe(result: Optimization) -> Document:
    study = result._shown.metrics
    runs = method.conditions(study.settings, study.model)
    return Document(
        method.title(result.model, "the best choice"),
        f"{counted(result.evaluated, 'point')} tried in {result.replications:,} replications"
        + f"; confirmed on {runs}" * result.confirmed,
        [*_findings(result), *method.problems([("", study)]), *method.note_findings(result.notes)],
        [_table(result)],
        [
            method.how_to_read(study)
            + " They come from seeds that the search did not use." * result.confirmed,
            "A search cannot prove that no better point exists.",
        ],
        answer=_answer(result),
    )


def _findings(result: Optimization) -> Iterator[Finding]:
    problem, shown = result._course.problem, result._shown
    reached = f"{problem.objective} is {phrase(shown.metrics, problem.metric)}"
    text = f"{_where(result, shown)}, where {reached}."
    if not result.confirmed:
        caveat = "The search was interrupted, and its own figures flatter the point that leads it."
        yield Finding("Best so far, unconfirmed", f"{text} {caveat}", "bad")
    elif result.best:
        yield Finding("Best", text, "good")
    else:
        text = f"none was found to meet every requirement. The nearest is {text}"
        yield Finding("No best point", text, "bad")
    if result.rivals:
        rivals = "; ".join(_where(result, each) for each in result.rivals)
        yield Finding("As good, as far as can be told", f"{rivals}.", "normal")


def _answer(result: Optimization) -> Answer:
    problem, study = result._course.problem, result._shown.metrics
    chosen = answer.choices(result.model, settings_of(result, result._shown.values))
    aim = f"{'Lowest' if problem.sign > 0 else 'Highest'} found: {objective_title(result)}"
    reached = Tile(aim, said(study, problem.metric, digits=4), give_or_take(study, problem.metric))
    others = [metric for metric in answer.main_metrics(study) if metric != problem.metric]
    headline = (
        "The best choice found" if result.best else "No choice meets every target; the nearest"
    )
    return Answer(
        headline if result.confirmed else "Stopped early; the best so far, unconfirmed",
        answer.verdicts(study, result.requirements),
        [*chosen, reached, *answer.tiles(study, others[:3])],
    )


def _finalists(result: Optimization) -> list[tuple[str, Finalist]]:
    first = "unconfirmed" if not result.confirmed else "best" if result.best else "nearest"
    return [(first, result._shown), *(("rival", each) for each in result.rivals)]


def _table(result: Optimization) -> Table:
    problem, first = result._course.problem, result._shown.metrics
    required = (each._judge(first).metric for each in result.requirements)
    metrics = list(dict.fromkeys([problem.metric, *required, *answer.main_metrics(first)]))
    finalists = _finalists(result)
    settings = [settings_of(result, each.values) for _, each in finalists]
    rows = [Row([Cell(path), *(Cell(each[path]) for each in settings)]) for path in settings[0]]
    rows += [
        Row([Cell(with_unit(m, first, m)), *(cell(each.metrics, m) for _, each in finalists)])
        for m in metrics
    ]
    limits = caveats((first, metric) for metric in metrics)
    return Table("Finalists", ["", *(role for role, _ in finalists)], rows, (), limits)


def as_data(result: Optimization) -> Json:
    def described(finalist: Finalist) -> Json:
        return {
            "values": as_written(dict(finalist.values)),
            "objective": estimate_data(finalist.objective),
            **outcome_data(finalist.metrics),
        }

    problem = result._course.problem
    return {
        "time_unit": result.model.time_unit,
        "settings": settings_data(result._shown.metrics.settings)
        | {"budget": result._course.budget},
        "minimize" if problem.sign > 0 else "maximize": problem.objective,
        "requirements": [str(each) for each in result.requirements],
        "subject_to": problem.space.conditions,
        "confirmed": result.confirmed,
        "best": result.best and described(result.best),
        "nearest": result.nearest and described(result.nearest),
        "rivals": [*map(described, result.rivals)],
        "evaluated": result.evaluated,
        "replications": result.replications,
        "notes": result.notes,
    }


def as_rows(result: Optimization) -> Tidy:
    fixed = ("point", "metric", *PARTS)
    paths = [f"${path}" if path in fixed else path for path in result._shown.values]
    rows = [
        (role, *map(as_number_or_typed, each.values.values()), *row)
        for role, each in _finalists(result)
        for row in estimate_rows(each.metrics)
    ]
    return Tidy((fixed[0], *paths, *fixed[1:]), rows)
