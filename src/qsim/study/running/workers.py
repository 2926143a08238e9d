"""The two places where a chunk can run: in this process, or on an executor."""

import os
import pickle
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, wait
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from qsim.lowering import Block, Outgrown, Program, Runner, ShouldStop, Stopped
from qsim.model import ModelError
from qsim.study.errors import StudyError, StudyWarning
from qsim.study.running.budget import POLL, JobBudget
from qsim.study.running.experiment import RunSpec
from qsim.version import __version__

Progress = Callable[[float], None]

_CONNECT = 10  # seconds to reach a scheduler


def cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_PROCESS_BUDGET = JobBudget(cores())  # for the threads of an executor's process


class LocalWorker:
    """Runs chunks on the calling thread, keeping its engine while the model stays the same."""

    def __init__(self, budget: JobBudget) -> None:
        self._budget = budget
        self._engine: tuple[Program, Runner] | None = None
        self._reported = 0.0

    def run(
        self, spec: RunSpec, program: Program, seeds: range, stop: ShouldStop, progress: Progress
    ) -> tuple[Block, float]:
        """The rows, and the seconds that they took."""

        def report(done: float) -> None:
            self._reported += done
            progress(done)

        shares = 1
        while True:
            self._reported, is_kept = 0.0, False
            with self._budget.holding(shares, seeds.start, stop):
                try:
                    if self._engine is None or self._engine[0] is not program:
                        self._engine = None  # freed before the next is made
                        jobs = self._budget.jobs(shares, spec.model.run.max_jobs)
                        self._engine = program, program.runner(jobs)
                    start = time.perf_counter()
                    block = spec.run(self._engine[1], seeds, stop, report)
                    is_kept = shares == 1
                    return block, time.perf_counter() - start
                except Outgrown:
                    progress(-self._reported)
                except (ModelError, Stopped) as error:
                    for each in filter(None, (error, error.__context__)):
                        traceback.clear_frames(each.__traceback__)  # they refer to the engine
                    raise
                finally:
                    if not is_kept:
                        self._engine = None  # its memory must go back with its shares
            shares = self._budget.more_than(shares)


class RemoteWorker:
    """Sends chunks to an executor, one at a time."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def run(
        self, spec: RunSpec, program: Program, seeds: range, stop: ShouldStop, progress: Progress
    ) -> tuple[Block, float]:
        """The rows, and the seconds that they took there, without travel and queueing."""
        try:
            result = self._fetch(spec.pickled, seeds, stop)
        except (Stopped, ModelError, StudyError, MemoryError, BrokenExecutor):
            raise
        except Exception as error:  # each executor has its own ways to fail
            raise BrokenExecutor(f"the executor failed or was shut down: {error!r}") from error
        progress(len(seeds))
        return result

    def _fetch(self, spec: bytes, seeds: range, stop: ShouldStop) -> tuple[Block, float]:
        future = self._executor.submit(run_chunk, __version__, spec, seeds)
        try:
            while not wait([future], POLL).done:
                if stop():
                    raise Stopped
        finally:
            future.cancel()
        return future.result()


def run_chunk(version: str, pickled_spec: bytes, seeds: range) -> tuple[Block, float]:
    """What an executor runs. The spec is not unpickled until the versions are known to match."""
    if version != __version__:
        raise StudyError(
            f"a worker has qsim {__version__} and this study {version}; versions may draw "
            "differently, so install the same one everywhere"
        )
    spec, program = _unpacked(pickled_spec)
    return LocalWorker(_PROCESS_BUDGET).run(spec, program, seeds, lambda: False, lambda _: None)


@lru_cache(maxsize=1)  # with a long trace, lowering may take longer than a chunk
def _unpacked(pickled_spec: bytes) -> tuple[RunSpec, Program]:
    spec = pickle.loads(pickled_spec)
    return spec, spec.lower()


@contextmanager
def open_executor(given: Any) -> Iterator[tuple[Executor | None, int]]:
    """The executor that `executor=` stands for, and its threads if they can be counted."""
    if isinstance(given, str):
        with _connected(given) as client:
            yield _on_dask(client)
    elif hasattr(given, "get_executor"):
        yield _on_dask(given)
    elif given is None or hasattr(given, "submit"):
        yield given, 0
    else:
        raise TypeError(f"expected an Executor, a Dask Client or its address, not {given!r}")


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise StudyError("a scheduler needs Dask: install qsim's extra `cluster`") from None
    try:
        return Client(address, timeout=_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise StudyError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _on_dask(client: Any) -> tuple[Executor, int]:
    threads = sum(client.nthreads().values())
    if not threads:
        message = "the Dask scheduler has no workers yet; waiting for one"
        warnings.warn(message, StudyWarning, stacklevel=1)
    return client.get_executor(pure=False), threads
