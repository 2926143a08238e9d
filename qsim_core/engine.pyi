from collections.abc import Iterable, Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "LEVEL_FIGURES",
    "NODE_FIGURES",
    "NODE_LEVELS",
    "NODE_TALLIES",
    "OUTCOMES",
    "POOLED_PARTS",
    "PROBLEMS",
    "TALLY_FIGURES",
    "Engine",
    "RunError",
]

NODE_FIGURES: dict[str, dict[str, str]]
NODE_LEVELS: dict[str, dict[str, int]]
NODE_TALLIES: dict[str, dict[str, int]]
PROBLEMS: tuple[str, ...]
LEVEL_FIGURES: tuple[str, ...]
TALLY_FIGURES: tuple[str, ...]
POOLED_PARTS: tuple[str, ...]
OUTCOMES: tuple[str, ...]

class RunError(Exception): ...

@final
class Engine:
    def __new__(cls, tables: dict[str, Any]) -> Self: ...
    def open_rows(self, count: int) -> None: ...
    def take_rows(self) -> tuple[Any, Any, Any, Any, Any, Any]: ...
    def take_log(self) -> NDArray[np.void]: ...
    def replicate(self, first_seed: int, budget: int) -> bool: ...
    @property
    def progress(self) -> float: ...
    @property
    def now(self) -> float: ...
    def start(self, seed: int) -> None: ...
    def step(self, until: float, budget: int) -> bool: ...
    def record(self) -> None: ...
    def reset_statistics(self) -> None: ...
    def adjust(self, node: int, amount: int) -> None: ...
    def replace_time(
        self, node: int, values: Iterable[Any], value: int, weights: Sequence[float]
    ) -> None: ...
