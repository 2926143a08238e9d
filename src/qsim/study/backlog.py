"""Cuts the seeds of a study into chunks as workers come for them."""

import math
import threading
from collections import deque
from collections.abc import Iterable

from qsim.study.experiment import Chunk


class Backlog:
    """Hands out large chunks first and small ones last, so that all workers end together.

    This is guided self-scheduling, bounded by time once the pace is known: a chunk should last at
    least `shortest` seconds, to be worth handing out, and at most `longest`, which is what a lost
    chunk costs. Results do not depend on the cuts.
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

    def take(self) -> Chunk | None:
        with self._lock:
            if not self._work:
                return None
            experiment, seeds = self._work.popleft()
            size = math.ceil(self._size())
            if size < len(seeds):
                self._work.appendleft((experiment, seeds[size:]))
            self._left -= len(seeds[:size])
            return experiment, seeds[:size]

    def observe(self, replications: int, seconds: float) -> None:
        """Learn the pace from a finished chunk."""
        if seconds > 0:
            self.pace = replications / seconds

    def _size(self) -> float:
        share = self._left / self._shares
        if self.pace is None:
            return 1 if math.isfinite(self._longest) else share
        return min(max(share, self._shortest * self.pace), self._longest * self.pace)
