"""One model's share of a study: how to run it, and the rows gathered so far."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from qsim.lowering import Block, Program, Runner, lower
from qsim.model import Model
from qsim.study.errors import blamed
from qsim.study.estimates import Floats
from qsim.study.record import FreshRecord


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that decides the rows of a range of seeds. This is what travels to a worker."""

    model: Model
    metrics: Sequence[str] | None = None
    series: Sequence[str] | None = None
    grid: Floats | None = None
    native_streams: bool = False
    batches: int | None = None

    def lower(self) -> Program:
        return lower(
            self.model, self.metrics, self.series, self.grid, native_streams=self.native_streams
        )

    @cached_property
    def pickled(self) -> bytes:
        return pickle.dumps(self)

    def run(
        self,
        runner: Runner,
        seeds: range,
        stop: Callable[[], bool] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Block:
        if self.batches:
            return runner.batches(seeds.start, self.batches, stop, progress)
        return runner.run(seeds, stop, progress)


class Experiment:
    """A recipe, lowered, and the record of its replications so far."""

    def __init__(self, recipe: Recipe, label: str | None) -> None:
        self.recipe = recipe
        self.label = label
        with blamed(label):
            self.record = FreshRecord(recipe.lower())
        self.replications = 0

    @property
    def program(self) -> Program:
        return self.record.program

    def extend(self, replications: int) -> range:
        """The seeds that bring the experiment up to `replications`."""
        first = self.recipe.model.run.seed
        seeds = range(first + self.replications, first + replications)
        self.replications = replications
        return seeds


Chunk = tuple[Experiment, range]
