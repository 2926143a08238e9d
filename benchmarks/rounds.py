"""Best-of-several timing. Rivals take turns, so that a busy moment cannot favour one of them."""

import gc
import math
import time
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from benchmarks.parts import Work

Name = TypeVar("Name", bound=Hashable)


def seconds_per_unit(work: Work) -> float:
    gc.collect()  # or this work pays for the garbage of the last
    start = time.perf_counter()
    units = work()
    return (time.perf_counter() - start) / units


def best_of(rounds: int, readers: Mapping[Name, Callable[[], float]]) -> dict[Name, float]:
    best = dict.fromkeys(readers, math.inf)
    turns = [*readers] * rounds
    for name in track(turns, "Measuring", auto_refresh=False, console=Console(stderr=True)):
        best[name] = min(best[name], readers[name]())
    return best
