"""The model files and the command that repeat a result."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from qsim.formats import json, yaml
from qsim.model import Model
from qsim.model.fields.loaded import by_name
from qsim.report.text import as_typed
from qsim.report.tidy import Reportable, Simulated
from qsim.study.comparison import Comparison
from qsim.study.optimizing.result import Optimization
from qsim.study.sensitivity import Sensitivity
from qsim.study.settings import CONFIDENCE, Settings
from qsim.study.sweeps import Sweep

_MOST_NODES_IN_YAML = 200  # beyond which YAML is slow to write and to read


class ModelFile(NamedTuple):
    name: str
    text: str


class Reproduction(NamedTuple):
    version: str
    files: list[ModelFile]
    command: str


def reproduction(thing: Reportable) -> Reproduction | None:
    """How to repeat a simulated result. The files hold the run settings, and name their traces.

    None if no file can: for a stepped simulation, or a model with Python functions.
    """
    outcomes = _outcomes(thing)
    if (
        not outcomes
        or getattr(thing, "_stepped", False)
        or any(o.model._functions for o in outcomes)
    ):
        return None
    first = outcomes[0]
    match thing:
        case Comparison():
            files, words = _comparison(thing)
        case Sweep():
            files = [_file("model", thing.model, first.settings)]
            words = ["sweep", files[0].name, *_sweep_flags(thing)]
        case Optimization():
            files = [_file("model", thing.model, None)]
            words = ["optimize", files[0].name, *_search_flags(thing)]
        case Sensitivity():
            files = [_file("model", thing.model, first.settings)]
            words = ["sensitivity", files[0].name, *_move_flags(thing)]
        case _:
            files = [_file("model", first.model, first.settings)]
            words = ["run", files[0].name]
    return Reproduction(first.version, files, shlex.join(["qsim", *words, *_flags(first.settings)]))


def _outcomes(thing: Reportable) -> list[Simulated]:
    match thing:
        case Comparison():
            return [*thing.scenarios.values()]
        case Sweep():
            return [point.metrics for point in thing.points]
        case Optimization():
            return [thing._shown.metrics]
        case Sensitivity():
            return [thing.base]
    return [thing] if isinstance(thing, Simulated) else []


def _file(stem: str, model: Model, settings: Settings | None) -> ModelFile:
    used = ("until", "warmup", "replications", "seed")
    if settings is not None:
        model = model.with_values({f"run.{name}": getattr(settings, name) for name in used})
    data = model._to_data(by_name)
    if len(model.nodes) > _MOST_NODES_IN_YAML:
        return ModelFile(f"{stem}.json", json.dumps(data))
    return ModelFile(f"{stem}.yaml", yaml.dumps(data))


def _comparison(comparison: Comparison) -> tuple[list[ModelFile], list[str]]:
    """A scenario of the base model goes by its name; any other model gets a file."""
    (_, base), *others = comparison.scenarios.items()
    files = [_file("model", base.model, base.settings)]
    words = ["compare", files[0].name]
    for number, (name, study) in enumerate(others, 2):
        changes = base.model.scenarios.get(name)
        if changes is not None and base.model.with_values(changes) == study.model:
            words.append(name)
        else:
            files.append(_file(f"model-{number}", study.model, study.settings))
            words.append(files[-1].name)
    return files, words


def _sweep_flags(sweep: Sweep) -> Iterator[str]:
    for path in sweep.points[0].values:
        values = dict.fromkeys(as_typed(point.values[path]) for point in sweep.points)
        yield from ("--vary", f"{path}={','.join(values)}")
    for requirement in sweep.requirements if sweep._require is None else sweep._require:
        yield from ("--require", str(requirement))


def _search_flags(result: Optimization) -> Iterator[str]:
    problem = result._course.problem
    for path, values in problem.space.given.items():
        yield from ("--vary", f"{path}={','.join(map(as_typed, values))}")
    yield from ("--minimize" if problem.sign > 0 else "--maximize", problem.objective)
    for flag, texts in (("--require", problem.require), ("--subject-to", problem.space.conditions)):
        yield from (word for text in texts for word in (flag, text))
    yield from ("--budget", str(result._course.budget))


def _move_flags(result: Sensitivity) -> Iterator[str]:
    yield from (word for name in result.base._asked for word in ("--metrics", name))
    if result._by is not None:
        yield from ("--by", str(result._by))
    for path, ends in result.inputs.items() if result._by is None else ():
        yield from ("--vary", f"{path}={','.join(map(as_typed, ends))}")


def _flags(settings: Settings) -> Iterator[str]:
    if settings.batches:
        yield from ("--batches", str(settings.batches))
    if settings.confidence != CONFIDENCE:
        yield from ("--confidence", str(settings.confidence))
