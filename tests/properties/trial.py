"""A generated model, and its runs."""

from functools import cached_property
from random import Random

import numpy as np

import qsim as q
from qsim.lowering import lower

from .generator.network import generate
from .generator.quantities import in_unit

# The generator does not rule these out: a count that is never reached, a loop that takes no time.
ENDLESS = ("the run has not ended", "nothing will move again", "the clock cannot advance")


class Endless(Exception):
    """The model has no end, so there are no figures to check."""


class Run:
    """Figures, problems, the log and sampled levels, all from one pass of the engine."""

    def __init__(self, model, metrics=None, *, grid=None, log=False):
        program = lower(model, metrics, None if grid is None else ["*"], grid, log=log)
        seeds, batches = range(model.run.seed, model.run.seed + 1), []
        try:
            block = program.runner().run(seeds, log=batches.append if log else None)
        except q.ModelError as error:
            if any(words in str(error) for words in ENDLESS):
                raise Endless(error) from error
            raise
        self.program, self.batches, self.problems = program, batches, program.problems(block)
        self.figures = dict(zip(program.names, block.values[0].tolist(), strict=True))
        self.series = dict(zip(program.series_names, block.series[0], strict=True))

    @cached_property
    def visits(self):
        """For each node, its rows of the log."""
        log = {key: np.concatenate([rows[key] for rows in self.batches]) for key in self.batches[0]}
        log["outcome"] = np.array(self.program.outcomes)[log["outcome"]]
        names, visits = self.program.nodes, {name: [] for name in self.program.nodes}
        for row in zip(*(column.tolist() for column in log.values()), strict=True):
            visit = dict(zip(log, row, strict=True))
            visits[names[visit["node"]]].append(visit)
        return visits

    @property
    def deadlocks(self):
        return [problem for problem in self.problems if problem.kind == "deadlock"]


class Trial:
    def __init__(self, pick, random):
        self.scalable, self.random = generate(pick, random), random
        self.data = in_unit(self.scalable)
        self.nodes = {node["name"]: node for node in self.data["nodes"]}

    @classmethod
    def numbered(cls, number):
        """Even numbers have only constant times."""
        return cls(Random(number).choice, random=bool(number % 2))

    def __repr__(self):
        return repr(self.data)

    def of_type(self, *types):
        return {name: node for name, node in self.nodes.items() if node["type"] in types}

    @cached_property
    def model(self):
        return q.Model.from_dict(self.data)

    @cached_property
    def run(self):
        return Run(self.model)

    @property
    def end(self):
        return self.run.figures["run.time"]

    @cached_property
    def grid(self):
        """Irrational steps, so that samples fall between the instants at which things coincide."""
        return (self.end or 1) * np.arange(1, 41) / 29 / np.sqrt(2)

    @cached_property
    def watched(self):
        """The same run, logged and sampled."""
        return Run(self.model, grid=self.grid, log=True)

    def until(self, time):
        model = self.model.with_values({"run.until": time, "run.warmup": 0})
        return Run(model, ["run.time"], log=True)
