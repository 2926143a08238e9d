"""The rows of a study, left in the chunks that the workers made."""

from bisect import insort
from collections.abc import Iterator
from operator import itemgetter

import numpy as np

from qsim.lowering.rows.ticks import Floats

_PIECE = 2**16  # numbers


class ChunkedRows:
    """Several arrays, with a row per replication, that are read as one.

    Joining them up front would double the memory, on one thread while the others wait.
    """

    def __init__(self, rows: Floats | None = None) -> None:
        self._parts: list[tuple[int, Floats]] = []
        self._count = 0
        if rows is not None:
            self.add(0, rows)

    def __len__(self) -> int:
        return self._count

    def add(self, first_seed: int, rows: Floats) -> None:
        insort(self._parts, (first_seed, rows), key=itemgetter(0))
        self._count += len(rows)

    def columns(self, chosen: int | slice | list[int] = slice(None)) -> Floats:
        """A copy of these columns, by default all, in the order of the seeds."""
        return np.concatenate([rows[:, chosen] for _, rows in self._parts])

    @property
    def shape(self) -> tuple[int, ...]:
        return self._count, *self._parts[0][1].shape[1:]

    def pieces(self) -> Iterator[Floats]:
        """All the numbers in row order, a few at a time."""
        for _, rows in self._parts:
            flat = rows.reshape(-1)
            yield from (flat[start : start + _PIECE] for start in range(0, len(flat), _PIECE))

    def first_row(self) -> Floats:
        row: Floats = self._parts[0][1][0]
        return row
