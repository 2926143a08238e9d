"""Cuts the seeds of a study into chunks, and decides which error ends it."""

import math
import threading
from collections import deque
from collections.abc import Iterable

from qsim.study.running.experiment import Chunk, Experiment


class ChunkScheduler:
    """Hands out large chunks first and small ones last, so that all workers end together.

    This is guided self-scheduling, bounded by time once the pace is known: a chunk should last at
    least `shortest` seconds, to be worth handing out, and at most `longest`, which is what a lost
    chunk costs. Results do not depend on the cuts.

    Chunks are numbered in the order of their models and seeds. An error cancels only the later
    ones, so the `error` that remains has the lowest failing seed, whichever thread came first.
    """

    def __init__(
        self,
        work: Iterable[Chunk],
        workers: int,
        shortest: float,
        longest: float,
        pace: float | None = None,
    ) -> None:
        self._work = deque(work)
        self._left = sum(len(seeds) for _, seeds in self._work)
        self._shares = 2 * workers - 1
        self._shortest, self._longest = shortest, longest
        self.pace = pace
        self._lock = threading.Lock()
        self._taken = 0
        self._last_wanted = math.inf
        self.error: BaseException | None = None

    def take(self) -> tuple[int, Experiment, range] | None:
        with self._lock:
            self._taken += 1
            if not self._work or self.is_cancelled(self._taken):
                return None
            experiment, seeds = self._work.popleft()
            size = math.ceil(self._size())
            if size < len(seeds):
                self._work.appendleft((experiment, seeds[size:]))
            self._left -= len(seeds[:size])
            return self._taken, experiment, seeds[:size]

    def is_cancelled(self, number: int) -> bool:
        return number > self._last_wanted

    def cancel_after(self, number: int, error: BaseException | None) -> None:
        with self._lock:
            if number < self._last_wanted:
                self._last_wanted, self.error = number, error

    def observe(self, replications: int, seconds: float) -> None:
        """Learn the pace from a finished chunk."""
        if seconds > 0:
            self.pace = replications / seconds

    def _size(self) -> float:
        share = self._left / self._shares
        if self.pace is None:
            return 1 if math.isfinite(self._longest) else share
        return min(max(share, self._shortest * self.pace), self._longest * self.pace)
