"""The rows of figures behind a result or a study, with what the engine says about them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from qsim.lowering import Block, Figure, Problem, Program
from qsim.study.estimates import Floats
from qsim.study.stack import Stack
from qsim.version import __version__

MOST_ROW_BYTES = 2 * 10**9  # of one study, comparison or sweep


@dataclass(frozen=True)
class StoredRecord:
    """A record as plain data, which needs no engine and so outlives its version."""

    version: str
    is_random: bool
    names: tuple[str, ...]
    values: Stack
    series_names: tuple[str, ...]
    grid: Floats | None
    series: Stack
    figures: tuple[Figure, ...]
    pooled: dict[str, float]
    problems: tuple[Problem, ...]


class FreshRecord:
    """The same attributes straight from the engine; the costly ones wait until they are read."""

    version = __version__

    def __init__(self, program: Program, blocks: Sequence[Block]) -> None:
        self._program = program
        self._blocks = blocks
        self.is_random = program.is_random
        self.names = program.names
        self.values = Stack([block.values for block in blocks])
        self.series_names = program.series_names
        self.grid = program.grid
        self.series = Stack([block.series for block in blocks])

    @property
    def figures(self) -> tuple[Figure, ...]:
        return self._program.figures

    @cached_property
    def pooled(self) -> dict[str, float]:
        return self._program.pooled(self._totals)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(self._program.problems(self._totals))

    @cached_property
    def _totals(self) -> Block:
        """What adds up over the blocks, without their figures."""
        return Block.merge(
            [b._replace(values=b.values[:, :0], series=b.series[:, :0]) for b in self._blocks]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredRecord, tuple(getattr(self, field.name) for field in fields(StoredRecord))


Record = FreshRecord | StoredRecord
