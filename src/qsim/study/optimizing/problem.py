"""What is to be optimised, checked before anything runs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from qsim import expr
from qsim.lowering import lower
from qsim.model import Model, ModelError
from qsim.study.analysis.estimates import Floats
from qsim.study.errors import StudyError, errors_labelled
from qsim.study.optimizing.space import Point, Space
from qsim.study.requirement import bound_doubts, requirements_of
from qsim.study.sweeps import label_of

_FIRST_SAMPLE = 200


class Problem:
    """`metric` holds the objective, and `sign` is 1 if lower is better."""

    def __init__(
        self,
        model: Model,
        vary: Mapping[str, Iterable[Any] | str],
        minimize: str | None,
        maximize: str | None,
        require: Sequence[str],
        conditions: Sequence[str],
    ) -> None:
        if (minimize is None) == (maximize is None):
            raise StudyError("give one objective: minimize (--minimize) or maximize (--maximize)")
        self.model, self.space = model, Space(model, vary, conditions)
        self.objective, self.sign = str(minimize or maximize or "").strip(), 1 if minimize else -1
        self.require, self.requirements = require, requirements_of(model, require)
        self.random = np.random.default_rng(model.run.seed)
        self._tree: expr.Expr | None = None
        self.metric = model._synonyms.reported(self.objective)
        if not self._is_metric(self.metric):
            self._tree = self.space.formula(self.objective, "the objective")
            if not expr.figures_in(self._tree):
                raise StudyError(f"the objective {self.objective!r} is the same at every point")
            taken = {*model.measures, *model.variables, *(node.name for node in model.nodes)}
            self.metric = next(
                n for k in range(len(taken) + 1) if (n := "objective" + "_" * k) not in taken
            )
        self.is_known = self._tree is not None and not self.space.metrics_in(self._tree)
        """Whether it takes no run to tell the objective."""
        self.metrics = [self.metric, *(each.metric for each in self.requirements)]
        self.start = self._checked_start()

    def _is_metric(self, name: str) -> bool:
        try:
            return "*" not in name and bool(lower(self.model, [name]).names)
        except (LookupError, ModelError):
            return False

    def _checked_start(self) -> Point:
        """An allowed point. The model must also be valid at each range's ends, and a step in."""
        space, random = self.space, self.random
        points = space.sample(2, random) or space.sample(_FIRST_SAMPLE, random)
        if not (points := points or space.every_point(10**6) or []):
            raise StudyError(f"no point was found that keeps {' and '.join(space.conditions)}")
        reads = self.space.metrics_in(self._tree) if self._tree else [self.metric]
        plain = self.with_values(points[0])
        lower(plain, [name for name in reads if name != "run.window"])
        program = lower(self.model_at(points[0]), self.metrics)
        for doubt in bound_doubts(self.requirements, plain, program.figures):
            raise StudyError(doubt)
        for axis, size in enumerate(space.sizes.tolist()):
            for place in {0, min(1, size - 1), size - 1} if space.is_ordered[axis] else range(size):
                ends = ((*each[:axis], place, *each[axis + 1 :]) for each in points)
                self._check_any([*filter(None, (space.mended(e, random, axis) for e in ends))])
        return points[0]

    def _check_any(self, points: Sequence[Point]) -> None:
        """One valid point is enough, since two values may be wrong only together."""
        for count, point in enumerate(points, 1):
            try:
                self.with_values(point)
            except ModelError:
                if count == len(points):
                    raise
            else:
                return

    def _with(self, values: Mapping[str, Any], **more: Any) -> Model:
        with errors_labelled(label_of(values)):
            return self.model.with_values({**values, **more})

    def with_values(self, point: Point) -> Model:
        return self._with(self.space.values(point))

    def model_at(self, point: Point, more: Mapping[str, Any] = {}) -> Model:
        """The model with these values, and with the objective as a measure if it is a formula."""
        values = self.space.values(point)
        if self._tree is not None:
            text = self.space.written_out(self.objective, [*map(repr, values.values())])
            more = {**more, f"measures.{self.metric}": {"formula": text}}
        return self._with(values, **more)

    @property
    def is_formula(self) -> bool:
        return self._tree is not None

    def known_costs(self, points: Sequence[Point]) -> Floats | None:
        """The objective times `sign`, if it is known."""
        if self._tree is None or not self.is_known:
            return None
        rows = np.array(points, np.int64).reshape(-1, len(self.space.axes))
        return self.sign * self.space.work_out(self._tree, rows)
