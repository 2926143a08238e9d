"""A study at each point of a grid of values."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from qsim.lowering import lower
from qsim.model import Model
from qsim.study.display import Plotted
from qsim.study.errors import StudyError, errors_labelled
from qsim.study.notes import lack_intervals, merged_notes, warn
from qsim.study.ranges import MOST_POINTS
from qsim.study.requirement import Requirement, bound_doubts, pooled_doubts, requirements_of
from qsim.study.running.plan import Patterns, Plan, as_list, require_model
from qsim.study.runs import run_studies
from qsim.study.study import Study


@dataclass(frozen=True, eq=False)
class Point:
    """The `values` that were set, by path, and the study of the model with them."""

    values: Mapping[str, Any]
    metrics: Study


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Plotted):
    """The points of the grid, the last path varying fastest."""

    model: Model
    points: tuple[Point, ...]
    requirements: tuple[Requirement, ...] = ()
    notes: tuple[str, ...] = ()
    _require: tuple[str, ...] | None = None
    """As they were typed, since a bound may use a parameter that varies."""

    _kind = "sweep"
    _plots = ("sweep",)

    @cached_property
    def best(self) -> Point | None:
        """The first point whose whole intervals meet the requirements, if any were given."""
        return next(filter(self._meets, self.points), None) if self.requirements else None

    def _meets(self, point: Point) -> bool:
        return all(each._holds(point.metrics) for each in self._requirements_at(point))

    def _requirements_at(self, point: Point) -> tuple[Requirement, ...]:
        if self._require is None:
            return self.requirements
        return requirements_of(point.metrics.model, self._require)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.points)} points>"


def sweep(
    model: Model,
    vary: Mapping[str, Iterable[Any]],
    *,
    require: Patterns | None = None,
    **options: Any,
) -> Sweep:
    """Study `model` at every combination of the values that `vary` lists by parameter or path.

    `require` is one or more bounds such as "desk.wait.mean<=2", beside the model's targets; list
    the values cheapest first, and `best` is the least that is enough. The options are those of
    `replicate`. All points use the same seeds.
    """
    plan, model = Plan.from_keywords(options), require_model(model)
    texts = tuple(as_list(require) or ())
    requirements = requirements_of(model, texts)
    grid = _grid(vary)
    labels = [label_of(values) for values in grid]
    models = []
    for values, label in zip(grid, labels, strict=True):
        with errors_labelled(label):
            models.append(plan.applied(model, values))
    required = [requirement.metric for requirement in requirements]
    # A mistyped name should not wait for the end of the sweep.
    figures = lower(models[0], required).figures if required else ()
    plan.keep(required)
    studies = run_studies(models, plan, labels)
    notes = merged_notes(dict(zip(labels, studies, strict=True)))
    if requirements and lack_intervals(studies):
        notes.append("one replication gives no interval, so no point can meet a requirement")
    notes += (n for n in bound_doubts(requirements, models[0], figures) if n not in notes)
    swept = Sweep(model, tuple(map(Point, grid, studies)), requirements, (), texts)
    if best := swept.best:
        subject = f"the best point, {label_of(best.values)},"
        notes += pooled_doubts(swept._requirements_at(best), best.metrics, subject)
    warn(notes)
    return replace(swept, notes=tuple(notes))


def _grid(vary: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    if not isinstance(vary, Mapping) or not vary:
        raise StudyError("a sweep needs something to vary, as in {'desk.units': [2, 3]}")
    axes = [listed_values(path, values) for path, values in vary.items()]
    if math.prod(map(len, axes)) > MOST_POINTS:
        raise StudyError(f"a sweep may have up to {MOST_POINTS:,} points, and this one has more")
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*axes)]


def listed_values(path: str, values: Iterable[Any]) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
    axis = list(itertools.islice(values, MOST_POINTS + 1)) if is_list else []
    if not axis:
        raise StudyError(f"{path} needs a list of values to try, not {values!r}")
    return [value.item() if isinstance(value, np.generic) else value for value in axis]


def label_of(values: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{path}={getattr(value, '__name__', value)}" for path, value in values.items()
    )
