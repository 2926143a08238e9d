"""Results as strict JSON."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pydantic_core import to_json

from qsim.report.kinds import kind_of
from qsim.report.text import as_typed
from qsim.report.tidy import Figures, Reportable, Simulated, estimate_of
from qsim.study.analysis.estimates import Estimate
from qsim.study.analysis.series import Series
from qsim.study.comparison import Difference
from qsim.study.outcome import Outcome
from qsim.study.requirement import Judgement, parse_requirement
from qsim.study.settings import Settings
from qsim.study.study import Study
from qsim.version import __version__

FORMAT = 1

Json = dict[str, Any]


def as_json(thing: Reportable) -> str:
    """Everything that a result holds, in full precision."""
    version = thing.version if isinstance(thing, Outcome) else __version__
    return dump({"format": FORMAT, "version": version, **kind_of(thing).as_data(thing)})


def dump(data: Json) -> str:
    """Indented ASCII, with null for what is not a finite number."""
    text = to_json(data, indent=2, ensure_ascii=True, inf_nan_mode="null", fallback=_unknown)
    return text.decode() + "\n"


def _unknown(value: object) -> object:
    """A mapping that is no dict, or a Python function among the values of a sweep."""
    return dict(value) if isinstance(value, Mapping) else as_typed(value)


def outcome_data(outcome: Simulated) -> Json:
    data = {
        "settings": settings_data(outcome.settings),
        "metrics": metrics_data(outcome),
        "problems": [
            {
                "kind": problem.kind,
                "nodes": problem.nodes,
                "time": problem.time,
                "replications": problem.replications,
                "message": problem.message,
            }
            for problem in outcome.problems
        ],
    }
    if outcome.model.targets:
        judged = zip(outcome.model.targets, _judgements(outcome), strict=True)
        data["targets"] = [
            {"target": text, "verdict": each.status, "metric": each.metric} for text, each in judged
        ]
    if isinstance(outcome, Study):
        data["notes"] = outcome.notes
        if outcome._inputs:
            data["inputs"] = {
                name: {"input": effect.main, "share": effect.share}
                for name, effect in outcome._inputs.items()
                if effect.main
            }
        if outcome.series:
            data["series"] = {name: series_data(level) for name, level in outcome.series.items()}
    elif outcome.model._warnings:
        data["notes"] = outcome.model._warnings
    if outcome.model._readings:
        data["readings"] = outcome.model._readings
    return data


def _judgements(outcome: Simulated) -> list[Judgement]:
    model = outcome.model
    return [parse_requirement(text, model)._judge(outcome) for text in model.targets]


def settings_data(settings: Settings) -> Json:
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def metrics_data(figures: Figures) -> Json:
    asked = figures._asked if isinstance(figures, Outcome) else ()
    names = (*figures, *filter(figures.__contains__, (*figures.model._synonyms, *asked)))
    return {metric: estimate_data(estimate_of(figures, metric)) for metric in names}


def estimate_data(found: Estimate) -> Json:
    data: Json = {"mean": found.mean, "half_width": found.half_width, "sd": found.sd, "n": found.n}
    if found.pooled is not None:
        data["pooled"] = found.pooled
    if found.input_half_width is not None:
        data["input_half_width"] = found.input_half_width
    if isinstance(found, Difference):
        data["verdict"] = found.verdict
    return data


def series_data(level: Series) -> Json:
    return {field.name: getattr(level, field.name).tolist() for field in fields(level)}
