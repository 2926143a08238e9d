"""A model, lowered and ready to run."""

from collections.abc import Iterable

from qsim.lowering.block import Block
from qsim.lowering.catalog import Figure
from qsim.lowering.draft import Row
from qsim.lowering.labels import Labels
from qsim.lowering.pooling import pooled_figures
from qsim.lowering.problems import Problem, problems
from qsim.lowering.runner import Runner
from qsim.lowering.sheet import Sheet
from qsim.lowering.tables import Network, all_tables, network
from qsim.lowering.ticks import Floats
from qsim.model import Model
from qsim.model.garbage import uncollected
from qsim_core.engine import OUTCOMES


class Program:
    """The tables for the core, and what is needed to read its rows."""

    outcomes = OUTCOMES

    def __init__(self, network: Network, sheet: Sheet, tables: Row, grid: Floats | None) -> None:
        self.draft, self.tables, self.grid, self._sheet = network.draft, tables, grid, sheet
        self.model = self.draft.model
        self.names, self.series_names = sheet.names, sheet.series_names
        self.is_random = self.draft.values.is_random
        self.kinds = self.draft.labels.kinds

    @property
    def nodes(self) -> list[str]:
        return list(self.draft.index)

    @property
    def figures(self) -> tuple[Figure, ...]:
        return self._sheet.figures

    @property
    def row_bytes(self) -> int:
        return 8 * (len(self.names) + len(self.series_names) * len(self.tables["grid"]))

    def runner(self) -> Runner:
        """A new engine, for one thread."""
        return Runner(self.draft, self.tables)

    def pooled(self, block: Block) -> dict[str, float]:
        return pooled_figures(self._sheet.tallies(), block)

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
) -> Program:
    """`metrics` and `series` are patterns. `native_streams` overrides the model's generator."""
    lowered = network(model, Labels(model), stepped=False)
    sheet = Sheet(model, lowered.draft.labels.kinds_made, metrics, series)
    tables = all_tables(lowered, sheet, grid, log=log)
    tables["shared_generator"] &= not native_streams
    return Program(lowered, sheet, tables, grid)
