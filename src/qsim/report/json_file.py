"""Results as strict JSON."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pydantic_core import to_json

from qsim.report.text import as_data, as_typed
from qsim.report.tidy import Figures, Reportable, Simulated, estimate_of
from qsim.study.analysis.estimates import Estimate
from qsim.study.analysis.series import Series
from qsim.study.comparison import Comparison, Difference
from qsim.study.outcome import Outcome
from qsim.study.settings import Settings
from qsim.study.solution import Solution
from qsim.study.study import Study
from qsim.study.sweeps import Point, Sweep
from qsim.study.warmup import WarmupAdvice
from qsim.theory import Loads
from qsim.version import __version__

FORMAT = 1

Json = dict[str, Any]


def as_json(thing: Reportable) -> str:
    """Everything that a result holds, in full precision."""
    version = thing.version if isinstance(thing, Outcome) else __version__
    return dump({"format": FORMAT, "version": version, **_content(thing)})


def dump(data: Json) -> str:
    """Indented ASCII, with null for what is not a finite number."""
    text = to_json(data, indent=2, ensure_ascii=True, inf_nan_mode="null", fallback=_unknown)
    return text.decode() + "\n"


def _unknown(value: object) -> object:
    """A mapping that is no dict, or a Python function among the values of a sweep."""
    return dict(value) if isinstance(value, Mapping) else as_typed(value)


def _content(thing: Reportable) -> Json:
    match thing:
        case Comparison():
            return _comparison(thing)
        case Sweep():
            return _sweep(thing)
        case WarmupAdvice():
            return _advice(thing)
        case Loads():
            return _loads(thing)
        case Solution():
            solved = {"metrics": _metrics(thing), "problems": [], "notes": thing.model._warnings}
            return {"time_unit": thing.model.time_unit, **solved}
    return {"time_unit": thing.model.time_unit, **_outcome(thing)}


def _outcome(outcome: Simulated) -> Json:
    data = {
        "settings": _settings(outcome.settings),
        "metrics": _metrics(outcome),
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
    if isinstance(outcome, Study):
        data["notes"] = outcome.notes
        if outcome.series:
            data["series"] = {name: _series(level) for name, level in outcome.series.items()}
    elif outcome.model._warnings:
        data["notes"] = outcome.model._warnings
    return data


def _settings(settings: Settings) -> Json:
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _metrics(figures: Figures) -> Json:
    names = (*figures, *filter(figures.__contains__, figures.model._synonyms))
    return {metric: _estimate(estimate_of(figures, metric)) for metric in names}


def _estimate(found: Estimate) -> Json:
    data: Json = {"mean": found.mean, "half_width": found.half_width, "sd": found.sd, "n": found.n}
    if found.pooled is not None:
        data["pooled"] = found.pooled
    if isinstance(found, Difference):
        data["verdict"] = found.verdict
    return data


def _series(level: Series) -> Json:
    return {field.name: getattr(level, field.name).tolist() for field in fields(level)}


def _comparison(comparison: Comparison) -> Json:
    base = comparison.scenarios[comparison.base]
    return {
        "time_unit": base.model.time_unit,
        "settings": _settings(base.settings) | {"difference_confidence": comparison.confidence},
        "base": comparison.base,
        "scenarios": {name: _outcome(study) for name, study in comparison.scenarios.items()},
        "differences": {
            name: {m: _estimate(gaps[m]) for m in (*gaps, *base.model._synonyms) if m in gaps}
            for name, gaps in comparison.differences.items()
        },
        "notes": comparison.notes,
    }


def _sweep(sweep: Sweep) -> Json:
    def described(point: Point) -> Json:
        meets = {"meets": sweep._meets(point)} if sweep.requirements else {}
        return {"values": as_data(dict(point.values)), **meets, **_outcome(point.metrics)}

    return {
        "time_unit": sweep.model.time_unit,
        "settings": _settings(sweep.points[0].metrics.settings),
        "requirements": [str(requirement) for requirement in sweep.requirements],
        "points": (described(point) for point in sweep.points),
        "best": None if sweep.best is None else described(sweep.best),
        "notes": sweep.notes,
    }


def _advice(advice: WarmupAdvice) -> Json:
    return {
        "time_unit": advice.model.time_unit,
        "settings": _settings(advice.settings),
        "warmup": advice.warmup,
        "message": advice.message,
        "notes": advice.model._warnings,
        "series": {advice.level: _series(advice.curve)},
    }


def _loads(loads: Loads) -> Json:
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
