"""One model's share of a study: how to run it, and the rows gathered so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event

from qsim.lowering import Block, Program, Runner, lower
from qsim.model import Model
from qsim.study.estimates import Floats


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

    def run(
        self,
        runner: Runner,
        seeds: range,
        stop: Event | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Block:
        if self.batches:
            return runner.batches(seeds.start, self.batches, stop, progress)
        return runner.run(seeds, stop, progress)


class Experiment:
    """Gathers the blocks of consecutive seeds, in whatever order they finish."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.program = recipe.lower()
        self.replications = 0
        self._blocks: dict[int, Block] = {}

    def extend(self, replications: int) -> range:
        """The seeds that bring the experiment up to `replications`."""
        first = self.recipe.model.run.seed
        seeds = range(first + self.replications, first + replications)
        self.replications = replications
        return seeds

    def add(self, seeds: range, block: Block) -> None:
        self._blocks[seeds.start] = block

    def rows(self) -> Block:
        """Everything gathered, in seed order."""
        starts = sorted(self._blocks)
        if len(starts) > 1:
            self._blocks = {starts[0]: Block.merge([self._blocks[start] for start in starts])}
        return self._blocks[starts[0]]


Chunk = tuple[Experiment, range]
