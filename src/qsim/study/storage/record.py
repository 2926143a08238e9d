"""The rows of figures behind a result or a study, with what the engine says about them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from qsim.lowering import Block, Figure, Problem, Program
from qsim.lowering.rows.ticks import Floats
from qsim.study.storage.rows import ChunkedRows
from qsim.version import __version__

MOST_ROW_BYTES = 2 * 10**9  # of one study, comparison or sweep
_MOST_UNMERGED = 32  # blocks; each has whole histograms, however few its replications

Shared = TypeVar("Shared", bound=Hashable)


class InputEffect(NamedTuple):
    """What the chance in the data behind a model's fits does to one figure."""

    half_width: float
    """With the simulation's own chance."""
    main: str | None
    """The field whose fit contributes most, if any has an effect."""
    share: float
    """Its share of what all fits contribute."""


@dataclass(frozen=True)
class StoredRecord:
    """A record as data alone. It needs no engine, so any version can read it."""

    version: str
    is_random: bool
    names: tuple[str, ...]
    values: ChunkedRows
    series_names: tuple[str, ...]
    grid: Floats | None
    series: ChunkedRows
    figures: tuple[Figure, ...]
    pooled: dict[str, float]
    problems: tuple[Problem, ...]


class FreshRecord:
    """The record of a study in this process, built from blocks that arrive in any order.

    `pooled` and `problems` are worked out when first read, which must be after the last block.
    """

    version = __version__

    def __init__(self, program: Program) -> None:
        self._program: Program | Callable[[], Program] = program
        self._totals: list[Block] = []
        self._lock = RLock()
        self._last_row: int | None = None
        self.is_random = program.is_random
        self.names, self.row_bytes = program.names, program.row_bytes
        self._overall, self._rows, self._derived = program.overall, ChunkedRows(), ChunkedRows()
        self.series_names = program.series_names
        self.grid = program.grid
        self.series = ChunkedRows()

    def add(self, first_seed: int, block: Block) -> None:
        totals = block._replace(values=block.values[:, :0], series=block.series[:, :0])
        with self._lock:
            self._rows.add(first_seed, block.values)
            self.series.add(first_seed, block.series)
            self._totals.append(totals)
            if len(self._rows) == self._last_row:
                _ = self.values, self.pooled, self.problems
                self.figures = _shared(self.figures)
                self._totals.clear()
                del self._program
            elif len(self._totals) > _MOST_UNMERGED:
                self._merged()

    @property
    def values(self) -> ChunkedRows:
        """A row for each replication, with stand-ins for the figures of all of them together."""
        if self._overall is None:
            return self._rows
        with self._lock:
            if len(self._derived) < len(self._rows):
                overall = self._overall
                pooled = self.program.pooled(self._merged()) if overall.has_percentiles else {}
                self._derived = ChunkedRows(overall.apply(self._rows.columns(), pooled))
            return self._derived

    def economize(self, rows: int, lower: Callable[[], Program]) -> None:
        """`lower` again for the first row, and drop program and histograms at `rows`."""
        self._last_row, self._program = rows, lower
        self.names = _shared(self.names)

    @property
    def program(self) -> Program:
        with self._lock:
            if not isinstance(self._program, Program):
                self._program = self._program()
            return self._program

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return self.program.figures

    @cached_property
    def pooled(self) -> dict[str, float]:
        with self._lock:
            found = self.program.pooled(self._merged())
        pooled = {name: found[name] for name in self.names if name in found}
        return dict(zip(_shared(tuple(pooled)), pooled.values(), strict=True))

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        with self._lock:
            return tuple(self.program.problems(self._merged()))

    def _merged(self) -> Block:
        self._totals = [Block.merge(self._totals)]
        return self._totals[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredRecord, tuple(getattr(self, field.name) for field in fields(StoredRecord))


@lru_cache(maxsize=6)
def _shared(value: Shared) -> Shared:
    """An equal value that was seen lately, so that the points of a sweep hold one between them."""
    return value


Record = FreshRecord | StoredRecord
