"""Processes to fill the cores for a model with Python functions, whose threads share one GIL."""

import signal
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, ParamSpec, TypeVar

from qsim.lowering import Block, Program, ShouldStop, Stopped
from qsim.study.errors import StudyWarning
from qsim.study.running.experiment import RunSpec
from qsim.study.running.workers import LocalWorker, Progress, RemoteWorker

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

START_UP = 0.4  # seconds; a study that is over sooner gains nothing from processes
_IDLE = 30  # seconds after which a process leaves, as it must if the study was killed


class Processes(Executor):
    """Processes that start with the first chunk that is sent, and are wanted only after `delay`.

    They are loky's, which take lambdas and closures and do not run the user's script again.
    """

    def __init__(self, count: int, delay: float) -> None:
        self._count = count
        self._due = time.monotonic() + delay
        self._executor: Any = None
        self._lock = threading.Lock()
        self.is_usable = True

    @property
    def delay(self) -> float:
        return max(0.0, self._due - time.monotonic())

    def submit(
        self,
        fn: Callable[Arguments, Returned],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Returned]:
        from loky import ProcessPoolExecutor

        with self._lock:
            self._executor = self._executor or ProcessPoolExecutor(
                self._count, timeout=_IDLE, initializer=_ignore_ctrl_c
            )
            future: Future[Returned] = self._executor.submit(fn, *args, **kwargs)
        return future

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=kind is not None)

    def give_up(self, reason: BaseException) -> None:
        with self._lock:
            was_usable, self.is_usable = self.is_usable, False
        if was_usable:
            message = f"the study goes on with one core, as other processes cannot run it: {reason}"
            warnings.warn(message, StudyWarning, stacklevel=1)


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class FunctionWorker:
    """Sends chunks to an executor, and repeats in this process any that fails there.

    A function's exception is then raised as itself, with a traceback that a debugger can enter.
    If the chunk succeeds here, the trouble was the executor's.
    """

    def __init__(self, executor: Executor, local: LocalWorker) -> None:
        self._executor, self._local = executor, local

    def run(
        self, spec: RunSpec, program: Program, seeds: range, stop: ShouldStop, progress: Progress
    ) -> tuple[Block, float]:
        try:
            return RemoteWorker(self._executor).run(spec, program, seeds, stop, progress)
        except Stopped:
            raise
        except Exception as error:
            trouble = error
        result = self._local.run(spec, program, seeds, stop, progress)
        if not isinstance(self._executor, Processes):
            raise trouble
        self._executor.give_up(trouble)
        return result
