"""The replications that a search has run at each point, all on the same seeds."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from qsim.model import ModelError
from qsim.study.analysis.estimates import Floats, summarise
from qsim.study.optimizing.problem import Problem
from qsim.study.optimizing.space import Point
from qsim.study.requirement import Requirement, requirements_of
from qsim.study.running.checkpoint import Checkpoint
from qsim.study.running.experiment import Experiment, RunSpec
from qsim.study.running.plan import Plan
from qsim.study.running.pool import WorkerPool
from qsim.study.sweeps import label_of

_NO_VALUE = 1e6  # times a bound: the slack of a figure that has none


class Trial:
    """One point. `costs` is the objective of each replication, turned so that lower is better.

    For each figure that a requirement bounds, `slack` is how far its mean is on the right side,
    `spread` its standard deviation, and `scale` a size to set a shortfall against.
    """

    def __init__(self, point: Point, experiment: Experiment, problem: Problem) -> None:
        self.point, self.experiment = point, experiment
        model, names = experiment.spec.model, experiment.record.names
        known = problem.known_costs([point])
        self._cost = known[0] if known is not None else None
        self._sign, self._column = (
            problem.sign,
            0 if known is not None else names.index(problem.metric),
        )
        self._bounds = [
            (each, [*map(names.index, each._matches(model, names))])
            for each in requirements_of(model, problem.require)
        ]
        self.scale = np.array([abs(r.bound) or 1 for r, found in self._bounds for _ in found])
        self.costs: Floats = np.empty(0)
        self.slack = self.spread = self.costs

    def __len__(self) -> int:
        return len(self.costs)

    def read(self) -> None:
        """Take in the replications that have been run."""
        rows = self.experiment.record.values.columns()
        parts = [self._slacks(each, rows[:, columns]) for each, columns in self._bounds]
        self._rows = np.column_stack([np.empty((len(rows), 0)), *parts])
        found = summarise(self._rows, 0.95)
        self.slack = np.where(found.n > 0, found.mean, _NO_VALUE * self.scale)
        self.spread = np.nan_to_num(found.sd)
        is_known = self._cost is not None
        self.costs = (
            np.full(len(rows), self._cost) if is_known else self._sign * rows[:, self._column]
        )

    @staticmethod
    def _slacks(requirement: Requirement, rows: Floats) -> Floats:
        """A requirement passes over a match with no value, but is missed if none has one."""
        size = abs(requirement.bound) or 1
        if np.isnan(rows).all():
            return np.full(rows.shape, -_NO_VALUE * size)
        strictly = 1e-12 * size * ("=" not in requirement.operator)
        return requirement._sign * (rows - requirement.bound) - strictly

    def effect_from(self, start: "Trial") -> Floats:
        """The change in the cost and in each slack, on the seeds that both have run."""
        count = min(len(self), len(start))
        own, other = (np.column_stack([t.costs[:count], t._rows[:count]]) for t in (self, start))
        return np.asarray(np.nan_to_num(own - other).mean(axis=0))

    def cost(self, count: int | None = None) -> float:
        """The mean over the first replications; inf if the objective has no value."""
        known = self.costs[:count][~np.isnan(self.costs[:count])]
        return float(known.mean()) if known.size else math.inf


class Trials(dict[Point, Trial]):
    """`failures` has the points at which the model is invalid or its run ends in an error."""

    pool: WorkerPool

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self._problem, self._plan, self._step = problem, plan, 0
        self.failures: dict[Point, str] = {}
        self.spent = 0
        self.first = self._experiment(problem.start)
        self.is_random = self.first.record.is_random

    def _experiment(self, point: Point) -> Experiment:
        problem = self._problem
        if problem.is_known:
            model, metrics = problem.with_values(point), problem.metrics[1:] or ["run.time"]
        else:
            model, metrics = problem.model_at(point), problem.metrics
        spec = RunSpec(model, metrics, native_streams=True, engine=self._plan.engine)
        return Experiment(spec, label_of(problem.space.values(point)))

    def count(self, point: Point) -> int:
        return len(self[point]) if point in self else 0

    def run(self, counts: Mapping[Point, int]) -> None:
        """Bring these points up to their numbers of replications."""
        trials = []
        for point in counts:
            try:
                trials.append(
                    self[point]
                    if point in self
                    else Trial(point, self._experiment(point), self._problem)
                )
            except ModelError as error:
                self.failures[point] = str(error)
        self.spent += sum(counts[trial.point] - len(trial) for trial in trials)
        try:
            self._fill({trial.experiment: counts[trial.point] for trial in trials})
        except ModelError:  # which leaves all of them part-run, so each starts again on its own
            trials = [each for trial in trials if (each := self._alone(trial.point, counts))]
        for trial in trials:
            trial.read()
            self[trial.point] = trial

    def _alone(self, point: Point, counts: Mapping[Point, int]) -> Trial | None:
        trial = Trial(point, self._experiment(point), self._problem)
        try:
            self._fill({trial.experiment: counts[point]})
        except ModelError as error:
            self.failures[point] = str(error)
            self.pop(point, None)
            return None
        trial.read()
        return trial

    def _fill(self, counts: dict[Experiment, int]) -> None:
        """A search repeats its steps exactly, so each step has a checkpoint of its own."""
        self._step += 1
        if self._plan.checkpoint is not None and counts:
            folder = Path(self._plan.checkpoint, f"step-{self._step}")
            self.pool.checkpoint = Checkpoint(folder, list(counts))
        self.pool.fill(counts)
