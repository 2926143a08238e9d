"""`max_jobs` as one budget for all the threads of a study."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

from qsim.lowering import ShouldStop, Stopped

POLL = 0.05  # seconds between checks, while a thread waits, of whether it should stop
_GROWTH = 4
_FEW_JOBS = 20_000  # some 2 MB, which any engine may hold


class JobBudget:
    """The limit on jobs, in a share for each thread.

    An engine starts with one share. A chunk that outgrows it is run again with more, once other
    threads have given them back, and at last with all. Only then is the limit an error, so neither
    figures nor errors depend on the number of threads.
    """

    def __init__(self, shares: int) -> None:
        self._total = self._free = shares
        self._waiting: list[int] = []
        self._changed = Condition()

    def more_than(self, shares: int) -> int:
        return min(self._total, _GROWTH * shares)

    def jobs(self, shares: int, max_jobs: int) -> int:
        return max(_FEW_JOBS, max_jobs * shares // self._total)

    @contextmanager
    def holding(self, shares: int, seed: int, stop: ShouldStop) -> Iterator[None]:
        """Wait for the shares. The lowest seed goes first, as its error would cancel the rest."""
        with self._changed:
            self._waiting.append(seed)
            try:
                while self._free < shares or seed > min(self._waiting):
                    if stop():
                        raise Stopped
                    self._changed.wait(POLL)
                self._free -= shares
            finally:
                self._waiting.remove(seed)
                self._changed.notify_all()
        try:
            yield
        finally:
            if shares > 1:
                _return_freed_memory()
            with self._changed:
                self._free += shares
                self._changed.notify_all()


def _return_freed_memory() -> None:
    """Give freed memory to the system. glibc would keep it for the thread that freed it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
