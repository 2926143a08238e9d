"""A model, lowered and ready to run."""

from collections.abc import Iterable

from qsim.lowering.engines import EVENT_LOOP, EngineChoice, choose_engine
from qsim.lowering.outputs.block import Block
from qsim.lowering.outputs.catalog import Figure
from qsim.lowering.outputs.output_plan import OutputPlan
from qsim.lowering.outputs.pooling import pooled_figures
from qsim.lowering.outputs.problems import Problem, problems
from qsim.lowering.rows.context import Row
from qsim.lowering.rows.labels import Labels
from qsim.lowering.rows.ticks import Floats
from qsim.lowering.running.runner import Runner
from qsim.lowering.tables import ModelTables, all_tables, network
from qsim.model import Model
from qsim.model.garbage import uncollected
from qsim_core.engine import ACTIVITIES, OUTCOMES, TOPICS


class Program:
    """The tables for the core, and what is needed to read its rows."""

    outcomes, topics, activities = OUTCOMES, TOPICS, ACTIVITIES

    def __init__(
        self,
        network: ModelTables,
        outputs: OutputPlan,
        tables: Row,
        grid: Floats | None,
        choice: EngineChoice = EVENT_LOOP,
    ) -> None:
        self.choice = choice
        self.context, self.tables, self.grid, self._outputs = network.context, tables, grid, outputs
        self.model = self.context.model
        self.names, self.series_names = outputs.names, outputs.series_names
        self.overall = outputs.overall
        self.is_random = self.context.values.is_random
        self.kinds = self.context.labels.kinds

    @property
    def nodes(self) -> list[str]:
        return list(self.context.index)

    @property
    def figures(self) -> tuple[Figure, ...]:
        return self._outputs.figures

    @property
    def row_bytes(self) -> int:
        width = len(self.names) + (len(self.overall.given) if self.overall else 0)
        return 8 * (width + len(self.series_names) * len(self.tables["grid"]))

    def runner(self, most_jobs: int | None = None) -> Runner:
        """A new engine, for one thread."""
        return Runner(self.context, self.tables, self._outputs, most_jobs)

    def pooled(self, block: Block) -> dict[str, float]:
        return pooled_figures(self._outputs.tallies(), block)

    def problems(self, block: Block) -> list[Problem]:
        return list(problems(self.model, block))


@uncollected()
def lower(
    model: Model,
    metrics: Iterable[str] | None = None,
    series: Iterable[str] | None = None,
    grid: Floats | None = None,
    *,
    log: bool = False,
    native_streams: bool = False,
    engine: str = "auto",
) -> Program:
    """`metrics` and `series` are patterns. `native_streams` overrides the model's generator.

    `engine` is "auto" or "events". Only the event loop writes a log.
    """
    lowered = network(model, Labels(model), stepped=False)
    choice = EVENT_LOOP if log or engine == "events" else choose_engine(lowered)
    outputs = OutputPlan(lowered.context.labels, metrics, series)
    tables = all_tables(lowered, outputs, grid, log=log)
    tables["shared_generator"] &= not native_streams
    tables["groups"] = choice.groups
    return Program(lowered, outputs, tables, grid, choice)
