"""The rows of a study, left in the chunks that the workers made."""

from collections.abc import Sequence

import numpy as np

from qsim.study.estimates import Floats


class Stack:
    """Arrays with a row per replication, read as one.

    Joining them up front would double the memory, on one thread while the others wait.
    """

    def __init__(self, parts: Sequence[Floats]) -> None:
        self._parts = parts

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def columns(self, chosen: int | slice | list[int] = slice(None)) -> Floats:
        """A copy of these columns, by default all."""
        return np.concatenate([part[:, chosen] for part in self._parts])
