"""A generated model, and its runs."""

from functools import cached_property

import numpy as np

import qsim as q
from qsim.lowering import lower

from .generator.quantities import Time, in_unit, times_in

ENDLESS = ("the run has not ended", "nothing will move again", "start again for ever")


class Endless(Exception):
    """The count that should end the run is never reached, or the model never empties."""


class Run:
    """Figures, problems, the log and sampled levels, all from one pass of the engine."""

    def __init__(self, model, metrics=None, *, grid=None, log=False, engine="events"):
        program = lower(
            model, metrics, None if grid is None else ["*"], grid, log=log, engine=engine
        )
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
    """A model that turns out to have no end is given a time to end at."""

    def __init__(self, scalable, random):
        self.random, self.missed_end = random, None
        try:
            self.load(scalable)
        except Endless:
            self.missed_end, settings = scalable["run"]["until"], scalable["run"]
            until = Time(round(settings.get("warmup", 0) + 10, 10))
            self.load(scalable | {"run": settings | {"until": until}})

    def load(self, scalable):
        self.scalable, self.data = scalable, in_unit(scalable)
        self.nodes = {node["name"]: node for node in self.data["nodes"]}
        self.model = q.Model.from_dict(self.data)
        # Irrational steps, so that samples fall between the instants at which things coincide.
        self.grid = np.arange(1, 61) * max(times_in(scalable), default=1) / np.sqrt(500)
        self.run = Run(self.model, grid=self.grid, log=True)
        self.end = self.run.figures["run.time"]

    def of_type(self, *types):
        return {name: node for name, node in self.nodes.items() if node["type"] in types}

    def until(self, time):
        model = self.model.with_values({"run.until": time, "run.warmup": 0})
        return Run(model, ["run.time"], log=True)
