"""The model files and the command that repeat a result."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from qsim.formats import json, yaml
from qsim.model import Model
from qsim.model.fields.loaded import by_name
from qsim.report.text import as_typed
from qsim.report.tidy import Simulated
from qsim.study.comparison import Comparison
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


def reproduction(thing: Simulated | Comparison | Sweep) -> Reproduction | None:
    """How to repeat a result. The files hold the run settings, and name their traces.

    None if no file can: for a stepped simulation, or a model with Python functions.
    """
    if getattr(thing, "_stepped", False) or any(model._functions for model in _models(thing)):
        return None
    first: Simulated
    match thing:
        case Comparison():
            first = thing.scenarios[thing.base]
            files, words = _comparison(thing)
        case Sweep():
            first = thing.points[0].metrics
            files = [_file("model", thing.model, first.settings)]
            words = ["sweep", files[0].name, *_sweep_flags(thing)]
        case _:
            first = thing
            files = [_file("model", thing.model, thing.settings)]
            words = ["run", files[0].name]
    return Reproduction(first.version, files, shlex.join(["qsim", *words, *_flags(first.settings)]))


def _models(thing: Simulated | Comparison | Sweep) -> list[Model]:
    if isinstance(thing, Comparison):
        return [study.model for study in thing.scenarios.values()]
    points = thing.points if isinstance(thing, Sweep) else ()
    return [thing.model, *(point.metrics.model for point in points)]


def _file(stem: str, model: Model, settings: Settings) -> ModelFile:
    used = ("until", "warmup", "replications", "seed")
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
    for requirement in sweep.requirements:
        yield from ("--require", str(requirement))


def _flags(settings: Settings) -> Iterator[str]:
    if settings.batches:
        yield from ("--batches", str(settings.batches))
    if settings.confidence != CONFIDENCE:
        yield from ("--confidence", str(settings.confidence))
