"""A progress bar that appears only on long work at a terminal."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.5  # seconds of work before the bar shows


class ProgressBar:
    """Counts replications from any thread."""

    def __init__(self, label: str, cleanup: ExitStack) -> None:
        self._label = label
        self._cleanup = cleanup
        self._due = time.monotonic() + _PATIENCE
        self._lock = threading.Lock()
        self._display: Progress | None = None
        self._total = 0
        self._done = 0.0

    def expect(self, replications: int) -> None:
        self._total += replications

    def advance(self, replications: float) -> None:
        with self._lock:
            self._done += replications
            if self._display is None and time.monotonic() > self._due and _at_terminal():
                self._display = self._cleanup.enter_context(_display(self._label))
            if self._display is not None:
                task = self._display.task_ids[0]
                self._display.update(task, completed=self._done, total=self._total)


@contextmanager
def progress_bar(label: str) -> Iterator[ProgressBar]:
    """A bar on standard error, which is wiped when the work ends."""
    with ExitStack() as cleanup:
        yield ProgressBar(label, cleanup)


def _at_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _display(label: str) -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    display.add_task(label)
    return display
